// A pinhole camera with a depth frame: from a place in the photo to a place in space.
import {InputError, UsageError} from '../../base/errors.js'
import type {Point, Size} from '../../base/geometry/box.js'
import type {DepthFrame} from '../../media/image/depth.js'

/** Of the colour frame, in pixels. As in OpenCV and ROS, the middle of the first pixel is at (0, 0). */
export interface Intrinsics {
  fx: number
  fy: number
  cx: number
  cy: number
}

export interface CameraOptions {
  intrinsics?: Intrinsics
  /** Metres in one unit of depth. By default 0.001 for 16-bit frames, and 1 for floats. */
  depthScale?: number
}

export type Xyz = [x: number, y: number, z: number]

export interface Camera {
  /** In metres, if there is a reading. */
  depthAt(point: Point): number | undefined
  /** Where the ray through a point of the photo is 1 m ahead. */
  toRay(x: number, y: number): Point
  toPhoto(x: number, y: number): Point
}

/** Whole units coarser than this, in metres, cannot show a fruit. Such a scale is units per metre, or millimetres. */
const COARSEST_UNIT = 0.01
const SATURATED = 65535

export function checkCamera({intrinsics, depthScale}: CameraOptions, isFloat = false): Intrinsics {
  if (!intrinsics) throw new UsageError("depth needs the colour camera's --intrinsics: fx,fy,cx,cy in pixels")
  const {fx, fy, cx, cy} = intrinsics
  // A focal length this short is in millimetres, or a share of the frame's width.
  if (![fx, fy, cx, cy].every(Number.isFinite) || Math.min(fx, fy) < 30) {
    throw new UsageError(`the intrinsics are fx,fy,cx,cy in pixels, such as 910,910,640,360, not ${[fx, fy, cx, cy]}`)
  }
  if (depthScale !== undefined && !(depthScale > 0 && depthScale <= (isFloat ? 1 : COARSEST_UNIT))) {
    throw new UsageError(`--depth-scale is metres in one unit, such as 0.001 for millimetres, not ${depthScale}`)
  }
  return intrinsics
}

/** A lens's axis meets an uncropped frame near its middle. Elsewhere, the intrinsics are likely for another size. */
export function isCentred({cx, cy}: Intrinsics, {width, height}: Size): boolean {
  return Math.abs(cx / width - 0.5) < 0.1 && Math.abs(cy / height - 0.5) < 0.1
}

/** The depth frame shows what the photo shows, at the same or another scale. */
export function cameraFor(depth: DepthFrame, photo: Size, options: CameraOptions): Camera {
  const {data, width, height} = depth
  const isFloat = data instanceof Float32Array
  const {fx, fy, cx, cy} = checkCamera(options, isFloat)
  const [across, down] = [width / photo.width, height / photo.height]
  if (!(Math.abs(across / down - 1) < 0.01)) {
    throw new InputError(
      `the depth frame is ${width}×${height}, which does not fit its photo of ${photo.width}×${photo.height}\n  Have the camera align depth to colour.`,
    )
  }
  const {depthScale = isFloat ? 1 : 0.001} = options
  return {
    depthAt([x, y]) {
      const [column, row] = [Math.floor(x * across), Math.floor(y * down)]
      const value = column >= 0 && column < width ? data[row * width + column] : 0
      return value > 0 && value < SATURATED ? value * depthScale : undefined
    },
    toRay: (x, y) => [(x - 0.5 - cx) / fx, (y - 0.5 - cy) / fy],
    toPhoto: (x, y) => [x * fx + cx + 0.5, y * fy + cy + 0.5],
  }
}
