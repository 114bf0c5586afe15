// Label Studio: a JSON list of tasks, in full or as JSON-MIN, with regions in percentages of the photo.
import {toAsciiJson} from '../../../base/documents/document.js'
import type {Box, ImageEntry} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import type {Xyxy} from '../../../base/geometry/box.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {splitNamed} from '../naming.js'
import {boxAround, boxAroundEllipse, boxAroundTurned} from '../read/outline.js'
import {fieldsOf, listOf, nameOf, numberOf, statedSize} from '../read/values.js'
import {xml} from '../xml.js'
import type {Writer} from './format.js'

type Fields = Record<string, unknown>
type Path = (string | number)[]

const LABEL_KEYS = ['rectanglelabels', 'polygonlabels', 'ellipselabels', 'labels']

/** The address of a task's photo, under whatever key the project gave it. */
function addressOf(task: Fields): string | undefined {
  const data = fieldsOf(task.data ?? task)
  const texts = [data.image, ...Object.values(data)].filter((value) => typeof value === 'string')
  return texts.find((text) => text === data.image || /\.(jpe?g|png|webp|tiff?|hei[cf])($|\?)/i.test(text))
}

export function isLabelStudio(json: unknown): boolean {
  const task = fieldsOf([json].flat()[0])
  return ('data' in task || 'annotation_id' in task) && addressOf(task) !== undefined
}

/** In fractions. A region turns about its own x and y, in pixels, so the photo's proportions matter. */
function outlineOf(value: Fields, aspect: number): Xyxy | undefined {
  if (value.points) return boxAround(listOf(value.points, 'points').flat()).map((percent) => percent / 100) as Xyxy
  if (!('radiusX' in value || 'height' in value || 'rectanglelabels' in value)) return undefined
  const across = (key: string) => numberOf(value[key], key) * aspect
  const down = (key: string) => numberOf(value[key], key)
  const [x, y, degrees] = [across('x'), down('y'), numberOf(value.rotation ?? 0, 'rotation')]
  const box =
    'radiusX' in value
      ? boxAroundEllipse(x, y, across('radiusX'), down('radiusY'), degrees)
      : boxAroundTurned([x, y, x + across('width'), y + down('height')], degrees, [x, y])
  return box.map((percent, index) => percent / 100 / (index % 2 ? 1 : aspect)) as Xyxy
}

/** A separate Labels tag gives a region a second result, with the same id and the class. */
function addRegions(entry: Entry, regions: Fields[], at: Path, defaultScore?: number): void {
  const labelsOf = (region: Fields) => LABEL_KEYS.map((key) => fieldsOf(region.value ?? region)[key]).find(Boolean)
  const named = new Set(regions.filter(labelsOf).map(({id}) => id))
  for (const [index, region] of regions.entries()) {
    if (region.id !== undefined && !labelsOf(region) && named.has(region.id)) continue
    attempt(entry, [...at, index], () => {
      const size = statedSize(region.original_width, region.original_height)
      const xyxy = outlineOf(fieldsOf(region.value ?? region), size ? size.width / size.height : 1)
      if (!xyxy) return entry.boxless.push(typeof region.type === 'string' ? region.type : 'region')
      const labels = listOf(labelsOf(region), 'the labels')
      if (labels.length !== 1) throw new InputError(`the region has ${labels.length} labels, but needs one`)
      const score = defaultScore === undefined ? undefined : numberOf(region.score ?? defaultScore, 'score')
      return entry.shapes.push({class: nameOf(labels[0], 'the label'), xyxy, score, at: [...at, index]})
    })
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

function regionOf({class: name, xyxy: [left, top, right, bottom], score}: Box, index: number, image: ImageEntry) {
  const [across, down] = [100 / image.width, 100 / image.height]
  const sides = {x: left * across, y: top * down, width: (right - left) * across, height: (bottom - top) * down}
  return {
    id: `box${index + 1}`,
    type: 'rectanglelabels',
    from_name: 'label',
    to_name: 'image',
    original_width: image.width,
    original_height: image.height,
    image_rotation: 0,
    value: {...sides, rotation: 0, rectanglelabels: [name]},
    score,
  }
}

export const labelStudioWriter: Writer = {
  keepsIgnore: false,
  folderFor: () => 'images',
  *files({classes, images, predicted}) {
    // Predictions count as labels only once a person has submitted them.
    const isPredicted = predicted || images.some((image) => image.boxes?.some((box) => box.score !== undefined))
    const tasks = images.map((image) => ({
      data: {
        image: `/data/local-files/?d=${image.path.split('/').map(encodeURIComponent).join('/')}`,
        split: image.split,
      },
      [isPredicted ? 'predictions' : 'annotations']: [{result: image.boxes?.map((box, n) => regionOf(box, n, image))}],
    }))
    yield ['tasks.json', `${toAsciiJson(tasks)}\n`]
    yield [
      'config.xml',
      xml`<View>
  <Image name="image" value="$image" zoom="true"/>
  <RectangleLabels name="label" toName="image">${classes.map((name) => xml`\n    <Label value="${name}"/>`)}
  </RectangleLabels>
</View>
`,
    ]
  },
}
