// Joins rendered scenes and real photos for training. The last scenes are val, as the real labels reward missing green fruit.
// Usage: node models/mix.js SCENES PHOTOS.json > mix.json
import {join, relative} from 'node:path'
import sharp from 'sharp'
import {photoPath} from '#core/base/documents/manifest.js'
import {clamp} from '#core/base/geometry/box.js'
import {seededRandom} from '#core/base/random.js'
import {loadLabels} from '#core/index.js'

const VAL_SHARE = 0.015
/** The photos are listed as many times as it takes to have about one for this many scenes. */
const SCENES_PER_PHOTO = 3.4
const PLAIN_SURFACES = 150

const [scenes, photos] = await Promise.all(process.argv.slice(2).map((source) => loadLabels(source)))
const count = scenes.images.length
const once = photos.images.map((image) => ({...image, path: relative(scenes.root, photoPath(photos, image))}))
// Photos without strawberries are few, and they alone show what real look-alikes are like.
const real = [...once, ...once.filter(({boxes}) => boxes.length === 0)]

// Scenes always have shading and noise. A network that has never seen one flat colour may take it for a huge fruit.
const random = seededRandom('plain')
const plain = []
for (let index = 0; index < PLAIN_SURFACES; index++) {
  const [r, g, b] = [0, 1, 2].map(() => clamp(random.index(340) - 50, 0, 255))
  const [path, size] = [`plain-${index}.jpg`, {width: 640, height: 480}]
  await sharp({create: {...size, channels: 3, background: {r, g, b}}}).toFile(join(scenes.root, path))
  plain.push({path, ...size, split: 'train', boxes: []})
}

const images = [
  ...plain,
  ...scenes.images.map((image, index) => ({...image, split: index < (1 - VAL_SHARE) * count ? 'train' : 'val'})),
  ...Array.from({length: Math.max(1, Math.round(count / SCENES_PER_PHOTO / once.length))}, () => real).flat(),
]
console.log(JSON.stringify({...scenes, images}))
