// An outline for a red fruit that has only a box: the red pixels inside it. It teaches that a real calyx is not skin.
import {area, intersectionArea} from '#core/base/geometry/box.js'
import {traceMask} from '#core/base/geometry/mask.js'
import {boundsOf, moveBox, shifting} from '#core/base/geometry/move.js'
import {pixelsToSharp} from '#core/media/image/photo.js'

/** Red ÷ green. Skin is well above this, and sepals, leaves and plastic below. */
const REDNESS = 1.45
/** The share of its box that a believable outline fills. Under it the fruit is partly pale, and over it the red has run out. */
const FILL = [0.54, 0.85]

function ringArea(ring) {
  let twice = 0
  for (let at = 0; at < ring.length; at += 2) twice += ring[at] * ring.at(at - 1) - ring.at(at - 2) * ring[at + 1]
  return Math.abs(twice) / 2
}

/** Undefined where another fruit is in the box, or the result is doubtful. */
export async function redOutline(pixels, box, others) {
  if (others.some((other) => other !== box && intersectionArea(other.xyxy, box.xyxy) > 0.06 * area(box.xyxy))) return
  const [left, top, right, bottom] = box.xyxy.map(Math.round)
  const size = {width: right - left, height: bottom - top}
  // The blur hides seeds and highlights.
  const colours = await pixelsToSharp(pixels)
    .extract({left, top, ...size})
    .blur(0.3 + size.width / 40)
    .raw()
    .toBuffer()
  const data = Float32Array.from(
    {length: size.width * size.height},
    (_, at) => (colours[3 * at] + 8) / (colours[3 * at + 1] + 8),
  )
  const [ring] = traceMask({data, ...size}, {threshold: REDNESS, tolerance: 0.7}).sort(
    (a, b) => ringArea(b) - ringArea(a),
  )
  const fill = ring ? ringArea(ring) / area(box.xyxy) : 0
  if (fill < FILL[0] || fill > FILL[1]) return
  return moveBox({xyxy: boundsOf([ring]), outline: [ring]}, shifting(left, top))
}
