// Joins rendered scenes and real photos for training. The last scenes are val, as the real labels reward missing green fruit.
// Usage: node models/mix.js SCENES PHOTOS.json > mix.json
import {relative} from 'node:path'
import {photoPath} from '#core/base/documents/manifest.js'
import {loadLabels} from '#core/index.js'

const VAL_SCENES = 60

const [scenes, photos] = await Promise.all(process.argv.slice(2).map((source) => loadLabels(source)))
const images = [
  ...scenes.images.map((image, index) => ({
    ...image,
    split: index < scenes.images.length - VAL_SCENES ? 'train' : 'val',
  })),
  ...photos.images.map((image) => ({...image, path: relative(scenes.root, photoPath(photos, image))})),
]
console.log(JSON.stringify({...scenes, images}))
