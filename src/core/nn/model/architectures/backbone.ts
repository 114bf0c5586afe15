import type {Tensor4D} from '#tfjs'
import {convBlock} from '../blocks/conv-block.js'
import type {Stage} from '../blocks/stage.js'
import type {Scope} from '../scope.js'
import {type NetworkSpec, widened} from '../spec.js'

export interface BackboneParts {
  stemKernel: number
  stage: Stage
  depths: [number, number, number, number]
  pooling(scope: Scope, x: Tensor4D, channels: number): Tensor4D
}

/** The backbone of YOLOv5 and YOLOv8. It returns the features at strides 8, 16 and 32. */
export function backbone(scope: Scope, images: Tensor4D, spec: NetworkSpec, parts: BackboneParts): Tensor4D[] {
  let x = convBlock(scope.at('stem'), images, {channels: widened(spec, 64), kernel: parts.stemKernel, stride: 2})
  const [, p3, p4, p5] = parts.depths.map((depth, index) => {
    const level = scope.at(`p${index + 2}`)
    const channels = widened(spec, 128 * 2 ** index)
    const halved = convBlock(level.at('down'), x, {channels, kernel: 3, stride: 2})
    x = parts.stage(level.at('stage'), halved, {channels, depth: depth * (spec.depth ?? 1), shortcut: true})
    return x
  })
  return [p3, p4, parts.pooling(scope.at('pooling'), p5, widened(spec, 1024))]
}
