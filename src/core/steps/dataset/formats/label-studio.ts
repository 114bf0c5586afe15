// Label Studio: a JSON list of tasks, in full or as JSON-MIN, with regions in percentages of the photo.
import {toAsciiJson} from '../../../base/documents/document.js'
import {allBoxes, type Box, type ImageEntry} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {type Located, moveBox, scaling} from '../../../base/geometry/move.js'
import {grouped} from '../../../base/grouped.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {splitNamed} from '../naming.js'
import {brushMask} from '../read/masks.js'
import {ellipse, polygon, rectangle, turned} from '../read/shapes.js'
import {coordinatesOf, fieldsOf, groupOf, listOf, nameOf, numberOf, statedSize} from '../read/values.js'
import {xml} from '../xml.js'
import type {Writer} from './format.js'
import {pointNames} from './keypoints.js'

type Fields = Record<string, unknown>
type Path = (string | number)[]

const LABEL_KEYS = ['rectangle', 'polygon', 'ellipse', 'brush', 'bitmask', 'keypoint', ''].map(
  (kind) => `${kind}labels`,
)
const ANSWER_KEYS = ['choices', 'text', 'number', 'rating', 'taxonomy', 'datetime']
const OUTLINE_TAG = 'outline'
const WHOLE = {width: 1, height: 1}
const PERCENT = {width: 100, height: 100}

const contentOf = (region: Fields) => fieldsOf(region.value ?? region)
const labelsOf = (region: Fields) => LABEL_KEYS.map((key) => contentOf(region)[key]).find(Boolean)

/** The address of a task's photo, under whatever key the project gave it. */
function addressOf(task: Fields): string | undefined {
  const data = fieldsOf(task.data ?? task)
  const texts = [data.image, ...Object.values(data)].filter((value) => typeof value === 'string')
  return texts.find((text) => text === data.image || /\.(jpe?g|png|bmp|webp|tiff?|hei[cf])($|\?)/i.test(text))
}

export function isLabelStudio(json: unknown): boolean {
  const task = fieldsOf([json].flat()[0])
  return ('data' in task || 'annotation_id' in task) && addressOf(task) !== undefined
}

/** In fractions. A region turns about its own x and y, in pixels, so the photo's proportions matter. */
function shapeOf(region: Fields): Located | undefined {
  const [value, size] = [contentOf(region), statedSize(region.original_width, region.original_height)]
  if (value.rle) {
    const mask = brushMask(listOf(value.rle, 'rle'), size?.width, size?.height)
    return moveBox(mask, scaling(size ?? WHOLE, WHOLE))
  }
  if (value.points) return moveBox(polygon(coordinatesOf(listOf(value.points, 'points'))), scaling(PERCENT, WHOLE))
  if (!('radiusX' in value || 'height' in value || 'rectanglelabels' in value)) return undefined
  const aspect = size ? size.width / size.height : 1
  const across = (key: string) => numberOf(value[key], key) * aspect
  const down = (key: string) => numberOf(value[key], key)
  const [x, y, degrees] = [across('x'), down('y'), numberOf(value.rotation ?? 0, 'rotation')]
  const shape =
    'radiusX' in value
      ? ellipse(x, y, across('radiusX'), down('radiusY'), degrees)
      : turned(rectangle([x, y, x + across('width'), y + down('height')]), degrees, [x, y])
  return moveBox(shape, scaling({...PERCENT, width: 100 * aspect}, WHOLE))
}

/** The answers that were given about one region, by the name of their question. */
function answersOf(results: Fields[]): Fields {
  return Object.fromEntries(
    results.flatMap((result) => {
      const answer = ANSWER_KEYS.map((key) => contentOf(result)[key]).find((each) => each !== undefined)
      if (answer === undefined || typeof result.from_name !== 'string') return []
      return [[result.from_name, Array.isArray(answer) && answer.length === 1 ? answer[0] : answer]]
    }),
  )
}

/** A region has a result for each tag: its shape, its class if a separate tag gives that, and any other answers. */
function addRegion(entry: Entry, results: Fields[], at: Path, defaultScore?: number): void {
  const region = {...results[0], value: Object.assign({}, ...results.map(contentOf))} as Fields
  const [value, shape, group] = [contentOf(region), shapeOf(region), groupOf(region.parentID)]
  const size = statedSize(region.original_width, region.original_height)
  const picture = size && typeof value.imageDataURL === 'string' ? value.imageDataURL : undefined
  if (!shape && !picture && !('x' in value && 'y' in value))
    return void entry.boxless.push(typeof region.type === 'string' ? region.type : 'region')
  const labels = listOf(labelsOf(region), 'the labels')
  if (!shape && !picture && labels.length !== 1) return void entry.boxless.push('point')
  if (labels.length !== 1) throw new InputError(`the region has ${labels.length} labels, but needs one`)
  const name = nameOf(labels[0], 'the label')
  const score = defaultScore === undefined ? undefined : numberOf(region.score ?? defaultScore, 'score')
  const box = {class: name, score, attributes: answersOf(results), group, at}
  if (region.origin === 'prediction-changed' || region.origin === 'manual') entry.drawnBy = 'person'
  else if (region.origin === 'prediction') entry.drawnBy ??= 'model'
  // JSON-MIN leaves out a region's parent, and lists it under its tag's name.
  const isPart = (region.from_name ?? at[1]) === OUTLINE_TAG
  if (shape) entry.boxes.push({...box, ...shape, isPart})
  else if (size && picture)
    entry.masks.push({png: Buffer.from(picture.replace(/^.*,/, ''), 'base64'), place: scaling(size, WHOLE), box})
  else entry.points.push({points: {[name]: [numberOf(value.x, 'x') / 100, numberOf(value.y, 'y') / 100]}, group})
}

function addRegions(entry: Entry, results: Fields[], at: Path, defaultScore?: number): void {
  const parents = new Set(results.map(({parentID}) => parentID))
  // Scripts give several regions one id, but a region has only one class.
  const classed = grouped(results.filter(labelsOf), ({id}) => id)
  const keyOf = (index: number) => ((classed.get(results[index].id)?.length ?? 0) > 1 ? [] : (results[index].id ?? []))
  for (const indices of grouped(results.keys(), keyOf).values()) {
    const [own, place] = [indices.map((index) => results[index]), [...at, indices[0]]]
    // A parent is in one group with its children.
    if (parents.has(own[0].id) && !own[0].parentID) own[0] = {...own[0], parentID: own[0].id}
    attempt(entry, place, () => addRegion(entry, own, place, defaultScore))
  }
}

/** The annotation marked as ground truth, else the last that was not skipped, or -1. */
function chosenOf(annotations: Fields[]): number {
  const truth = annotations.findLastIndex((annotation) => annotation.ground_truth && !annotation.was_cancelled)
  return truth >= 0 ? truth : annotations.findLastIndex((annotation) => !annotation.was_cancelled)
}

function addTask(entry: Entry, task: Fields, index: number, key: 'annotations' | 'predictions'): void {
  entry.reference = nameOf(addressOf(task), "the task's photo")
  if (!('data' in task)) {
    entry.unsubmitted = !task.annotation_id
    for (const [name, value] of Object.entries(task))
      if (Array.isArray(value)) addRegions(entry, value.map(fieldsOf), [index, name])
    return
  }
  const annotations = listOf(task[key], key).map(fieldsOf)
  const chosen = chosenOf(annotations)
  entry.unsubmitted = chosen < 0
  if (chosen < 0) return
  const regions = listOf(annotations[chosen].result, 'result').map(fieldsOf)
  addRegions(entry, regions, [index, key, chosen, 'result'], key === 'predictions' ? 1 : undefined)
}

export function readLabelStudio(file: string, json: unknown): Entry[] {
  const tasks = [json].flat().map(fieldsOf)
  // An export always has `annotations`. A file of pre-labels, made to be imported, has only `predictions`.
  const key = tasks.every((task) => !task.annotations && task.predictions) ? 'predictions' : 'annotations'
  return tasks.map((task, index) => {
    const {split} = fieldsOf(task.data ?? task)
    const entry = createEntry({
      file,
      at: [index],
      fractions: true,
      split: splitNamed(typeof split === 'string' ? split : ''),
    })
    attempt(entry, [index], () => addTask(entry, task, index, key))
    return entry
  })
}

/** Label Studio refuses a value over 100, so percentages are rounded and a box's far side never passes it. */
function percentOf(value: number, side: number): number {
  return Math.floor(((100 * value) / side) * 2 ** 20) / 2 ** 20
}

/** A box's outline and points are regions of their own, with the box as their parent. */
function regionsOf({class: name, xyxy, outline = [], points = {}, score}: Box, index: number, image: ImageEntry) {
  const [{width, height}, id] = [image, `box${index + 1}`]
  const percents = (values: number[]) => values.map((value, at) => percentOf(value, at % 2 ? height : width))
  const shared = {to_name: 'image', original_width: width, original_height: height, image_rotation: 0, score}
  const [x, y, right, bottom] = percents(xyxy)
  const rings = outline.map(percents).map((ring) => ({
    type: 'polygonlabels',
    from_name: OUTLINE_TAG,
    value: {
      points: ring.flatMap((value, at) => (at % 2 ? [] : [[value, ring[at + 1]]])),
      closed: true,
      polygonlabels: [name],
    },
  }))
  const marks = Object.entries(points).map(([label, point]) => ({
    type: 'keypointlabels',
    from_name: 'point',
    value: {x: percentOf(point[0], width), y: percentOf(point[1], height), width: 0.5, keypointlabels: [label]},
  }))
  const value = {x, y, width: right - x, height: bottom - y, rotation: 0, rectanglelabels: [name]}
  return [
    {id, type: 'rectanglelabels', from_name: 'label', ...shared, value},
    ...[...rings, ...marks].map((part, number) => ({id: `${id}-${number + 1}`, parentID: id, ...shared, ...part})),
  ]
}

function toolXml(tag: string, name: string, labels: string[]): string {
  if (labels.length === 0) return ''
  return xml`
  <${tag} name="${name}" toName="image">${labels.map((label) => xml`\n    <Label value="${label}"/>`)}
  </${tag}>`
}

export const labelStudioWriter: Writer = {
  fields: () => ['outline', 'points'],
  folderFor: () => 'images',
  keepsFolders: true,
  *files({classes, images, predicted}) {
    const boxes = allBoxes(images)
    // Predictions count as labels only once a person has submitted them.
    const key = predicted || boxes.some(({score}) => score !== undefined) ? 'predictions' : 'annotations'
    const tasks = images.map((image) => ({
      data: {
        image: `/data/local-files/?d=${image.path.split('/').map(encodeURIComponent).join('/')}`,
        split: image.split,
      },
      [key]: [{result: image.boxes?.flatMap((box, index) => regionsOf(box, index, image))}],
    }))
    yield ['tasks.json', `${toAsciiJson(tasks)}\n`]
    const tools = [
      toolXml('RectangleLabels', 'label', classes),
      toolXml('PolygonLabels', OUTLINE_TAG, boxes.some(({outline}) => outline) ? classes : []),
      toolXml('KeyPointLabels', 'point', pointNames(boxes)),
    ]
    yield ['config.xml', xml`<View>\n  <Image name="image" value="$image" zoom="true"/>${tools}\n</View>\n`]
  },
}
