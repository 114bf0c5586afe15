// Our own detector: plain 3×3 convolutions and ReLU, which INT8 speeds up most, under a light anchor-free head.
import type {Tensor4D} from '#tfjs'
import {convBlock} from '../blocks/conv-block.js'
import {sppf} from '../blocks/pyramid-pooling.js'
import {qaRepNext} from '../blocks/qarepvgg.js'
import {distanceHead} from '../heads/distance-head.js'
import {withFruitBranch} from '../heads/fruit-branch.js'
import {channelsOf, join, relu, upsample} from '../layers.js'
import {widened} from '../spec.js'
import type {Architecture} from './architecture.js'

export const berry: Architecture = {
  width: 1,
  body(scope, images, spec) {
    const down = (name: string, x: Tensor4D, channels: number) =>
      convBlock(scope.at(name), x, {channels: widened(spec, channels), kernel: 3, stride: 2}, relu)
    const point = (name: string, x: Tensor4D, channels: number) =>
      convBlock(scope.at(name), x, {channels: widened(spec, channels)}, relu)
    const stage = (name: string, x: Tensor4D, depth = 1) =>
      qaRepNext(scope.at(name), x, {channels: channelsOf(x), depth, shortcut: true})

    // Straight to stride 4: at stride 2 there are too many pixels and too few channels for any vector unit.
    const patches = convBlock(scope.at('stem'), images, {channels: widened(spec, 32), kernel: 4, stride: 4}, relu)
    const p3 = stage('p3', down('down3', patches, 32), 2)
    const p4 = stage('p4', down('down4', p3, 64), 2)
    const p5 = sppf(scope.at('pooling'), stage('p5', down('down5', p4, 128)), widened(spec, 64), relu)

    const up4 = stage('up4', point('mixUp4', join([upsample(p5), p4]), 64))
    const out3 = stage('out3', point('mix3', join([upsample(point('lateral', up4, 32)), p3]), 32))
    const out4 = stage('out4', point('mix4', join([down('from3', out3, 32), up4]), 64))
    const out5 = stage('out5', point('mix5', join([down('from4', out4, 64), p5]), 64))
    return [out3, out4, out5]
  },
  // Boxes and scores are read straight from the neck. Towers of their own cost time, and gained nothing on val.
  head: (spec) =>
    withFruitBranch(
      distanceHead(spec.classes, [8, 16, 32], 1, (_, x) => ({box: x, score: x})),
      spec.outputs,
      (scope, x) => convBlock(scope, x, {channels: widened(spec, 48), kernel: 3}, relu),
    ),
  hasFruitBranch: true,
}
