// The real photos that the bundled model learns from, as one manifest.
// Usage: node models/photos.js DATA [TEACHER] > photos.json
//
// Much green fruit in luke, and all of it in open-field, has no box. Without a teacher those photos count as labelled for
// ripe fruit only. With one, what it is sure of becomes a model-labelled box, and what it suspects is ignored.
import {basename, join, relative, resolve} from 'node:path'
import {createManifest, photoPath} from '#core/base/documents/manifest.js'
import {area, intersectionArea} from '#core/base/geometry/box.js'
import {loadDetector, loadLabels, loadSource} from '#core/index.js'
import {isHeldOut} from './held-out.js'

const [SURE, SUSPECTED] = [0.6, 0.2]

const [data, teacher] = process.argv.slice(2)
const root = resolve(data)
const photosOf = (source, isWanted) =>
  source.images
    .filter(isWanted)
    .map((image) => ({...image, path: relative(root, photoPath(source, image)), split: 'train'}))
const inTrain = async (name) => photosOf(await loadLabels(join(root, name)), ({split}) => split === 'train')

// The one class of open-field is named unripe, but its boxes are on ripe fruit.
const asRipe = (image) => ({...image, boxes: image.boxes.map((box) => ({...box, class: 'ripe'}))})
const farms = [...(await inTrain('luke')), ...(await inTrain('open-field')).map(asRipe)]

const others = []
for (const name of ['groceries', 'tomatoes']) {
  const source = await loadSource(join(root, 'not-strawberries', name))
  others.push(
    ...photosOf(source, ({path}) => !isHeldOut(basename(path))).map(({labelled, ...image}) => ({...image, boxes: []})),
  )
}

const detector = teacher && (await loadDetector(teacher, {confidence: SUSPECTED, tile: false}))
for (const image of farms) {
  if (!detector) {
    image.labelled = ['ripe']
    continue
  }
  const {boxes} = await detector.detect(join(root, image.path))
  const isLabelled = ({xyxy}) => image.boxes.some((label) => intersectionArea(label.xyxy, xyxy) > 0.5 * area(xyxy))
  const found = boxes.filter((box) => !isLabelled(box))
  image.boxes.push(...found.map((box) => ({class: box.class, xyxy: box.xyxy, ...(box.score < SURE && {ignore: true})})))
}
console.log(JSON.stringify(createManifest({root, classes: ['ripe', 'unripe'], images: [...farms, ...others]})))
