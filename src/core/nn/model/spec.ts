// Everything that decides a network's shape. A checkpoint stores it beside the weights.
import {z} from 'zod'
import {fruitOutputsSchema} from '../../base/documents/model.js'
import {ATTENTION_NAMES, BLOCK_NAMES} from './blocks/registry.js'

export const ARCH_NAMES = [
  'berry',
  'yolov5n',
  'yolov5s',
  'r-yolo',
  'rt-yolo',
  'rtf-yolo',
  'yolov5s-c2f',
  'yolov5s-straw',
  'yolov3-tiny',
  'yolov8s',
] as const
export type ArchName = (typeof ARCH_NAMES)[number]

export const DEFAULT_ARCH: ArchName = 'berry'

const anchorsSchema = z.array(z.array(z.tuple([z.number().positive(), z.number().positive()])).length(3))

/** Width and height in pixels, of each anchor of each level. */
export type Anchors = z.infer<typeof anchorsSchema>

export const MAX_WIDTH = 4

export const networkSpecSchema = z.object({
  arch: z.enum(ARCH_NAMES),
  width: z.number().positive().max(MAX_WIDTH),
  /** Of YOLOv5 m, l and x, whose stages are 2, 3 and 4 times as deep as those of n and s. */
  depth: z.int().min(1).max(12).optional(),
  /** The parts that are exchanged for the architecture's own. */
  block: z.enum(BLOCK_NAMES).optional(),
  attention: z.enum(ATTENTION_NAMES).optional(),
  asff: z.boolean().optional(),
  classes: z.array(z.string()).min(1),
  anchors: anchorsSchema.optional(),
  outputs: fruitOutputsSchema.optional(),
})

export type NetworkSpec = z.infer<typeof networkSpecSchema>

export type Parts = Pick<NetworkSpec, 'block' | 'attention' | 'asff'>

/** Channels at the width multiple, rounded up to a multiple of 8. */
export function widened({width}: NetworkSpec, channels: number): number {
  return Math.ceil((channels * width) / 8) * 8
}

export const DEFAULT_SIZE = 640
