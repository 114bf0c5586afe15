// Which columns of a table hold a box, by the headers that tools and people give them.
import {InputError} from '../../../base/errors.js'
import {someOf} from '../../../base/wording.js'
import {isPhotoName} from '../../../media/image/find.js'
import {CLASS_KEY} from '../naming.js'

export interface Columns {
  headers: string[]
  /** Four columns: two corners, or a corner or the centre and then the size. VIA has its shapes as JSON. */
  box: {kind: 'corners' | 'corner' | 'centre' | 'via'; at: number[]}
  photo?: number
  class?: number
  split?: number
  score?: number
  /** Of the photo. */
  size?: number[]
}

const lists = (text: string) => text.split(', ').map((list) => list.split(' '))
const CORNERS = lists(
  'xmin ymin xmax ymax, minx miny maxx maxy, left top right bottom, xtl ytl xbr ybr, x0 y0 x1 y1, x1 y1 x2 y2 x3 y3 x4 y4, x1 y1 x2 y2',
)
const CORNER = lists('xmin ymin, left top, x1 y1, x y')
const CENTRE = lists('cx cy, xc yc, xcenter ycenter, centerx centery, xcentre ycentre, centrex centrey')
const SIZE = lists('w h, dx dy, width height')
const PHOTO_SIZE = lists('imagewidth imageheight, imgwidth imgheight, imgw imgh, width height')
const PHOTO = /^(?!name$)((image|img|photo|picture)?(file)?(name|path)?|(image|img)(id|url))$/

/** Undefined unless these are the headers of a table of boxes. */
export function columnsOf(headers: string[]): Columns | undefined {
  const keys = headers.map((header) =>
    header
      .toLowerCase()
      .replace(/[([](px|pixels?)[)\]]/, '')
      .replace(/[^\p{L}\d]/gu, ''),
  )
  const find = (choices: string[][], prefixes = ['bbox', 'box', '']) =>
    prefixes
      .flatMap((prefix) => choices.map((names) => names.map((name) => keys.indexOf(prefix + name))))
      .find((columns) => !columns.includes(-1))
  const first = (patterns: RegExp[], taken?: number) =>
    patterns
      .map((pattern) => keys.findIndex((key, at) => at !== taken && key && pattern.test(key)))
      .find((at) => at >= 0)

  const [via, corners, centre, corner, size] = [
    lists('regionshapeattributes regionattributes'),
    CORNERS,
    CENTRE,
    CORNER,
    SIZE,
  ].map((choices) => find(choices))
  const origin = centre ?? corner
  const at = via ?? corners ?? (origin && size && [...origin, ...size])
  if (!at) return undefined
  // `name` is the photo's only if no other column is.
  const photo = first([PHOTO, /^name$/])
  const photoSize = find(PHOTO_SIZE, [''])
  return {
    headers,
    box: {kind: via ? 'via' : corners ? 'corners' : centre ? 'centre' : 'corner', at},
    photo,
    class: first([...CLASS_KEY, /^(class|label|category)(id|index)$/], photo),
    split: first([/^(split|set|subset)$/]),
    score: first([/^(score|conf|confidence)$/]),
    size: photoSize?.some((column) => at.includes(column)) ? undefined : photoSize,
  }
}

/** Where headers in another language leave it open, the photos are known by their extension and the classes as the only words. */
export function completed(columns: Columns, rows: string[][]): Columns {
  const {headers, box, split} = columns
  const photo = columns.photo ?? rows[0]?.findIndex(isPhotoName)
  const found = {...columns, photo: photo === -1 ? undefined : photo}
  if (columns.class !== undefined || box.kind === 'via') return found
  const hasWords = (column: number) => rows.some((cells) => /\p{L}/u.test(cells[column] ?? ''))
  const choices = [...headers.keys()].filter(
    (column) => ![...box.at, photo, split].includes(column) && hasWords(column),
  )
  if (choices.length < 2) return {...found, class: choices[0]}
  throw new InputError(
    `any of ${someOf(
      choices.map((column) => headers[column]),
      10,
    )} could be the class: rename that column to class`,
  )
}

/** The two layouts that come without headers: Keras RetinaNet's, which Roboflow writes, and makesense.ai's. */
export function columnsWithoutHeaders(cells: string[]): Columns | undefined {
  const hasBox = cells.slice(1, 5).every((cell) => /^[-\d.,]*$/.test(cell))
  if (hasBox && cells.length === 6 && isPhotoName(cells[0])) return columnsOf(['file', 'x1', 'y1', 'x2', 'y2', 'class'])
  if (hasBox && cells.length === 8 && isPhotoName(cells[5]))
    return columnsOf(['class', 'x', 'y', 'w', 'h', 'file', 'width', 'height'])
  return undefined
}
