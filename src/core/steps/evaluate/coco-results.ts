// COCO's results format: a bare list of boxes, which name their photo and their class by number.
import {extname} from 'node:path'
import {z} from 'zod'
import {type Json, type PathOrJson, readJson, validated} from '../../base/documents/document.js'
import type {Box, ImageEntry, Manifest} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {grouped} from '../../base/grouped.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {segmentationOf} from '../dataset/formats/coco.js'
import {readKeypoints} from '../dataset/formats/keypoints.js'
import {stemOf} from '../dataset/naming.js'
import {fileName, onlyNamesake} from './join.js'
import type {ScoringOptions} from './scoring.js'

const id = z.union([z.number(), z.string()]).transform(String)
/** Python cannot write NumPy's numbers as JSON, so scripts often write them as text. */
const number = z.preprocess((value) => (typeof value === 'string' && value.trim() ? Number(value) : value), z.number())
const length = number.pipe(z.number().nonnegative())

const resultsSchema = z.array(
  z.object({
    image_id: id,
    category_id: id,
    bbox: z.tuple([number, number, length, length]),
    score: number.pipe(z.number().min(0).max(1)),
    segmentation: z.unknown().optional(),
    keypoints: z.array(number).optional(),
    file_name: z.string().optional(),
    category_name: z.string().optional(),
  }),
)

const idsSchema = z.object({
  images: z.array(z.object({id, file_name: z.string()})),
  categories: z.array(z.object({id, name: z.string(), keypoints: z.array(z.coerce.string()).optional()})),
})

type Result = z.infer<typeof resultsSchema>[number]
type Ids = z.infer<typeof idsSchema>

const NAME_THE_FILE = 'Give --data the COCO annotation file that the results were made for.'

/** What the numbers stand for, if the labels are a COCO file. */
async function idsOf(data?: PathOrJson): Promise<Ids | undefined> {
  if (data === undefined || (typeof data === 'string' && extname(data).toLowerCase() !== '.json')) return undefined
  return idsSchema.safeParse((await readJson(data)).value).data
}

/** Without a COCO file, tools count the classes from 0 or from 1. Only the first or the last class shows which. */
function numberedClasses(results: Result[], classes: string[], name: string, reporter: Reporter): Ids['categories'] {
  const used = [...new Set(results.flatMap((result) => (result.category_name ? [] : result.category_id)))]
  const numberings = [0, 1].map((first) => classes.map((name, index) => ({id: String(first + index), name})))
  const fitting = numberings.filter((categories) => used.every((id) => categories.some((each) => each.id === id)))
  if (used.length === 0) return []
  if (fitting.length !== 1) {
    throw new InputError(
      `${name}: cannot tell which of ${classes.join(', ')} the category ids ${used.join(', ')} are\n  ${NAME_THE_FILE}`,
    )
  }
  reporter.note(`Reading the category ids as ${fitting[0].map(({id, name}) => `${id}=${name}`).join(', ')}.`)
  return fitting[0]
}

/** Without a COCO file, tools put a photo's name less its extension for its id, as a number if it is all digits. */
function photoFinder(labels: Manifest, ids: Ids | undefined, {split}: ScoringOptions) {
  const unpadded = (stem: string) => stem.normalize().replace(/^0+(?=\d+$)/, '')
  const files = new Map(ids?.images.map(({id, file_name}) => [id, file_name]))
  const byName = grouped(labels.images, ({path}) => fileName(path))
  const byStem = grouped(labels.images, ({path}) => unpadded(stemOf(path)))
  return ({image_id, file_name = files.get(image_id)}: Result): ImageEntry | undefined => {
    if (file_name === undefined) return onlyNamesake(image_id, byStem.get(unpadded(image_id)), split)
    const namesakes = byName.get(fileName(file_name)) ?? []
    const ending = `/${file_name.replaceAll('\\', '/').replace(/^(\.*\/)+/, '')}`
    const inFolder = namesakes.filter(({path}) => `${labels.root}/${path}`.endsWith(ending))
    return onlyNamesake(file_name, inFolder.length > 0 ? inFolder : namesakes, split)
  }
}

/** A mask that is empty or cannot be read matches nothing, and its box is scored all the same. */
function shapesOf({segmentation, keypoints}: Result, names?: string[]): Pick<Box, 'outline' | 'points'> {
  const {points} = readKeypoints(keypoints ?? [], names)
  try {
    return {points, outline: segmentation ? segmentationOf(segmentation)?.outline : undefined}
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return {points, outline: []}
  }
}

/** The format leaves out a photo in which nothing was found, so it covers the whole of each split that it touches. */
export async function readCocoResults(json: Json, labels: Manifest, options: ScoringOptions): Promise<Manifest> {
  const results = validated(resultsSchema, json.value, json.name)
  const ids = await idsOf(options.data)
  const categories = ids?.categories ?? numberedClasses(results, labels.classes, json.name, options.reporter ?? silent)
  const byId = new Map(categories.map((category) => [category.id, category]))
  const findPhoto = photoFinder(labels, ids, options)

  const photos = new Map<string, ImageEntry | undefined>()
  const boxes = new Map<ImageEntry, Box[]>()
  results.forEach((result, index) => {
    const key = `${result.image_id}\0${result.file_name}`
    const photo = photos.get(key) ?? findPhoto(result)
    photos.set(key, photo)
    const category = byId.get(result.category_id)
    const name = result.category_name ?? category?.name
    if (!photo || name === undefined) {
      const unknown = photo ? `category_id ${result.category_id}` : `image_id ${result.image_id}`
      throw new InputError(`${json.name}[${index}]: the labels have no ${unknown}\n  ${NAME_THE_FILE}`)
    }
    const [left, top, width, height] = result.bbox
    const box: Box = {
      class: name,
      xyxy: [left, top, left + width, top + height],
      score: result.score,
      ...shapesOf(result, category?.keypoints),
    }
    if (!boxes.get(photo)?.push(box)) boxes.set(photo, [box])
  })

  const touched = new Set([...boxes.keys()].map((image) => image.split))
  const covered = labels.images.filter((image) => touched.size === 0 || touched.has(image.split))
  // pycocotools breaks ties of score by the photos' ids.
  const rank = new Map(ids?.images.map(({id, file_name}) => [fileName(file_name), Number(id)]))
  const rankOf = ({path}: ImageEntry) => rank.get(fileName(path)) || 0
  const images = covered
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map((image) => ({...image, boxes: boxes.get(image) ?? []}))
  return {...labels, images}
}
