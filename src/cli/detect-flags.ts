// The flags of every command that runs a detector.
import {Flags} from '@oclif/core'
import type {Shard} from '../core/base/documents/shard.js'
import {RAW_LAYOUTS, type RawFormat} from '../core/media/video/raw.js'
import type {DetectOptions} from '../core/vision/detector/detector.js'
import {device, fractionFlag, sizeFlag, threads} from './flags.js'

export const detectFlags = {
  confidence: fractionFlag({description: "lowest score that counts as a fruit [default: the model's]"}),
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
  confidence?: number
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
