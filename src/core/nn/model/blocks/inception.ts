import {maxPool, type Tensor4D} from '#tfjs'
import {channelsOf, join, relu} from '../layers.js'
import {convBlock} from './conv-block.js'
import {c3With} from './csp.js'

/** Inception (Szegedy et al., 2015): four views side by side, in the proportions of GoogLeNet's module 3a. */
export const inception = c3With((scope, x) => {
  const unit = (name: string, input: Tensor4D, channels: number, kernel = 1) =>
    convBlock(scope.at(name), input, {channels, kernel}, relu)
  const share = (fraction: number) => Math.ceil(channelsOf(x) * fraction)
  const [quarter, eighth] = [share(1 / 4), share(1 / 8)]
  return join([
    unit('one', x, quarter),
    unit('three', unit('beforeThree', x, share(3 / 8)), channelsOf(x) - quarter - 2 * eighth, 3),
    unit('five', unit('beforeFive', x, share(1 / 16)), eighth, 5),
    unit('pooled', maxPool(x, 3, 1, 'same'), eighth),
  ])
})
