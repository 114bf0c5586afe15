// A model on farms, shop photos and surfaces that it never saw, at its own thresholds. It exits with 1 if a floor is missed.
import {readdir} from 'node:fs/promises'
import {join} from 'node:path'
import sharp from 'sharp'
import {loadDetector} from '#core/index.js'
import {isHeldOut} from '../../models/held-out.js'
import {ap50, countFigures, detectAll, FARMS, loadFarm} from '../support/farms.js'

const [data, model = 'berry'] = process.argv.slice(2)
if (!data)
  throw new Error(
    'Usage: node bench/detection/unseen-farms.js DATA [MODEL]    DATA holds measure-only/ and not-strawberries/',
  )
const LEAST_AP50 = {'table-top': 0.86, 'many-gardens': 0.83}

const [usual, eager] = await Promise.all([{}, {confidence: 0.001}].map((options) => loadDetector(model, options)))
const percent = (share) => `${Math.round(100 * share)}%`
const floors = []

console.log('| farm | AP50 | green recall | red recall | precision | count |\n| --- | --- | --- | --- | --- | --- |')
for (const isGrey of [false, true]) {
  const read = isGrey ? (file) => sharp(file).greyscale().jpeg({quality: 95}).toBuffer() : undefined
  for (const name of FARMS) {
    const photos = await loadFarm(data, name)
    const ap = ap50(await detectAll(eager, photos, read))
    const {green, red, precision, count} = countFigures(await detectAll(usual, photos, read))
    const shares = [green, red, precision].map((share) => share.toFixed(2)).join(' | ')
    console.log(
      `| ${name}${isGrey ? ', in grey' : ''} | ${ap.toFixed(3)} | ${shares} | ${count > 0 ? '+' : ''}${percent(count)} |`,
    )
    if (!isGrey)
      floors.push(ap >= LEAST_AP50[name], green >= 0.75, red >= 0.88, precision >= 0.8, Math.abs(count) <= 0.1)
  }
}

async function withBox(photos, read) {
  const results = await detectAll(
    usual,
    photos.map((file) => ({file})),
    read,
  )
  return results.filter(({found}) => found.length > 0).length
}

const groceries = join(data, 'not-strawberries/groceries')
const shop = (await readdir(groceries)).filter(isHeldOut)
const inShop = await withBox(shop, (name) => join(groceries, name))
console.log(
  `\nShop photos of held-out kinds with a box: ${inShop} of ${shop.length} (${percent(inShop / shop.length)})`,
)

const levels = [0, 64, 128, 192, 255]
const colours = levels.flatMap((r) => levels.flatMap((g) => levels.map((b) => ({r, g, b}))))
const onSurfaces = await withBox(colours, (background) =>
  sharp({create: {width: 640, height: 480, channels: 3, background}})
    .jpeg()
    .toBuffer(),
)
console.log(`Plain surfaces with a box: ${onSurfaces} of ${colours.length}`)

await Promise.all([usual.release(), eager.release()])
process.exitCode = [...floors, inShop <= 0.1 * shop.length, onSurfaces === 0].every(Boolean) ? 0 : 1
