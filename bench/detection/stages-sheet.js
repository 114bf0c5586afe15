// A contact sheet of graded fruit, evenly picked from the least ripe to the ripest, to check by eye.
// Usage: strawberry dataset PHOTOS --stages --out graded.json
//        node bench/detection/stages-sheet.js graded.json sheet.png [LOWEST HIGHEST]
import sharp from 'sharp'
import {readDocument} from '#core/base/documents/document.js'
import {manifestDocument, photoPath} from '#core/base/documents/manifest.js'
import {clip} from '#core/base/geometry/box.js'
import {withPhoto} from '#core/media/image/photo.js'

const [input, output, lowest = 0, highest = 1] = process.argv.slice(2)
const [TILE, CAPTION, COLUMNS, MOST] = [86, 14, 14, 126]
const COLOURS = {immature: '#8f8', 'nearly-mature': '#fc4', mature: '#f77'}

const manifest = await readDocument(manifestDocument, input)
const fruit = manifest.images
  .filter(({split}) => split !== 'test')
  .flatMap((image) => (image.boxes ?? []).map((box) => ({image, ...box})))
  .filter(({ripeness}) => ripeness >= Number(lowest) && ripeness <= Number(highest))
  .sort((a, b) => a.ripeness - b.ripeness)
const count = Math.min(MOST, fruit.length)

const tiles = []
let captions = ''
for (let place = 0; place < count; place++) {
  const {image, xyxy, ripeness, class: stage} = fruit[Math.floor((place * fruit.length) / count)]
  const [left, top, right, bottom] = clip(xyxy, image).map(Math.floor)
  const crop = {left, top, width: Math.max(1, right - left), height: Math.max(1, bottom - top)}
  const [x, y] = [(place % COLUMNS) * TILE, Math.floor(place / COLUMNS) * (TILE + CAPTION)]
  const tile = await withPhoto(photoPath(manifest, image), (photo) =>
    photo
      .extract(crop)
      .resize(TILE - 2, TILE - 2, {fit: 'contain'})
      .png()
      .toBuffer(),
  )
  tiles.push({input: tile, left: x, top: y + CAPTION})
  captions += `<text x="${x}" y="${y + CAPTION - 2}" fill="${COLOURS[stage]}">${ripeness.toFixed(2)}</text>`
}

const [width, height] = [COLUMNS * TILE, Math.ceil(count / COLUMNS) * (TILE + CAPTION)]
const page = `<svg width="${width}" height="${height}" font-family="sans-serif" font-size="12">
  <rect width="100%" height="100%"/>${captions}</svg>`
await sharp(Buffer.from(page)).composite(tiles).toFile(output)
