// A small detector of the drawn ripe berries, with weights set by hand. It has every kind of layer and link that YOLO
// networks have: channel 0 carries how red a place is, and the others carry noise.
import {create} from '@bufbuild/protobuf'
import {ModelProtoSchema} from 'onnx-buf'
import {seededRandom} from '#core/base/random.js'
import {nodeProto, tensorProto, valueInfoProto} from '#core/nn/compile/proto.js'
import {drawDataset} from '../../fixtures/field.js'

const SIDE = 64
const STRIDE = 4
const CELLS = SIDE / STRIDE
const CHANNELS = 8

export const FACTS = {arch: 'layered', classes: ['ripe'], size: SIDE, precision: 'fp32', threshold: 0.001}
export const BODY = ['down', 'smooth', 'plain', 'join', 'left', 'leaky', 'late', 'last']

/** Berries of the one size that the detector knows, with only the ripe ones labelled. */
export async function drawRipeDataset(folder, counts) {
  const drawn = await drawDataset(folder, counts, {width: SIDE, height: SIDE, berries: 3, berrySize: [0.25, 0.25]})
  const images = drawn.images.map((image) => ({...image, boxes: image.boxes.filter((box) => box.class === 'ripe')}))
  return {...drawn, classes: FACTS.classes, images}
}

/** `loud` names layers with a channel so large that 256 levels leave nothing of the others. */
export function layeredDetector({loud = [], opset = 17} = {}) {
  const [node, initializer] = [[], []]
  const floats = (name, shape, values) => {
    initializer.push(tensorProto(name, 'float32', shape, Float32Array.from(values)))
    return name
  }
  const add = (operator, inputs, output, attributes) => {
    node.push(nodeProto(operator, inputs, [output].flat(), attributes))
    return output
  }
  const conv = (name, input, shape, weights, bias, stride = 1) => {
    const parameters = [floats(`${name}.weight`, shape, weights), floats(`${name}.bias`, [shape[0]], bias)]
    const pads = Array(4).fill(shape[2] >> 1)
    return add('Conv', [input, ...parameters], `${name}.conv`, {strides: [stride, stride], pads})
  }
  const layer = (name, input, activation, {inputs = CHANNELS, kernel = 1, stride = 1} = {}) => {
    const random = seededRandom(name)
    const taps = kernel ** 2
    const weights = Array.from({length: CHANNELS * inputs * taps}, (_, index) => {
      if (index % (CHANNELS * taps) >= (CHANNELS - 1) * taps) return 0
      return index < taps ? 1 / taps : (0.02 * random.normal()) / kernel
    })
    const bias = Array(CHANNELS)
      .fill(0)
      .with(-1, loud.includes(name) ? 10_000 : 0)
    const sum = conv(name, input, [CHANNELS, inputs, kernel, kernel], weights, bias, stride)
    return activation === 'silu'
      ? add('Mul', [sum, add('Sigmoid', [sum], `${name}.gate`)], name)
      : add(activation, [sum], name)
  }

  const redness = Array(CHANNELS * 3)
    .fill(0)
    .toSpliced(0, 2, 12, -12)
  const stem = add('Relu', [conv('stem', 'images', [CHANNELS, 3, 1, 1], redness, Array(CHANNELS).fill(-2), 2)], 'stem')
  const down = layer('down', stem, 'Relu', {kernel: 3, stride: 2})
  const smooth = layer('smooth', down, 'silu', {kernel: 3})
  const plain = layer('plain', smooth, 'Relu')
  const pooled = add('MaxPool', [smooth], 'pooled', {kernel_shape: [2, 2], strides: [2, 2]})
  const scales = [floats('region', [0], []), floats('scales', [4], [1, 1, 2, 2])]
  const enlarged = add('Resize', [pooled, ...scales], 'enlarged', {mode: 'nearest'})
  const join = layer('join', add('Concat', [plain, enlarged], 'joined', {axis: 1}), 'silu', {inputs: 2 * CHANNELS})
  const halves = add('Split', [join], ['first', 'second'], {axis: 1})
  const left = layer('left', add('Concat', halves, 'whole', {axis: 1}), 'Relu')
  const leaky = layer('leaky', add('Add', [left, join], 'residual'), 'LeakyRelu')
  const last = layer('last', layer('late', leaky, 'Relu'), 'Relu')

  // Each cell offers a box of a berry's size around itself.
  const scoring = Array(5 * CHANNELS)
    .fill(0)
    .with(4 * CHANNELS, 1)
  const head = conv('head', last, [5, CHANNELS, 1, 1], scoring, [0, 0, 0, 0, -5])
  const cells = Array.from({length: CELLS ** 2}, (_, cell) => [
    (cell % CELLS) * STRIDE,
    Math.floor(cell / CELLS) * STRIDE,
    15.5,
    17.5,
    0,
  ])
  const priors = floats(
    'priors',
    [5, CELLS ** 2],
    [0, 1, 2, 3, 4].flatMap((row) => cells.map((cell) => cell[row])),
  )
  initializer.push(tensorProto('rows', 'int64', [3], BigInt64Array.of(1n, 5n, -1n)))
  add('Add', [add('Sigmoid', [add('Reshape', [head, 'rows'], 'flat')], 'squashed'), priors], 'output0')

  const input = [valueInfoProto('images', 'float32', [1, 3, SIDE, SIDE])]
  const output = [valueInfoProto('output0', 'float32', [1, 5, CELLS ** 2])]
  return create(ModelProtoSchema, {
    irVersion: 8n,
    opsetImport: [{version: BigInt(opset)}],
    graph: {name: 'layered', node, initializer, input, output},
  })
}
