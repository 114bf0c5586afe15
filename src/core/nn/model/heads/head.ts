import type {Tensor3D, Tensor4D} from '@tensorflow/tfjs'
import type {Scope} from '../scope.js'
import type {Anchors} from '../spec.js'

interface HeadFunctions {
  strides: number[]
  /** The raw outputs of the last convolutions, which the loss reads. */
  maps(scope: Scope, features: Tensor4D[]): Tensor4D[]
  /** `[batch, 4 + classes, predictions]`: centre, width and height in pixels, then scores. */
  decode(maps: Tensor4D[]): Tensor3D
}

/** One map for each level. It holds, for each anchor in turn: x, y, width, height, objectness, classes. */
export interface AnchorHead extends HeadFunctions {
  kind: 'anchors'
  anchors: Anchors
}

/** Two maps for each level: the distances to the four sides of the box, and the classes. */
export interface DistanceHead extends HeadFunctions {
  kind: 'distances'
  /** Each distance is a distribution over this many whole strides, or with one bin a plain number. */
  bins: number
}

export type Head = AnchorHead | DistanceHead
