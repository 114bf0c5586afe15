import {maxPool, type Tensor4D} from '#tfjs'
import {convBlock} from '../blocks/conv-block.js'
import {anchorHead} from '../heads/anchor-head.js'
import {join, upsample} from '../layers.js'
import {type Anchors, widened} from '../spec.js'
import type {Architecture} from './architecture.js'

// biome-ignore format: one level to a line
const ANCHORS: Anchors = [
  [[10, 14], [23, 27], [37, 58]],
  [[81, 82], [135, 169], [344, 319]],
]

/** YOLOv3-tiny under YOLOv5's head. Its published size is width 0.5, so that one --width shrinks a whole table alike. */
export const yolov3Tiny: Architecture = {
  width: 0.5,
  anchors: ANCHORS,
  body(scope, images, spec) {
    const block = (name: string, x: Tensor4D, channels: number, kernel = 3) =>
      convBlock(scope.at(name), x, {channels: widened(spec, 2 * channels), kernel})
    const halve = (x: Tensor4D) => maxPool(x, 2, 2, 'valid')

    const early = [16, 32, 64, 128].reduce((x, channels, level) => halve(block(`p${level}`, x, channels)), images)
    const p4 = block('p4', early, 256)
    // The pool pads itself, right and below. ONNX Runtime would take a padding of zeros before it for one of −∞.
    const p5 = maxPool(block('p5', halve(p4), 512), 2, 1, 'same')
    const narrow = block('narrow', block('wide', p5, 1024), 256, 1)
    const lateral = upsample(block('lateral', narrow, 128, 1))
    return [block('out4', join([lateral, p4]), 256), block('out5', narrow, 512)]
  },
  head: ({classes, anchors = ANCHORS}) => anchorHead(classes, [16, 32], anchors),
}
