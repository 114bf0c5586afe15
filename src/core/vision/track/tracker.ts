// Lasting ids for fruit that stands still before a moving camera.
import type {Box, ImageEntry} from '../../base/documents/manifest.js'
import type {Size} from '../../base/geometry/box.js'
import type {Pixels} from '../../media/image/photo.js'
import {estimateFlow} from './flow.js'
import {growthAt} from './motion.js'
import type {Similarity} from './ransac.js'
import {advance, EMPTY_SCENE, type Scene, type Step, typicalMove} from './scene.js'
import {type Texture, textureOf} from './texture.js'
import type {Sighting, Span} from './track.js'

/** What a detector found in a frame. The size is that which the boxes refer to, by default the pixels' own. */
export interface Found<Fruit extends Box> extends Partial<Size> {
  boxes: Fruit[]
  /** Boxes under the confidence. They continue a track, but start none and are not returned. */
  weak?: Box[]
}

export interface Tracked<Fruit extends Box> extends Pick<ImageEntry, 'motion' | 'cut'> {
  boxes: (Fruit & {id: number})[]
}

export interface Tracker {
  /** Takes the frames of one camera in order. Each box gains an `id`, and is otherwise unchanged. */
  track<Fruit extends Box>(pixels: Pixels, found: Found<Fruit>): Tracked<Fruit>
}

/** The frames between two cuts, as of the last one. */
interface Take {
  scene: Scene
  texture: Texture
  flow?: Similarity
}

/** Frames for which a take is still sought after a cut, which may have been a flash or a hand before the lens. */
const LONGEST_BLACKOUT = 45
/** How many of a frame's boxes must join known tracks to show that there was no cut. Photos may overlap by half only. */
const WITH_WEAK_FLOW = {count: 1, share: 0.3}
const WITHOUT_FLOW = {count: 8, share: 0.7}
/** A box that ends this near to the frame's edge, as a share of the long side, may go on beyond it. */
const EDGE = 0.004

export function sightingOf({xyxy, class: name}: Box, {width, height}: Size, isWeak: boolean): Sighting {
  const longSide = Math.max(width, height)
  const spanOf = (start: number, end: number, side: number): Span => ({
    centre: (start + end - side) / 2 / longSide,
    length: (end - start) / longSide,
    cut: Number(side - end < EDGE * longSide) - Number(start < EDGE * longSide),
  })
  return {across: spanOf(xyxy[0], xyxy[2], width), down: spanOf(xyxy[1], xyxy[3], height), class: name, isWeak}
}

/** None if the frame does not belong to the take. */
function follow(take: Take, texture: Texture, sightings: Sighting[]): (Step & Take) | undefined {
  const flow = estimateFlow(take.texture, texture, take.flow)
  const step = advance(take.scene, sightings, flow?.moves ?? [])
  // Between two bare frames nothing shows a cut. Otherwise, the less the picture agrees, the more the fruit must.
  const needed = flow ? WITH_WEAK_FLOW : WITHOUT_FLOW
  const strong = sightings.filter(({isWeak}) => !isWeak).length
  const goesOn =
    flow?.isSure ||
    (take.texture.isBare && texture.isBare && (flow || step.paired > 0 || strong === 0)) ||
    step.paired >= Math.max(needed.count, needed.share * strong)
  return goesOn ? {...step, texture, flow: flow?.similarity} : undefined
}

function motionOf(scene: Scene, longSide: number): NonNullable<ImageEntry['motion']> {
  const [right, down] = typicalMove(scene, scene.motion).map((share) => Math.round(share * longSide * 10) / 10 || 0)
  return [right, down, Math.round(1000 * growthAt(scene.motion, {x: 0, y: 0, nearness: scene.nearness})) / 1000]
}

export function createTracker(): Tracker {
  let current: Take | undefined
  let interrupted: {take: Take; frames: number} | undefined
  let lastId = 0
  return {
    track(pixels, {boxes, weak = [], width = pixels.width, height = pixels.height}) {
      const texture = textureOf(pixels)
      const sightings = [...boxes, ...weak].map((box, at) => sightingOf(box, {width, height}, at >= boxes.length))
      if (interrupted && ++interrupted.frames > LONGEST_BLACKOUT) interrupted = undefined
      const resumed = interrupted && follow(interrupted.take, texture, sightings)
      const followed = resumed ?? (current && follow(current, texture, sightings))
      const isCut = current && !followed
      if (resumed) interrupted = undefined
      else if (isCut && current?.scene.tracks.length) interrupted ??= {take: current, frames: 0}
      const step = followed ?? {...advance(EMPTY_SCENE, sightings, []), texture}
      current = step
      return {
        ...(followed && {motion: motionOf(step.scene, Math.max(width, height))}),
        ...(isCut && {cut: true}),
        boxes: boxes.map((box, at) => {
          const track = step.owners[at] ?? {id: 0}
          track.id ||= ++lastId
          return {...box, id: track.id}
        }),
      }
    },
  }
}
