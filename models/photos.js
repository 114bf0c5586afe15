// The real photos that the bundled model learns from, as one manifest.
// Usage: node models/photos.js DATA > photos.json
import {readFileSync} from 'node:fs'
import {basename, join, relative, resolve} from 'node:path'
import {parse} from 'csv-parse/sync'
import {createManifest, photoPath} from '#core/base/documents/manifest.js'
import {area, centreOf, distanceBetween, intersectionArea} from '#core/base/geometry/box.js'
import {loadLabels, loadSource} from '#core/index.js'
import {readPixels} from '#core/media/image/photo.js'
import {isHeldOut} from './held-out.js'
import {redOutline} from './red-outline.js'

const root = resolve(process.argv[2])
const photosOf = (source, isWanted) =>
  source.images
    .filter(isWanted)
    .map(({labelled, ...image}) => ({...image, path: relative(root, photoPath(source, image)), split: 'train'}))
const inTrain = async (name) => photosOf(await loadLabels(join(root, name)), ({split = 'train'}) => split === 'train')

/** The middle of a stalk's box stands for the cut point, if the stalk touches one fruit only and is short enough. */
function withCutPoints({boxes, ...image}) {
  const fruit = boxes.filter((box) => box.class !== 'peduncle')
  for (const stalk of boxes.filter((box) => box.class === 'peduncle')) {
    const [touched, other] = fruit.filter(({xyxy}) => intersectionArea(xyxy, stalk.xyxy) > 0)
    const cut = centreOf(stalk.xyxy)
    if (touched && !other && distanceBetween(cut, centreOf(touched.xyxy)) < Math.sqrt(area(touched.xyxy)))
      touched.points = {cut}
  }
  return {...image, boxes: fruit}
}

/** By eye, the skin of a green fruit spans this share of its box in luke, or less. Its colour cannot outline it. */
const GREEN_SKIN = 0.82

function tightened(box) {
  if (box.class !== 'unripe') return box
  const centre = centreOf(box.xyxy)
  return {...box, xyxy: box.xyxy.map((side, at) => centre[at % 2] + GREEN_SKIN * (side - centre[at % 2]))}
}

const luke = (await inTrain('luke-peduncles/instances_train.json'))
  .map(withCutPoints)
  .map((image) => ({...image, boxes: image.boxes.map(tightened)}))
// The one class of open-field is named unripe, but its boxes are on ripe fruit.
const field = (await inTrain('open-field')).map((image) => ({
  ...image,
  boxes: image.boxes.map((box) => ({...box, class: 'ripe'})),
}))
const images = [...luke, ...field]

// Some fruit in luke has no box, and none of the green fruit in open-field. Left so, it would be learnt as background.
const table = readFileSync(new URL('model-labelled.csv', import.meta.url))
for (const {path, class: name, left, top, right, bottom, ignore} of parse(table, {columns: true, cast: true})) {
  images
    .find((image) => image.path === path)
    .boxes.push({class: name, xyxy: [left, top, right, bottom], ...(ignore && {ignore: true})})
}

for (const {path, boxes} of images) {
  const pixels = await readPixels(join(root, path))
  for (const box of boxes.filter((box) => box.class === 'ripe' && !box.ignore)) {
    const skin = await redOutline(pixels, box, boxes)
    // People's boxes often take in the calyx. Halfway to the skin's own box suits both ways of labelling.
    if (skin) Object.assign(box, {outline: skin.outline, xyxy: box.xyxy.map((side, at) => (side + skin.xyxy[at]) / 2)})
  }
}

for (const name of ['groceries', 'tomatoes']) {
  const source = await loadSource(join(root, 'not-strawberries', name))
  images.push(...photosOf(source, ({path}) => !isHeldOut(basename(path))).map((image) => ({...image, boxes: []})))
}
console.log(JSON.stringify(createManifest({root, classes: ['ripe', 'unripe'], images})))
