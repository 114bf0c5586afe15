// Contact sheets: the best crop of each counted fruit and of each track that was left out, to check a count by eye.
import {basename, dirname, join} from 'node:path'
import sharp, {type OverlayOptions} from 'sharp'
import {SIGNATURE} from '../../base/files/derived.js'
import {portableRelative} from '../../base/files/paths.js'
import {writeAtomically} from '../../base/files/write.js'
import {grouped} from '../../base/grouped.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {escaped} from '../../media/image/overlay.js'
import {makePictureFolder, planPictures} from '../../media/image/pictures.js'
import {CELL, cropsOf} from './crops.js'
import type {Fruit, Item} from './tally.js'

export interface SheetOptions {
  /** The folder for the sheets. */
  draw: string
  /** The folder that holds all the photos and videos. */
  root: string
  force?: boolean
  reporter?: Reporter
}

/** Rows of ten are easy to count, and a sheet still fits a screen when it is enlarged. */
const COLUMNS = 10
const MOST_ON_A_SHEET = 300
const HEADING = 32

interface Entry {
  fruit: Fruit
  /** Such as "ripe: 120". */
  heading: string
}

function entriesOf(items: Item[], classes: string[]): Entry[] {
  const fruit = items.flatMap((item) => item.fruit)
  const sections = classes.map((name): [string, Fruit[]] => [name, fruit.filter(({box}) => box.class === name)])
  sections.push(['left out', items.flatMap((item) => item.leftOut)])
  return sections.flatMap(([name, all]) => all.map((fruit) => ({fruit, heading: `${name}: ${all.length}`})))
}

function drawSheet(entries: Entry[], crops: Map<Fruit, Buffer>): Promise<Buffer> {
  const layers: OverlayOptions[] = []
  let [height, words] = [0, '']
  for (const [heading, section] of grouped(entries, (entry) => entry.heading)) {
    words += `<text x="4" y="${height + 23}" font-size="20">${escaped(heading)}</text>`
    height += HEADING
    for (const [at, {fruit}] of section.entries()) {
      const [left, top] = [CELL * (at % COLUMNS), height + CELL * Math.floor(at / COLUMNS)]
      const input = crops.get(fruit)
      if (input) layers.push({input, left, top})
      const {id} = fruit.box
      const caption =
        id === undefined ? '' : `#${id}${fruit.image.time === undefined ? '' : ` ${fruit.image.time.toFixed(1)} s`}`
      words += `<text x="${left + 3}" y="${top + CELL - 6}" font-size="12">${caption}</text>`
    }
    height += CELL * Math.ceil(section.length / COLUMNS)
  }
  const size = {width: COLUMNS * CELL, height}
  const style = 'font-family="sans-serif" fill="#fff" stroke="#000" stroke-width="3" paint-order="stroke"'
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size.width}" height="${height}" ${style}>${words}</svg>`
  return sharp({create: {...size, channels: 3, background: '#222'}})
    .composite([...layers, {input: Buffer.from(svg), left: 0, top: 0}])
    .withExif({IFD0: {Software: SIGNATURE}})
    .jpeg({quality: 88, chromaSubsampling: '4:4:4'})
    .toBuffer()
}

/** Sheets for each video, and for each folder of photos. */
export async function drawSheets(items: Item[], classes: string[], options: SheetOptions): Promise<void> {
  const {draw, root, force, reporter = silent} = options
  const sources = grouped(items, ({path, frames}) => (frames ? path : join(dirname(path), basename(dirname(path)))))
  const sheets = [...sources].flatMap(([name, members]) => {
    const entries = entriesOf(members, classes)
    return Array.from({length: Math.ceil(entries.length / MOST_ON_A_SHEET)}, (_, page) => ({
      members,
      entries: entries.slice(page * MOST_ON_A_SHEET, (page + 1) * MOST_ON_A_SHEET),
      path: `${portableRelative(root, name)}.sheet-${page + 1}.jpg`,
    }))
  })
  const paths = await planPictures({root, images: sheets}, draw, force)
  await makePictureFolder(draw, paths)
  let written = 0
  for (const [members, pages] of grouped(sheets.keys(), (at) => sheets[at].members)) {
    const crops = await cropsOf(members, reporter)
    if (crops.size === 0) continue
    for (const at of pages) await writeAtomically(paths[at], await drawSheet(sheets[at].entries, crops))
    written += pages.length
  }
  reporter.note(`Drew ${counted(written, 'contact sheet')} in ${draw}.`)
}
