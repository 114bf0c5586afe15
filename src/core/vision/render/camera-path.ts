// Where a camera is in each frame, as it is carried along a row that runs in x.
import type {Random} from '../../base/random.js'
import {type Pose, poseAlong, type Vector} from './engine/vector.js'

export const CAMERAS = ['walk', 'shake', 'stop', 'turn', 'along'] as const
export type CameraKind = (typeof CAMERAS)[number]

export const FRAMES_PER_SECOND = 30

interface Style {
  /** The share of the walking speed at a time, in seconds. */
  pace(time: number): number
  /** How far the hand strays, in radians. */
  tremor: number
  /** How far the camera is turned from the row towards where it is going, in radians. */
  yaw: number
  /** From the row, in metres. */
  distance: number
}

const WALK: Style = {pace: () => 1, tremor: 0.004, yaw: 0, distance: 0.52}
const wave = (time: number, period: number) => Math.cos((2 * Math.PI * time) / period)

const STYLES: Record<CameraKind, Style> = {
  walk: WALK,
  shake: {...WALK, tremor: 0.035},
  // It stands for a second in every three.
  stop: {...WALK, pace: (time) => Math.max(0, Math.min(1.5, 1 + 2 * wave(time, 3)))},
  // Every six seconds it goes back by more than its view.
  turn: {...WALK, pace: (time) => Math.max(-1.1, Math.min(1.5, 1 + 2.6 * wave(time, 6)))},
  along: {...WALK, yaw: 0.9, distance: 0.36},
}

/** Smooth noise of variance 1: a few waves, from a step's sway at about 1 Hz to a hand's jitter at 6. */
function swaying(random: Random): (time: number) => number {
  const waves = [0.9, 2.1, 5.5].map((hertz) => ({period: random.uniform(0.8, 1.2) / hertz, lead: random.uniform(0, 9)}))
  const sizes = [1.2, 0.7, 0.25]
  return (time) => waves.reduce((sum, {period, lead}, at) => sum + sizes[at] * wave(time + lead, period), 0)
}

export interface CameraPath {
  poses: Pose[]
  /** From the camera to the row along its axis, in metres. */
  focus: number
  isAlong: boolean
}

export function cameraPath(kind: CameraKind, frames: number, random: Random): CameraPath {
  const {pace, tremor, yaw, distance: usual} = STYLES[kind]
  // In metres a second. Facing the row, that crosses the view in little more than one.
  const speed = random.uniform(0.45, 0.65)
  const distance = usual * random.uniform(0.9, 1.1)
  const [pan, tilt, roll, bob, drift, surge] = Array.from({length: 6}, () => swaying(random))
  let x = 0
  const poses = Array.from({length: frames}, (_, frame) => {
    const time = frame / FRAMES_PER_SECOND
    x += (speed * pace(time) * (1 + 0.15 * surge(time / 2))) / FRAMES_PER_SECOND
    const origin: Vector = [x, 0.4 * tremor * bob(time), -distance * (1 + 0.06 * drift(time / 6))]
    const [across, down] = [yaw + tremor * pan(time), tremor * tilt(time)]
    const ahead: Vector = [Math.sin(across) * Math.cos(down), Math.sin(down), Math.cos(across) * Math.cos(down)]
    return poseAlong(origin, ahead, [tremor * roll(time), 1, 0])
  })
  return {poses, focus: distance / Math.cos(yaw), isAlong: yaw > 0}
}
