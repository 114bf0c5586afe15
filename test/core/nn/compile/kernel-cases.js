// For each kernel, functions that use it: [the shapes of the inputs, the function, options].
// `range` is that of the inputs, and `gradient: false` marks a result that nothing is learnt through.

import {padSides} from '#core/nn/model/layers.js'
import * as tf from '#tfjs'
import {randomTensor} from '../../../support/tensors.js'

const IMAGE = [2, 5, 7, 3]
const POSITIVE = {range: [0.2, 2]}
const FLAT = {gradient: false}

const unary = (apply, options) => [
  [[IMAGE], apply, options],
  [[[]], apply, options],
]
const sameShapes = (apply, options) => [[[IMAGE, IMAGE], apply, options]]
const broadcasting = (apply, options) =>
  [IMAGE, [3], [], [7, 1], [5, 7, 3], [2, 1, 7, 1]]
    .flatMap((other) => [
      [IMAGE, other],
      [other, IMAGE],
    ])
    .concat([
      [
        [2, 1, 7, 1],
        [1, 5, 1, 3],
      ],
      [[2, 5, 7, 1], [3]],
      [IMAGE, [1]],
    ])
    .map((shapes) => [shapes, apply, options])
/** On few distinct values, so that some are equal. */
const comparing = (compare) => broadcasting((a, b) => compare(a.mul(2).floor(), b.mul(2).floor()).toFloat(), FLAT)
const reducing = (reduce) =>
  [undefined, 0, 3, -2, [1, 2], [0, 1, 2], [3, 0]].flatMap((axis) =>
    [false, true].map((keepDims) => [[IMAGE], (x) => reduce(x, axis, keepDims)]),
  )
/** TensorFlow.js's gradients of these do not broadcast. */
const extreme = (pick) => [...sameShapes(pick), ...broadcasting(pick, FLAT), [[IMAGE], (x) => pick(x, 0.1)]]

/** [height, width, inputs, outputs, kernel, stride, padding, images]. Channels lie below, at and between whole blocks. */
const CONVOLUTIONS = [
  [5, 7, 3, 5, 3, 1, 'same'],
  [9, 15, 2, 3, 3, 1, 'same'],
  [5, 4, 16, 32, 3, 1, 'same'],
  [3, 5, 20, 17, 3, 1, 'same'],
  [4, 3, 19, 6, 3, 1, 'valid'],
  [5, 7, 19, 6, 1, 1, 'same'],
  [3, 9, 2, 1, 7, 1, 'same'],
  [1, 1, 8, 8, 3, 1, 'same'],
  [6, 5, 4, 4, [1, 3], 1, 'same'],
  [6, 5, 4, 4, 2, 1, 'same'],
  [7, 6, 3, 8, 3, 2, 'same'],
  [8, 7, 5, 24, 3, 2, 'valid'],
  [6, 8, 3, 4, 2, 2, 'valid'],
  [7, 5, 3, 4, 2, 2, 'valid'],
  [8, 4, 3, 20, 4, 4, 'valid'],
  [7, 8, 4, 3, 3, 3, 'same'],
  [5, 8, 4, 3, 3, [1, 2], 'same'],
  [8, 5, 4, 3, 3, [2, 1], 'same'],
  [6, 8, 24, 20, 3, 2, [1, 1]],
  [7, 5, 8, 16, 3, 2, [1, 1]],
  [2, 2, 8, 16, 3, 2, [1, 1]],
  [4, 4, 8, 16, 3, 2, [1, 1]],
  [5, 6, 4, 4, 3, 2, [2, 3]],
  [8, 6, 3, 8, 6, 2, [2, 2]],
  [5, 6, 4, 4, 3, 1, [0, 2]],
  [3, 4, 4, 4, 1, 1, [1, 0]],
  // More images than a block has channels.
  [3, 4, 2, 3, 3, 1, 'same', 16],
  [4, 3, 2, 3, 3, 2, [1, 1], 35],
].map(([height, width, inputs, outputs, kernel, stride, padding, images = 2]) => [
  [
    [images, height, width, inputs],
    [...(kernel.length ? kernel : [kernel, kernel]), inputs, outputs],
  ],
  (x, filter) =>
    typeof padding === 'string'
      ? tf.conv2d(x, filter, stride, padding)
      : tf.conv2d(padSides(x, ...padding), filter, stride, 'valid'),
])
const convolved = (x, filter) => tf.conv2d(x, filter, 1, 'same')
const FILTER = [3, 3, 3, 4]
const indices = (values, shape) => tf.tensor(values, shape, 'int32')
const padding = (...amounts) => amounts.map((both) => [Math.floor(both / 2), Math.ceil(both / 2)])

const POOLINGS = [
  [5, 1, 'same'],
  [3, 2, 'same'],
  [2, 2, 'valid'],
  [2, 1, 'valid'],
  [[2, 3], [1, 2], 'valid'],
]
const dilated = (convolution, filter) =>
  [
    [2, 'same'],
    [[3, 1], 'same'],
    [2, 'valid'],
    [
      2,
      [
        [0, 0],
        [1, 1],
        [2, 2],
        [0, 0],
      ],
    ],
  ].map(([dilation, pad]) => [[IMAGE, filter], (x, weights) => convolution(x, weights, 1, pad, 'NHWC', dilation)])

/** The cases whose gradients are our own on the pure-JS backend too. Each is linear in each of its inputs. */
export const LINEAR = {
  AvgPool: POOLINGS.map((pooling) => [[IMAGE], (x) => tf.avgPool(x, ...pooling)]),
  ResizeBilinear: [
    [10, 14],
    [3, 10],
  ].flatMap((size) =>
    [
      [false, false],
      [true, false],
      [false, true],
    ].map((options) => [[IMAGE], (x) => tf.image.resizeBilinear(x, size, ...options)]),
  ),
  Conv2D: dilated(tf.conv2d, [3, 2, 3, 4]),
  DepthwiseConv2dNative: dilated(tf.depthwiseConv2d, [2, 3, 3, 1]),
}

export const CASES = {
  Abs: unary(tf.abs),
  Atan: unary(tf.atan),
  Erf: unary(tf.erf, {range: [-3, 3]}),
  Exp: unary(tf.exp),
  Floor: unary((x) => x.mul(3).floor(), FLAT),
  Log: unary(tf.log, POSITIVE),
  Neg: unary(tf.neg),
  Relu: unary(tf.relu),
  Sigmoid: unary(tf.sigmoid, {range: [-6, 6]}),
  Softplus: [...unary(tf.softplus), [[IMAGE], tf.softplus, {range: [-120, 120]}]],
  Sqrt: unary(tf.sqrt, POSITIVE),
  Tanh: unary(tf.tanh, {range: [-3, 3]}),
  Rsqrt: unary(tf.rsqrt, POSITIVE),
  Square: unary(tf.square),
  Add: [
    ...broadcasting(tf.add),
    [[IMAGE, FILTER, [4]], (x, filter, bias) => convolved(x, filter).add(bias)],
    [[IMAGE, FILTER, [4], [4]], (x, filter, first, second) => convolved(x, filter).add(first).add(second)],
  ],
  AddN: [[[IMAGE, IMAGE, IMAGE], (...terms) => tf.addN(terms)]],
  Sub: broadcasting(tf.sub),
  Multiply: broadcasting(tf.mul),
  RealDiv: broadcasting(tf.div, POSITIVE),
  Pow: broadcasting(tf.pow, POSITIVE),
  Maximum: extreme(tf.maximum),
  Minimum: extreme(tf.minimum),
  Equal: comparing(tf.equal),
  Greater: comparing(tf.greater),
  GreaterEqual: comparing(tf.greaterEqual),
  Less: comparing(tf.less),
  LessEqual: comparing(tf.lessEqual),
  LogicalAnd: comparing((a, b) => a.less(0).logicalAnd(b.less(0))),
  LogicalNot: unary((x) => x.less(0).logicalNot().toFloat(), FLAT),
  Cast: unary((x) => x.mul(5).toInt().toFloat(), FLAT),
  ClipByValue: unary((x) => x.clipByValue(-0.3, 0.6)),
  Step: [0, 0.25].flatMap((alpha) => unary((x) => x.mul(2).floor().step(alpha), FLAT)),
  Select: sameShapes((a, b) => tf.where(randomTensor('mask', IMAGE).greater(0), a, b)),

  Identity: unary(tf.clone),
  Transpose: [undefined, [0, 3, 1, 2], [1, 2, 0, 3]].map((perm) => [[IMAGE], (x) => x.transpose(perm)]),
  Reshape: [[-1], [10, 21], [2, -1, 3], [1, 7, 5, 3, 2]].map((shape) => [[IMAGE], (x) => x.reshape(shape)]),
  ExpandDims: [0, 2, -1, -3].map((axis) => [[[2, 5, 3]], (x) => x.expandDims(axis)]),
  Concat: [0, 1, 3, -2].map((axis) => [[IMAGE, IMAGE.with(axis, 4), IMAGE], (...parts) => tf.concat(parts, axis)]),
  SplitV: [
    [2, 0],
    [[1, 4], 1],
    [[2, -1, 1], 2],
    [3, -1],
    [7, 2],
  ].map(([sizes, axis]) => [[IMAGE], (x) => tf.split(x, sizes, axis)]),
  Slice: [
    [[IMAGE], (x) => x.slice([1, 2, 0, 1], [1, 2, -1, 2])],
    [[IMAGE], (x) => x.slice(1)],
    [[IMAGE], (x) => x.slice(0)],
  ],
  PadV2: [
    ...[0, -2].map((filler) => [[IMAGE], (x) => x.pad(padding(1, 3, 0, 4), filler)]),
    // Neither of these may be folded into the convolution.
    [[IMAGE, FILTER], (x, filter) => convolved(x.pad(padding(0, 2, 2, 0), 1), filter)],
    [[IMAGE, [3, 3, 5, 4]], (x, filter) => convolved(x.pad(padding(1, 2, 2, 2)), filter)],
  ],
  Fill: [[[IMAGE], (x) => x.mul(tf.fill([7, 3], 2.5))]],
  OnesLike: unary(tf.onesLike, FLAT),
  ZerosLike: unary((x) => tf.zerosLike(x).add(x), FLAT),

  Sum: reducing(tf.sum),
  Mean: reducing(tf.mean),
  Min: reducing(tf.min),
  Max: reducing(tf.max),
  Cumsum: [false, true].flatMap((exclusive) => [
    [[IMAGE], (x) => tf.cumsum(x, 3, exclusive)],
    [[IMAGE], (x) => tf.cumsum(x, 1, exclusive, true), FLAT],
  ]),
  Softmax: [
    [-1, 1],
    [-30, 30],
  ].map((range) => [[IMAGE], (x) => tf.softmax(x), {range}]),
  BatchMatMul: [[], [2], [2, 3]].flatMap((batch) =>
    [false, true].flatMap((turnA) =>
      [false, true].map((turnB) => [
        [
          [...batch, ...(turnA ? [5, 3] : [3, 5])],
          [...batch, ...(turnB ? [7, 5] : [5, 7])],
        ],
        (a, b) => tf.matMul(a, b, turnA, turnB),
      ]),
    ),
  ),

  GatherV2: [
    [[[5, 3]], (x) => x.gather(indices([4, 0, 4, 4, 2, 0]))],
    [[IMAGE], (x) => x.gather(indices([6, 1, 6]), 2)],
    [[IMAGE], (x) => x.gather(indices([2, 1, 0, 2], [2, 2]), -1), FLAT],
  ],
  UnsortedSegmentSum: [[5], [5, 3]].map((shape) => [
    [shape],
    (x) => tf.unsortedSegmentSum(x, indices([3, 0, 3, 3, 1]), 6),
  ]),
  TopK: [1, 3].map((k) => [[[2, 3, 7]], (x) => Object.values(tf.topk(x, k)).map((part) => part.toFloat()), FLAT]),

  AvgPool: LINEAR.AvgPool,
  ResizeBilinear: LINEAR.ResizeBilinear,
  MaxPool: POOLINGS.map((pooling) => [[IMAGE], (x) => tf.maxPool(x, ...pooling)]),
  ResizeNearestNeighbor: [
    [10, 14],
    [5, 28],
    [20, 14],
  ].map((size) => [[IMAGE], (x) => tf.image.resizeNearestNeighbor(x, size)]),
  Conv2D: [...CONVOLUTIONS, ...LINEAR.Conv2D],
  // [channels, the kernel's height, its width]
  DepthwiseConv2dNative: [
    [3, 3, 3],
    [4, 1, 5],
    [16, 5, 1],
    [20, 3, 3],
  ]
    .map(([channels, ...sides]) => [
      [[2, 4, 3, channels], [...sides, channels, 1], [channels]],
      (x, filter, bias) => tf.depthwiseConv2d(x, filter, 1, 'same').add(bias),
    ])
    .concat(LINEAR.DepthwiseConv2dNative),
}
