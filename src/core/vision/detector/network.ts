// A network as detection sees it: a photo in, and out one tensor of boxes and scores, with any others that were asked for.
import type {ModelFacts} from '../../base/documents/model.js'
import type {Size} from '../../base/geometry/box.js'
import type {Device} from '../../base/system/devices.js'
import type {Pixels} from '../../media/image/photo.js'
import type {ForeignLayout} from '../../runtime/onnx/foreign.js'

export type FruitField = 'outline' | 'points' | 'visible' | 'ripeness'

export interface Output {
  data: Float32Array
  dims: readonly number[]
  /** Beside the boxes: the tensor that each further field comes from. */
  named?: Partial<Record<FruitField, Output>>
}

export interface Network {
  facts: ModelFacts
  /** The file that it came from. */
  path?: string
  device?: Device
  /** The only size of input that it takes. */
  fixedSize?: Size
  /** What the sides of its input are multiples of, if not 32. */
  stride?: number
  /** Absent for our own networks. */
  foreign?: ForeignLayout
  /** Those that it has of the fields that it was opened for. */
  fields?: FruitField[]
  /** `input` holds planes of red, green and blue from 0 to 1. */
  run(input: Float32Array, size: Size): Promise<Output>
  /** The same, straight from bytes, which is faster. */
  runPixels?(pixels: Pixels): Promise<Output>
  release(): Promise<void>
}
