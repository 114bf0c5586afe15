import type {Tensor4D} from '#tfjs'
import type {Head} from '../heads/head.js'
import type {Scope} from '../scope.js'
import type {Anchors, NetworkSpec, Parts} from '../spec.js'

export interface Architecture {
  /** The width multiple, unless the user gives another. */
  width: number
  /** The anchors to start from, if the head has any. */
  anchors?: Anchors
  /** Its own parts, if they can be exchanged. It names no block if the backbone's and the neck's differ. */
  parts?: Parts
  /** From images, with values from 0 to 1, to the features of each level, finest first. */
  body(scope: Scope, images: Tensor4D, spec: NetworkSpec): Tensor4D[]
  head(spec: NetworkSpec): Head
  /** Whether its head gives the spec's `outputs`. */
  hasFruitBranch?: boolean
}
