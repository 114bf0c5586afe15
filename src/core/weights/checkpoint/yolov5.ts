// A PyTorch checkpoint of YOLOv5 as one of ours: the same network under other names, with kernels in another order.
import {validated} from '../../base/documents/document.js'
import {untrainedFacts} from '../../nn/model/facts.js'
import {layoutOf} from '../../nn/model/network.js'
import {networkSpecSchema} from '../../nn/model/spec.js'
import type {NamedWeights} from '../../nn/model/weight-layout.js'
import type {Tensor} from '../pytorch/tensor.js'
import {readYolov5Checkpoint} from '../pytorch/yolov5.js'
import {type Checkpoint, vectorFrom} from './checkpoint.js'

/** Our name for each of its layers that has weights. */
const LAYERS: Record<string, string> = {
  0: 'backbone.stem',
  1: 'backbone.p2.down',
  2: 'backbone.p2.stage',
  3: 'backbone.p3.down',
  4: 'backbone.p3.stage',
  5: 'backbone.p4.down',
  6: 'backbone.p4.stage',
  7: 'backbone.p5.down',
  8: 'backbone.p5.stage',
  9: 'backbone.pooling',
  10: 'neck.lateral5',
  13: 'neck.up4',
  14: 'neck.lateral4',
  17: 'neck.out3',
  18: 'neck.down3',
  20: 'neck.out4',
  21: 'neck.down4',
  23: 'neck.out5',
  24: 'head',
}

/** Applied in turn. */
const RENAMES: [RegExp | string, string][] = [
  ['head.m.', 'head.'],
  ['pooling.cv1', 'pooling.reduce'],
  ['pooling.cv2', 'pooling.merge'],
  [/\.m\.(\d+)\.cv1/, '.blocks.$1.first'],
  [/\.m\.(\d+)\.cv2/, '.blocks.$1.second'],
  ['cv1', 'main'],
  ['cv2', 'side'],
  ['cv3', 'merge'],
  ['bn.weight', 'norm.gain'],
  ['bn.bias', 'norm.bias'],
  ['bn.running_mean', 'norm.mean'],
  ['bn.running_var', 'norm.variance'],
  [/(conv\.)?weight$/, 'kernel'],
]

function ourName(name: string): string {
  const inLayer = name.replace(/^model\.(\d+)/, (_, index) => LAYERS[index])
  return RENAMES.reduce((renamed, [theirs, ours]) => renamed.replace(theirs, ours), inLayer)
}

/** From OIHW to HWIO. */
function ourKernel({shape: [outputs, inputs, height, width], data}: Tensor): Tensor {
  const taps = height * width
  const moved = new Float32Array(data.length)
  for (let index = 0; index < data.length; index++) {
    const [input, output] = [Math.floor(index / taps) % inputs, Math.floor(index / (taps * inputs))]
    moved[((index % taps) * inputs + input) * outputs + output] = data[index]
  }
  return {shape: [height, width, inputs, outputs], data: moved}
}

export async function importYolov5(path: string): Promise<Checkpoint> {
  const {classes, widthMultiple: width, depthMultiple, anchors, tensors: theirs} = await readYolov5Checkpoint(path)
  const depth = Math.max(1, Math.round(3 * depthMultiple))
  const arch = width <= 0.25 ? 'yolov5n' : 'yolov5s'
  const spec = validated(networkSpecSchema, {arch, width, depth, classes, anchors}, path)
  const tensors: NamedWeights = new Map()
  for (const [name, tensor] of theirs)
    tensors.set(ourName(name), tensor.shape.length === 4 ? ourKernel(tensor) : tensor)
  return {spec, facts: untrainedFacts(spec), weights: vectorFrom({path, tensors}, layoutOf(spec))}
}
