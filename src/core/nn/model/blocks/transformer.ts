import {matMul, softmax, split, type Tensor4D} from '#tfjs'
import {biasedConv, channelsOf, gelu, layerNorm} from '../layers.js'
import type {Scope} from '../scope.js'

const CHANNELS_OF_A_HEAD = 64

/** Multi-head self-attention over all of a map's pixels: softmax(Q·Kᵀ / √d) · V. */
function selfAttention(scope: Scope, x: Tensor4D): Tensor4D {
  const [batch, height, width, channels] = x.shape
  const depth = channels % CHANNELS_OF_A_HEAD === 0 ? CHANNELS_OF_A_HEAD : channels
  const [queries, keys, values] = split(biasedConv(scope.at('qkv'), x, {channels: 3 * channels}), 3, 3).map((map) =>
    map.reshape([batch, height * width, channels / depth, depth]).transpose([0, 2, 1, 3]),
  )
  const weights = softmax(matMul(queries.div(Math.sqrt(depth)), keys, false, true))
  const mixed = matMul(weights, values).transpose([0, 2, 1, 3]).reshape<Tensor4D>(x.shape)
  return biasedConv(scope.at('projection'), mixed, {channels})
}

/** A transformer's encoder layer (Vaswani et al., 2017), with the norms first and GELU, as in a vision transformer. */
export function transformer(scope: Scope, x: Tensor4D): Tensor4D {
  const channels = channelsOf(x)
  const attended = x.add<Tensor4D>(selfAttention(scope, layerNorm(scope.at('attentionNorm'), x)))
  const wide = biasedConv(scope.at('widen'), layerNorm(scope.at('mlpNorm'), attended), {channels: 2 * channels})
  return attended.add(biasedConv(scope.at('narrow'), gelu(wide), {channels}))
}
