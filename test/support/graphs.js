// Tiny ONNX detectors whose answers are known.
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {create} from '@bufbuild/protobuf'
import {ModelProtoSchema} from 'onnx-buf'
import sharp from 'sharp'
import {encodeModel, nodeProto, tensorProto, valueInfoProto} from '#core/nn/compile/proto.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {scratchFolder} from './scratch.js'

export const floats = (name, shape, values) => tensorProto(name, 'float32', shape, Float32Array.from(values))
const integers = (name, values) => tensorProto(name, 'int64', [values.length], BigInt64Array.from(values, BigInt))

export function modelOf({node, initializer, inputShape = [1, 3, 'height', 'width'], outputShape, metadata = {}}) {
  const input = [valueInfoProto('images', 'float32', inputShape)]
  const output = [valueInfoProto('output0', 'float32', outputShape)]
  return create(ModelProtoSchema, {
    irVersion: 8n,
    opsetImport: [{version: 17n}],
    graph: {name: 'test', node, initializer, input, output},
    metadataProps: Object.entries(metadata).map(([key, value]) => ({key, value})),
  })
}

/** Gives `rows` whatever the photo. */
export function constantModel(rows, options) {
  const outputShape = [1, rows.length, rows[0].length]
  const initializer = [floats('rows', outputShape, rows.flat())]
  return modelOf({node: [nodeProto('Identity', ['rows'], ['output0'])], initializer, outputShape, ...options})
}

/** Finds one box round all that is red, `ripe` with score 0.9, and one round all that is green, `unripe` with 0.6. */
export function colourModel(options) {
  const extentAlong = (axis, across) => [
    nodeProto('ReduceMax', ['mask'], [`${axis}/any`], {axes: [across]}),
    nodeProto('ReduceSum', [`${axis}/any`, 'plane'], [`${axis}/length`]),
    nodeProto('ArgMax', [`${axis}/any`], [`${axis}/index`], {axis: 5 - across}),
    nodeProto('Cast', [`${axis}/index`], [`${axis}/start`], {to: 1}),
    nodeProto('Mul', [`${axis}/length`, 'half'], [`${axis}/half`]),
    nodeProto('Add', [`${axis}/start`, `${axis}/half`], [`${axis}/centre`]),
  ]
  const node = [
    nodeProto('Conv', ['images', 'colours'], ['strength']),
    nodeProto('Greater', ['strength', 'half'], ['found']),
    nodeProto('Cast', ['found'], ['mask'], {to: 1}),
    ...extentAlong('x', 2),
    ...extentAlong('y', 3),
    nodeProto('Concat', ['x/centre', 'y/centre', 'x/length', 'y/length', 'scores'], ['rows'], {axis: 2}),
    nodeProto('Squeeze', ['rows', 'last'], ['flat']),
    nodeProto('Transpose', ['flat'], ['output0'], {perm: [0, 2, 1]}),
  ]
  const initializer = [
    floats('colours', [2, 3, 1, 1], [1, -0.5, -0.5, -0.5, 1, -0.5]),
    floats('half', [], [0.5]),
    floats('scores', [1, 2, 2, 1], [0.9, 0, 0, 0.6]),
    integers('plane', [2, 3]),
    integers('last', [3]),
  ]
  const metadata = {names: "{0: 'ripe', 1: 'unripe'}", imgsz: '[128, 128]'}
  return modelOf({node, initializer, outputShape: [1, 6, 2], metadata, ...options})
}

export function saveModel(model, name = 'model.onnx') {
  const path = join(scratchFolder(), name)
  writeFileSync(path, encodeModel(model))
  return path
}

/** Adds outputs that are the same whatever the photo, each given as `{shape, values}`. */
export function withOutputs(model, outputs) {
  for (const [name, {shape, values}] of Object.entries(outputs)) {
    model.graph.initializer.push(floats(`${name}/values`, shape, values))
    model.graph.node.push(nodeProto('Identity', [`${name}/values`], [name]))
    model.graph.output.push(valueInfoProto(name, 'float32', shape))
  }
  return model
}

/** `colourModel` as one of ours, with every further output. Each pair of values is for the ripe and the unripe fruit. */
export function pickerModel() {
  const rows = (...pairs) => ({shape: [1, pairs.length, 2], values: pairs.flat()})
  const model = withOutputs(colourModel(), {
    outline: rows([1, 2], [1, 2], [1, 2], [0.5, 2]),
    points: rows([0, 0], [0.5, 0.5], [0, 0], [-0.5, -0.5], [0.25, 0], [-1, -1]),
    visible: rows([0.75, 1.01]),
    ripeness: rows([0.5, 0.125]),
  })
  return Object.assign(model, {producerName: 'strawberry'})
}

export async function savePicker(more) {
  const path = join(scratchFolder(), 'picker.onnx')
  const outputs = {outline: 4, points: ['tip', 'calyx', 'cut'], visible: true, ripeness: true}
  const facts = {arch: 'berry', classes: ['ripe', 'unripe'], size: 128, precision: 'fp32', threshold: 0.5, outputs}
  await writeOnnx(pickerModel(), {...facts, ...more}, path)
  return path
}

export const RIPE = [40, 20, 100, 60]
export const UNRIPE = [160, 60, 200, 120]

/** A 256×144 photo, as a sharp pipeline, in which `colourModel` finds RIPE and UNRIPE. */
export function colourPhoto() {
  const patch = ([left, top, right, bottom], fill) =>
    `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" fill="${fill}"/>`
  const shapes = patch([0, 0, 256, 144], '#000') + patch(RIPE, '#f00') + patch(UNRIPE, '#0f0')
  return sharp(
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="256" height="144">${shapes}</svg>`),
  ).removeAlpha()
}
