// The cross-stage partial stages of YOLOv5 and YOLOv8.
import {split, type Tensor4D} from '#tfjs'
import {channelsOf, join} from '../layers.js'
import {convBlock} from './conv-block.js'
import {type Block, chain, repeat, type Stage} from './stage.js'

function bottleneck(firstKernel: number, shortcut: boolean): Block {
  return (scope, x) => {
    const channels = channelsOf(x)
    const first = convBlock(scope.at('first'), x, {channels, kernel: firstKernel})
    const second = convBlock(scope.at('second'), first, {channels, kernel: 3})
    return shortcut ? second.add(x) : second
  }
}

/** C3 with `inner` for its bottleneck: half of the channels go through those, and half around them. */
export function c3With(inner: Block): Stage {
  return (scope, x, {channels, depth}) => {
    const half = {channels: channels / 2}
    const main = repeat(scope, convBlock(scope.at('main'), x, half), depth, inner)
    const side = convBlock(scope.at('side'), x, half)
    return convBlock(scope.at('merge'), join([main, side]), {channels})
  }
}

export const c3: Stage = (scope, x, options) => c3With(bottleneck(1, options.shortcut))(scope, x, options)

/** Like C3, but every bottleneck's result reaches the merge. */
export const c2f: Stage = (scope, x, {channels, depth, shortcut}) => {
  const [side, main] = split<Tensor4D>(convBlock(scope.at('halves'), x, {channels}), 2, 3)
  return convBlock(scope.at('mergeAll'), join([side, ...chain(scope, main, depth, bottleneck(3, shortcut))]), {
    channels,
  })
}
