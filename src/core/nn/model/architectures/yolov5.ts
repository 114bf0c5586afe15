// YOLOv5 v6, and the networks that both papers make from it by exchanging its parts.
import type {Tensor4D} from '#tfjs'
import {asff} from '../blocks/asff.js'
import {convBlock} from '../blocks/conv-block.js'
import {sppf} from '../blocks/pyramid-pooling.js'
import {ATTENTIONS, type AttentionName, type BlockName, loadAll, STAGES} from '../blocks/registry.js'
import type {Block, Stage} from '../blocks/stage.js'
import {anchorHead} from '../heads/anchor-head.js'
import {join, upsample} from '../layers.js'
import type {Scope} from '../scope.js'
import {type Anchors, type NetworkSpec, widened} from '../spec.js'
import type {Architecture} from './architecture.js'
import {type BackboneParts, backbone} from './backbone.js'

const stages = await loadAll<BlockName, Stage>(STAGES)
const attentions = await loadAll<AttentionName, Block>(ATTENTIONS)

export interface Yolov5Parts {
  width?: number
  backboneBlock?: BlockName
  neckBlock?: BlockName
  pooling?: BackboneParts['pooling']
  /** Applied to the neck's last two outputs. */
  attention?: AttentionName
}

// biome-ignore format: one level to a line
const ANCHORS: Anchors = [
  [[10, 13], [16, 30], [33, 23]],
  [[30, 61], [62, 45], [59, 119]],
  [[116, 90], [156, 198], [373, 326]],
]

function neck(
  scope: Scope,
  [p3, p4, p5]: Tensor4D[],
  spec: NetworkSpec,
  neckStage: Stage,
  attention: Block,
): Tensor4D[] {
  const stage = (name: string, inputs: Tensor4D[], channels: number) =>
    neckStage(scope.at(name), join(inputs), {
      channels: widened(spec, channels),
      depth: spec.depth ?? 1,
      shortcut: false,
    })
  const lateral = (name: string, x: Tensor4D, channels: number) =>
    convBlock(scope.at(name), x, {channels: widened(spec, channels)})
  const down = (name: string, x: Tensor4D, channels: number) =>
    convBlock(scope.at(name), x, {channels: widened(spec, channels), kernel: 3, stride: 2})

  const lateral5 = lateral('lateral5', p5, 512)
  const lateral4 = lateral('lateral4', stage('up4', [upsample(lateral5), p4], 512), 256)
  const out3 = stage('out3', [upsample(lateral4), p3], 256)
  const out4 = attention(scope.at('attention4'), stage('out4', [down('down3', out3, 256), lateral4], 512))
  const out5 = attention(scope.at('attention5'), stage('out5', [down('down4', out4, 512), lateral5], 1024))
  return [out3, out4, out5]
}

export function yolov5(parts: Yolov5Parts = {}): Architecture {
  const {width = 0.5, backboneBlock = 'c3', neckBlock = 'c3', attention = 'none', pooling = sppf} = parts
  return {
    width,
    anchors: ANCHORS,
    parts: {block: backboneBlock === neckBlock ? neckBlock : undefined, attention, asff: false},
    body(scope, images, spec) {
      const features = backbone(scope.at('backbone'), images, spec, {
        stemKernel: 6,
        stage: stages[spec.block ?? backboneBlock],
        depths: [1, 2, 3, 1],
        pooling,
      })
      const [stage, attend] = [stages[spec.block ?? neckBlock], attentions[spec.attention ?? attention]]
      const levels = neck(scope.at('neck'), features, spec, stage, attend)
      return spec.asff ? asff(scope.at('asff'), levels) : levels
    },
    head: ({classes, anchors = ANCHORS}) => anchorHead(classes, [8, 16, 32], anchors),
  }
}
