import type {Size} from '../../base/geometry/box.js'
import type {DepthFrame} from '../image/depth.js'
import type {Pixels} from '../image/photo.js'

export interface Frame {
  /** From 0. Frames that were dropped keep their numbers. */
  frame: number
  /** Seconds since the first frame. */
  time: number
  /** The upright frame's own size, which its boxes refer to. */
  size: Size
  /** The frame, which may have been scaled down. */
  photo: Pixels
  /** For a file: this frame again with a longer side, which those after it then have too. Call it before taking the next. */
  enlarge?(longSide: number): Promise<Pixels>
  depth?: DepthFrame
}
