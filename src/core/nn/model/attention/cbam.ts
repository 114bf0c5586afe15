import type {Tensor4D} from '@tensorflow/tfjs'
import {conv, join, maxAndMean, PLANE} from '../layers.js'
import type {Scope} from '../scope.js'
import {excite} from './squeeze-excitation.js'

/** CBAM (Woo et al., 2018) weighs the channels and then the pixels, each by their maxima and their means. */
export function cbam(scope: Scope, x: Tensor4D): Tensor4D {
  const [ofMaxima, ofMeans] = maxAndMean(x, PLANE).map((pooled) => excite(scope, pooled))
  const weighed = x.mul<Tensor4D>(ofMaxima.add(ofMeans).sigmoid())
  return weighed.mul(conv(scope.at('pixels'), join(maxAndMean(weighed, 3)), {channels: 1, kernel: 7}).sigmoid())
}
