// Grading fruit into three stages of maturity, by the red share of its surface.
import pMap from 'p-map'
import type {PathOrJson} from '../../base/documents/document.js'
import {type Box, type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'
import {moveBox, scaling} from '../../base/geometry/move.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import {checkPixels, isPixels, type Photo} from '../../media/image/letterbox.js'
import {type Pixels, readPixels, scaledToLongSide} from '../../media/image/photo.js'
import {BUNDLED_NAME} from '../../weights/runs/bundled.js'
import type {RipenessNetwork} from './by-network.js'
import {ACROSS, TAPS} from './cells.js'
import {
  fruitClasses,
  gradedClasses,
  gradedLabelled,
  otherCrops,
  ripeClasses,
  STAGES,
  stageOf,
  type Tally,
} from './classes.js'
import {ripenessMeter} from './red-share.js'

export {gradedClasses, STAGES} from './classes.js'

/** Bounds the memory that one photo takes. */
const LONGEST_SIDE = 4096

const NOT_FOR_THIS_CROP = 'Leave out --stages for a crop that does not ripen to red.'

export interface GradeOptions {
  /** Whose `ripeness` output to use. The bundled model's by default. */
  model?: PathOrJson
  /** Leave out a labelled photo that cannot be decoded. Among predictions it always gets an `error` instead. */
  skipInvalid?: boolean
  threads?: number
  reporter?: Reporter
}

/**
 * Gives each fruit its stage as its class, and its `ripeness`. Other boxes, such as stalks, stay as they are.
 * A box that has a `ripeness` keeps it, and for any other the red pixels are counted.
 * `classes` are all those of the model or dataset, so that every photo agrees on which of them are fruit.
 * `frame` is the size that the boxes refer to, if the pixels are a scaled copy.
 */
export function gradeBoxes(
  pixels: Pixels,
  boxes: Box[],
  classes = [...new Set(boxes.map((box) => box.class))],
  frame: Size = pixels,
  byNetwork = new Map<Box, number | undefined>(),
): Box[] {
  checkPixels(pixels)
  const names = fruitClasses(classes)
  const inPixels = (box: Box) => moveBox(box, scaling(frame, pixels))
  const measure = ripenessMeter(pixels, boxes.filter((box) => names.includes(box.class)).map(inPixels))
  return boxes.map((box) => {
    if (!names.includes(box.class)) return box
    const {ripeness = measure(inPixels(box), byNetwork.get(box))} = box
    return {...box, class: stageOf(ripeness), ripeness}
  })
}

/** The smallest size at which every box has as many pixels as are read from it. */
function sizeToDecode(image: Size, boxes: Box[]): Size {
  const narrowest = boxes.reduce(
    (least, {xyxy: [left, top, right, bottom]}) => Math.min(least, right - left, bottom - top),
    Infinity,
  )
  const scale = (ACROSS * TAPS) / Math.max(narrowest, ACROSS * TAPS)
  return scaledToLongSide(image, Math.min(LONGEST_SIDE, scale * Math.max(image.width, image.height)))
}

/** Like `gradeBoxes`, but asks a network too if one is given. A file is decoded only if, and as far as, that is needed. */
export async function gradePhoto(
  photo: Photo,
  boxes: Box[],
  classes: string[],
  size: Size,
  network?: RipenessNetwork,
): Promise<Box[]> {
  const names = fruitClasses(classes)
  const unknown = boxes.filter((box) => names.includes(box.class) && box.ripeness === undefined)
  if (unknown.length === 0) {
    // A network gives every box a ripeness, also a stalk's.
    return boxes.map(({ripeness, ...box}) =>
      names.includes(box.class) ? {...box, class: stageOf(ripeness ?? 0), ripeness} : box,
    )
  }
  const pixels = isPixels(photo) ? photo : await readPixels(photo, sizeToDecode(size, unknown))
  const byNetwork = new Map<Box, number | undefined>()
  for (const box of unknown) byNetwork.set(box, await network?.ripenessOf(pixels, box, size))
  return gradeBoxes(pixels, boxes, classes, size, byNetwork)
}

/** Fewer ripe boxes than this prove nothing, and a less sure one may be no fruit at all. */
const [FEWEST_RIPE, SURE_SCORE] = [3, 0.5]

/** Refuses a crop whose boxes are called ripe, but nine in ten of which show no red. */
export function createColourCheck(classes: string[]) {
  const ripeNames = ripeClasses(classes)
  let [ripe, pale] = [0, 0]
  return {
    add(boxes: Box[], graded: Box[]): void {
      boxes.forEach(({class: name, score = 1}, at) => {
        if (graded[at].ripeness === undefined || score < SURE_SCORE || !ripeNames.includes(name)) return
        ripe++
        if (graded[at].class === 'immature') pale++
      })
    },
    verify(): void {
      if (ripe < FEWEST_RIPE || pale < 0.9 * ripe) return
      throw new UsageError(
        `--stages goes by redness, but ${pale} of ${ripe} ripe fruit show next to no red\n  ${NOT_FOR_THIS_CROP}`,
      )
    },
  }
}

export function fruitToGrade(classes: string[], reporter: Reporter): string[] {
  const fruit = fruitClasses(classes)
  const others = classes.filter((name) => !fruit.includes(name)).join(', ')
  const advice = "To grade a class, give it a fruit's name: strawberry dataset --rename NAME=fruit --stages"
  const crops = otherCrops(classes).join(', ')
  if (crops && fruit.length === 0) {
    throw new UsageError(
      `--stages goes by redness, which does not tell how ripe ${crops} is\n  ${NOT_FOR_THIS_CROP}\n  ${advice}`,
    )
  }
  if (others && fruit.length === 0) throw new InputError(`there is no fruit to grade among ${others}\n  ${advice}`)
  if (others) reporter.note(`Grading ${fruit.join(', ')}, but not ${others}. ${advice}`)
  return fruit
}

export async function gradeManifest(manifest: Manifest, options: GradeOptions = {}): Promise<Manifest> {
  const {model = BUNDLED_NAME, skipInvalid = false, threads = defaultThreads(), reporter = silent} = options
  const fruit = fruitToGrade(manifest.classes, reporter)
  const tally: Tally = {immature: new Map(), 'nearly-mature': new Map(), mature: new Map()}

  const colours = createColourCheck(manifest.classes)
  const network = await (await import('./by-network.js')).openRipenessNetwork(model, threads)

  const grade = async (image: ImageEntry): Promise<ImageEntry[]> => {
    const {boxes = [], ...photo} = image
    const own = boxes.filter((box) => fruit.includes(box.class))
    if (own.length === 0) return [image]
    try {
      const graded = await gradePhoto(photoPath(manifest, image), boxes, manifest.classes, image, network)
      colours.add(boxes, graded)
      boxes.forEach(({class: name}, at) => {
        const stage = STAGES.find((stage) => stage === graded[at].class)
        if (stage) tally[stage].set(name, (tally[stage].get(name) ?? 0) + 1)
      })
      return [{...image, boxes: graded}]
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      if (own[0].score !== undefined) return [{...photo, error: error.message}]
      if (!skipInvalid) throw new InputError(`${error.message}\n  Replace it, or pass --skip-invalid to leave it out.`)
      reporter.warn(`Left out: ${error.message}`)
      return []
    }
  }

  let done = 0
  const counted = (image: ImageEntry) =>
    grade(image).finally(() => reporter.progress('Grading', ++done, manifest.images.length))
  const graded = await pMap(manifest.images, counted, {concurrency: threads}).finally(() => network?.release())
  colours.verify()
  const images = graded
    .flat()
    .map((image) => (image.labelled ? {...image, labelled: gradedLabelled(image.labelled, fruit, tally)} : image))
  return {...manifest, classes: gradedClasses(manifest.classes), images}
}
