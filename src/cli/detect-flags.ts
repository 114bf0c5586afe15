// The flags of every command that runs a detector.
import {Flags} from '@oclif/core'
import type {Shard} from '../core/base/documents/shard.js'
import type {Confidence} from '../core/base/documents/thresholds.js'
import {splitNumbers, splitPairs} from '../core/base/lists.js'
import {RAW_LAYOUTS, type RawFormat} from '../core/media/video/raw.js'
import type {Intrinsics} from '../core/vision/depth/camera.js'
import type {DetectOptions} from '../core/vision/detector/detector.js'
import {device, fractionFlag, sizeFlag, threads} from './flags.js'

export const confidenceFlag = Flags.custom<Confidence>({
  async parse(text) {
    const scoreIn = (item: string) => {
      const score = Number(item.trim() || Number.NaN)
      if (score >= 0 && score <= 1) return score
      throw new Error(
        `Expected a number from 0 to 1, or one for each class as in ripe=0.5,unripe=0.3, but received: ${text}`,
      )
    }
    if (!text.includes('=')) return scoreIn(text)
    const pairs = splitPairs(text)
      .filter((pair) => pair.trim())
      .map((pair) => /^(.+)=([^=]*)$/.exec(pair.trim()) ?? [])
    return Object.fromEntries(pairs.map(([, name, score = '']) => [name?.trim(), scoreIn(score)]))
  },
})

export const intrinsicsFlag = Flags.custom<Intrinsics>({
  async parse(text) {
    const values = splitNumbers(text)
    if (values.length !== 4 || !values.every(Number.isFinite))
      throw new Error(`Expected fx,fy,cx,cy in pixels, such as 910,910,640,360, but received: ${text}`)
    const [fx, fy, cx, cy] = values
    return {fx, fy, cx, cy}
  },
})

export const detectFlags = {
  confidence: confidenceFlag({
    description: "lowest score that counts as a fruit, or ripe=0.5,unripe=0.3 [default: the model's]",
  }),
  size: sizeFlag({description: "long side, in pixels, that photos are scaled to [default: the model's]"}),
  'nms-iou': fractionFlag({description: 'drop a box that overlaps a better one by more than this [default: 0.5]'}),
  'nms-per-class': Flags.boolean({description: 'let boxes of different classes overlap'}),
  device,
  tile: Flags.boolean({
    description: 'detect on overlapping tiles too [default: on large photos with small fruit]',
    allowNo: true,
  }),
  threads,
}

export const shardFlag = Flags.custom<Shard>({
  async parse(text) {
    const [index, count] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? []
    if (!(index >= 1 && index <= count))
      throw new Error(`Expected a share from 1/n to n/n, such as 1/4, but received: ${text}`)
    return {index, count}
  },
})

const LONGEST_RAW_SIDE = 16_384

export const rawFlag = Flags.custom<RawFormat>({
  async parse(text) {
    const [, name, ...sides] = /^(\w+):(\d+)[x×](\d+)$/.exec(text.toLowerCase()) ?? []
    const layouts = Object.keys(RAW_LAYOUTS) as RawFormat['layout'][]
    const layout = layouts.find((known) => known === name)
    const [width, height] = sides.map(Number)
    if (layout && Math.min(width, height) > 0 && Math.max(width, height) <= LONGEST_RAW_SIDE)
      return {layout, width, height}
    throw new Error(
      `Expected one of ${layouts.join(', ')} and sides up to ${LONGEST_RAW_SIDE}, such as bgr24:1280x720, but received: ${text}`,
    )
  },
})

interface DetectFlags {
  confidence?: Confidence
  size?: number
  'nms-iou'?: number
  'nms-per-class'?: boolean
  tile?: boolean
  device?: DetectOptions['device']
  threads?: number
}

export function detectOptions({confidence, size, threads, ...flags}: DetectFlags): DetectOptions {
  return {
    confidence,
    size,
    threads,
    tile: flags.tile,
    device: flags.device,
    nmsIou: flags['nms-iou'],
    nmsPerClass: flags['nms-per-class'],
  }
}
