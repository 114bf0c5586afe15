// YOLOv5's augmentation, which both papers use: four photos meet at a corner, then all are scaled, moved and mirrored.
import type {Xyxy} from '../../../base/geometry/box.js'
import {scaledToLongSide} from '../../../media/image/photo.js'
import {randomColouring} from './colouring.js'
import {type Augmentation, intersection, onCanvas} from './placement.js'

const COLOURS = {hue: 0.015, saturation: 0.7, value: 0.4, whiteBalance: 0}
const SCALE = 0.5
const TRANSLATE = 0.1

export const mosaic: Augmentation = {
  cachedScales: [1],
  minVisible: 0.1,
  place({photos, size, canvas, random}, first) {
    // The photos lie on a board, from −1 to 1 times the size. `board` is where its corners land on the canvas.
    const reach = size * random.uniform(1 - SCALE, 1 + SCALE)
    const [x, y] = [0, 1].map(() => canvas * random.uniform(0.5 - TRANSLATE, 0.5 + TRANSLATE))
    const across = random.chance(0.5) ? -reach : reach
    const board: Xyxy = [x - across, y - reach, x + across, y + reach]
    const region = intersection(onCanvas(board, [0, 0, 1, 1]).map(Math.round) as Xyxy, [0, 0, canvas, canvas])
    const colouring = randomColouring(random, COLOURS)

    const others = () => Array.from({length: 3}, () => random.index(photos.length))
    const meeting = [0, 1].map(() => random.uniform(-0.5, 0.5))
    return random.shuffled([first, ...others()]).map((photo, corner) => {
      const {width, height} = scaledToLongSide(photos[photo], size)
      const left = meeting[0] - (width / size) * (1 - (corner % 2))
      const top = meeting[1] - (height / size) * (1 - Math.floor(corner / 2))
      const frame: Xyxy = [
        x + across * left,
        y + reach * top,
        x + across * (left + width / size),
        y + reach * (top + height / size),
      ]
      return {photo, frame, region, colouring}
    })
  },
}
