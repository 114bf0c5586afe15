// Ultralytics' NDJSON: a line about the dataset, then a line for each photo with its YOLO rows.
import {InputError} from '../../../base/errors.js'
import {type Annotations, attempt, createEntry, type Entry, SyntaxFault} from '../annotations.js'
import {splitNamed} from '../naming.js'
import {parseLabelJson} from '../read/json.js'
import {fieldsOf, linesOf, listOf, nameOf} from '../read/values.js'
import {boxOfRow, type YoloClasses} from './yolo.js'
import {keypointsStated, namesOf} from './yolo-config.js'

export function isNdjson(text: string): boolean {
  return /"type"\s*:\s*"dataset"/.test(linesOf(text.slice(0, 1e6))[0]?.text ?? '')
}

function recordOf({text, at}: {text: string; at: number}): Record<string, unknown> {
  try {
    return fieldsOf(parseLabelJson(text))
  } catch (error) {
    throw error instanceof SyntaxFault ? new SyntaxFault(error.message, at) : error
  }
}

function addRows(entry: Entry, annotations: Record<string, unknown>, classes: YoloClasses, at: number): void {
  // Where a photo has several kinds of row, they are of the same fruit.
  const kinds = ['pose', 'segments', 'obb', 'boxes', 'bboxes']
  const kind = kinds.find((key) => listOf(annotations[key], key).length > 0)
  if (!kind) return void entry.boxless.push(...Object.keys(annotations).filter((key) => !kinds.includes(key)))
  for (const row of listOf(annotations[kind], kind)) {
    attempt(entry, at, () => {
      const box = boxOfRow(listOf(row, 'a row'), kind === 'pose' ? classes : {names: classes.names})
      if (kind === 'pose' && box.outline) throw new InputError('the first line needs kpt_shape for these rows')
      entry.boxes.push({...box, outline: kind === 'obb' ? undefined : box.outline, at})
    })
  }
}

export function readNdjson(file: string, text: string): Annotations {
  const [first, ...lines] = linesOf(text)
  const head = recordOf(first)
  const listed = namesOf(fieldsOf(head.class_names))
  const classes = {names: listed.length > 0 ? listed : undefined, keypoints: keypointsStated(head)}
  const entries = lines.map((line) => {
    const {file: name, split, annotations} = recordOf(line)
    const entry = createEntry({file, at: line.at, fractions: true, classes: classes.names})
    attempt(entry, line.at, () => {
      entry.reference = nameOf(name, 'file')
      entry.split = splitNamed(typeof split === 'string' ? split : '')
      addRows(entry, fieldsOf(annotations), classes, line.at)
    })
    return entry
  })
  return {entries, faults: []}
}
