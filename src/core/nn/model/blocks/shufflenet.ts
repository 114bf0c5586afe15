import {customGrad, split, type Tensor4D} from '#tfjs'
import {channelsOf, depthwise, join, relu} from '../layers.js'
import {convBlock, convNorm} from './conv-block.js'
import {c3With} from './csp.js'

/** Deals the channels out from equal groups in turn. Dealing from as many groups as one has channels undoes it. */
function dealt(x: Tensor4D, groups: number): Tensor4D {
  const length = channelsOf(x)
  return x.gather(
    Array.from({length}, (_, index) => (index % groups) * (length / groups) + Math.floor(index / groups)),
    3,
  )
}

const shuffle = customGrad((x) => ({
  value: dealt(x as Tensor4D, 2),
  gradFunc: (dy: Tensor4D) => dealt(dy, channelsOf(dy) / 2),
}))

/** ShuffleNetV2 (Ma et al., 2018): half of the channels are filtered, and then shuffled with the others. */
export const shuffleNetV2 = c3With((scope, x) => {
  const [kept, half] = split<Tensor4D>(x, 2, 3)
  const point = (name: string, input: Tensor4D) => convBlock(scope.at(name), input, {channels: channelsOf(half)}, relu)
  const filtered = convNorm(scope.at('depthwise'), point('before', half), depthwise(half, 3))
  return shuffle(join([kept, point('after', filtered)]))
})
