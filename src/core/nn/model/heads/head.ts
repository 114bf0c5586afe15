import type {Tensor3D, Tensor4D} from '#tfjs'
import type {FruitOutputs} from '../../../base/documents/model.js'
import type {Scope} from '../scope.js'
import type {Anchors} from '../spec.js'

/** The raw results of a head's last convolutions, which the loss reads: by name, a map for each level. */
export type Maps = Record<string, Tensor4D[]>

interface HeadFunctions {
  strides: number[]
  maps(scope: Scope, features: Tensor4D[]): Maps
  /**
   * An export's outputs by name, each `[batch, channels, predictions]`. The channels of `output0` are the centre,
   * width and height in pixels, then the scores.
   */
  decode(maps: Maps): {output0: Tensor3D} & Record<string, Tensor3D>
}

/** Its map `anchors` holds, for each anchor in turn: x, y, width, height, objectness, classes. */
export interface AnchorHead extends HeadFunctions {
  kind: 'anchors'
  anchors: Anchors
}

/** Its maps are `sides`, the distances to the four sides of the box; `scores`; and with fruit outputs, `fruit`. */
export interface DistanceHead extends HeadFunctions {
  kind: 'distances'
  /** Each distance is a distribution over this many whole strides, or with one bin a plain number. */
  bins: number
  fruit?: FruitOutputs
}

export type Head = AnchorHead | DistanceHead
