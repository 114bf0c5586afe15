import type {Tensor4D} from '#tfjs'
import {convBlock} from '../blocks/conv-block.js'
import {c2f} from '../blocks/csp.js'
import {sppf} from '../blocks/pyramid-pooling.js'
import {distanceHead} from '../heads/distance-head.js'
import {channelsOf, join, upsample} from '../layers.js'
import type {Scope} from '../scope.js'
import {widened} from '../spec.js'
import type {Architecture} from './architecture.js'
import {backbone} from './backbone.js'

const BINS = 16

function twoConvs(scope: Scope, x: Tensor4D, channels: number): Tensor4D {
  const options = {channels, kernel: 3}
  return convBlock(scope.at('second'), convBlock(scope.at('first'), x, options), options)
}

export const yolov8: Architecture = {
  width: 0.5,
  body(scope, images, spec) {
    const [p3, p4, p5] = backbone(scope.at('backbone'), images, spec, {
      stemKernel: 3,
      stage: c2f,
      depths: [1, 2, 2, 1],
      pooling: sppf,
    })
    const stage = (name: string, inputs: Tensor4D[], like: Tensor4D) =>
      c2f(scope.at('neck', name), join(inputs), {channels: channelsOf(like), depth: 1, shortcut: false})
    const down = (name: string, x: Tensor4D) =>
      convBlock(scope.at('neck', name), x, {channels: channelsOf(x), kernel: 3, stride: 2})

    const up4 = stage('up4', [upsample(p5), p4], p4)
    const out3 = stage('out3', [upsample(up4), p3], p3)
    const out4 = stage('out4', [down('down3', out3), up4], p4)
    return [out3, out4, stage('out5', [down('down4', out4), p5], p5)]
  },
  head(spec) {
    const finest = widened(spec, 256)
    return distanceHead(spec.classes, [8, 16, 32], BINS, (scope, x) => ({
      box: twoConvs(scope.at('boxTower'), x, Math.max(finest / 4, 4 * BINS)),
      score: twoConvs(scope.at('scoreTower'), x, Math.max(finest, Math.min(spec.classes.length, 100))),
    }))
  },
}
