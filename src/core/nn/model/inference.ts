// The fused network as a graph from an NCHW image to decoded predictions: what is exported, validated and measured.
import {isDeepStrictEqual} from 'node:util'
import type {Tensor4D} from '#tfjs'
import type {Size} from '../../base/geometry/box.js'
import {sum} from '../../base/statistics.js'
import {sizeOf} from '../compile/graph.js'
import {dependentsOf, partition} from '../compile/partition.js'
import {neededBy} from '../compile/serialise.js'
import {type TracedGraph, trace} from '../compile/trace.js'
import {forward, headOf, layoutOf} from './network.js'
import type {NetworkSpec} from './spec.js'

/** The size at which the papers count arithmetic. */
const STANDARD_SIZE = {width: 640, height: 640}

function traceAt(spec: NetworkSpec, {width, height}: Size, freeSize: boolean): TracedGraph {
  const layout = layoutOf(spec)
  return trace(
    {
      inputs: {weights: {shape: [layout.size]}, images: {shape: [1, 3, height, width]}},
      compute({weights, images}) {
        const {outputs} = forward(spec, layout.store(weights, 'fused'), images.transpose<Tensor4D>([0, 2, 3, 1]))
        return headOf(spec).decode(outputs)
      },
    },
    {freeSize},
  )
}

/** A run measures, validates and exports one network, from one trace. */
let latest: {key: string; traced: TracedGraph} | undefined

/** From `weights` and `images` to `output0` and any fruit outputs. Without `fixedSize`, the batch, height and width are free. */
export function traceInference(spec: NetworkSpec, fixedSize?: Size): TracedGraph {
  const key = JSON.stringify([spec, fixedSize])
  if (latest?.key !== key) latest = {key, traced: traceAt(spec, fixedSize ?? STANDARD_SIZE, !fixedSize)}
  return latest.traced
}

/** A block that computes with a map's height or width leaves other constants in its graph at another size. */
export function worksAtAnySize(spec: NetworkSpec): boolean {
  const [standard, other] = [STANDARD_SIZE, {width: 832, height: 704}].map((size) => {
    const traced = traceAt(spec, size, true)
    const needed = neededBy(traced).values
    return [...traced.graph.constants].flatMap(([value, elements]) => (needed.has(value) ? [elements] : []))
  })
  return isDeepStrictEqual(standard, other)
}

/** The same graph without its fruit branch. */
export function boxesOnly(traced: TracedGraph): TracedGraph {
  return {...traced, outputs: {output0: traced.outputs.output0}}
}

/** The shapes to declare for a graph whose batch, height and width are free. */
export function freeShapes({outputs}: TracedGraph): Record<string, (number | string)[]> {
  const shapes = Object.entries(outputs).map(([name, {shape}]) => [name, ['batch', shape[1], 'predictions']])
  return {images: ['batch', 3, 'height', 'width'], ...Object.fromEntries(shapes)}
}

/** The arithmetic is that of finding boxes. */
export function measureNetwork(
  spec: NetworkSpec,
): Record<'parameters' | 'fusedParameters' | 'layers' | 'gflops', number> {
  const traced = traceInference(spec)
  const learnt = dependentsOf(traced, 'weights')
  const fused = partition(traced, 'images').handover.filter((value) => learnt.has(value))
  const varying = dependentsOf(traced, 'images')
  const products = neededBy(boxesOnly(traced)).nodes.filter(
    ({operator, outputs}) => ['Conv', 'MatMul'].includes(operator) && varying.has(outputs[0]),
  )
  const multiplications = products.map(
    ({operator, inputs: [x, kernel], outputs: [result]}) =>
      sizeOf(result.shape) * sizeOf((operator === 'Conv' ? kernel?.shape.slice(1) : x?.shape.slice(-1)) ?? []),
  )
  // Published counts of YOLOv8 include the distances that its bins stand for.
  const head = headOf(spec)
  const constants = head.kind === 'distances' && head.bins > 1 ? head.bins : 0
  return {
    parameters: layoutOf(spec).learntSize + constants,
    fusedParameters: sum(fused.map(({shape}) => sizeOf(shape))) + constants,
    layers: products.filter(({inputs: [, kernel]}) => kernel && learnt.has(kernel) && !varying.has(kernel)).length,
    gflops: Math.round((2 * sum(multiplications)) / 1e7) / 100,
  }
}
