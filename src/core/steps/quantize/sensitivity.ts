// Ranks layers by the harm that quantising each one alone does to the detections.
import type {ModelProto, NodeProto, TensorProto} from 'onnx-buf'
import {sum} from '../../base/statistics.js'
import {nodeProto, tensorProto, valueInfoProto} from '../../nn/compile/proto.js'
import {Tensor} from '../../runtime/onnx/binding.js'
import {type Graph, indexGraph} from '../../runtime/onnx/graph.js'
import {readCandidates} from '../../vision/detector/candidates.js'
import type {Output} from '../../vision/detector/network.js'
import {LOWEST_SCORE} from '../../vision/metrics/photo.js'
import {disagreement} from './disagreement.js'
import {driftsOf} from './drift.js'
import {changedModel} from './graph.js'
import type {Layer} from './layers.js'
import type {Subject} from './probe.js'
import {withProbe} from './probe.js'
import {toQdq} from './qdq.js'
import type {Quantization} from './quantization.js'

/** Each costs one run for every layer. */
const PHOTOS = 4

const CHOSEN = 'sensitivity/chosen'
const NONE = -1

/**
 * A network that computes every layer twice, in float and in integers, and passes on the integer result of the one
 * layer whose index it is given. So one session serves for all, as ONNX Runtime leaks memory with each.
 */
function switchedModel(graph: Graph, layers: Layer[], quantization: Quantization): ModelProto {
  const twins: Quantization = {nodes: new Set(), levels: new Map(quantization.levels), weights: new Map()}
  const constants: TensorProto[] = []

  const switched = (last: NodeProto, {nodes, output}: Layer, index: number): NodeProto[] => {
    const rename = (name: string) => (nodes.some((node) => node.output[0] === name) ? `${name}/twin` : name)
    const copies = nodes.map((node) => {
      const twin = {...node, name: '', input: node.input.map(rename), output: node.output.map(rename)}
      const [levels, weights] = [quantization.levels.get(node.output[0]), quantization.weights.get(node)]
      twins.nodes.add(twin)
      if (levels) twins.levels.set(twin.output[0], levels)
      if (weights) twins.weights.set(twin, weights)
      return twin
    })
    constants.push(tensorProto(`${output}/index`, 'int32', [], Int32Array.of(index)))
    return [
      {...last, name: '', output: [`${output}/float`]},
      ...copies,
      nodeProto('Equal', [CHOSEN, `${output}/index`], [`${output}/chosen`]),
      nodeProto('Where', [`${output}/chosen`, rename(output), `${output}/float`], [output]),
    ]
  }

  const indexOf = new Map(layers.map(({output}, index) => [output, index]))
  const nodes = graph.nodes.flatMap((node) => {
    const index = indexOf.get(node.output[0])
    return index === undefined ? node : switched(node, layers[index], index)
  })
  const inputs = [valueInfoProto(CHOSEN, 'int32', [])]
  return toQdq(indexGraph(changedModel(graph.model, {nodes, constants, inputs})), twins)
}

/** The layers, most sensitive first. */
export async function rankBySensitivity(
  subject: Subject,
  layers: Layer[],
  quantization: Quantization,
): Promise<Layer[]> {
  const {graph, network, samples, threads} = subject
  const ranking = layers.map((layer) => ({layer, harm: 0}))
  await withProbe(switchedModel(graph, layers, quantization), threads, async (run) => {
    for await (const sample of samples(PHOTOS, 'Finding the sensitive layers')) {
      const runWith = (chosen: number) => run(sample, new Tensor(Int32Array.of(chosen), []))
      const boxesOf = ([output]: Output[]) => readCandidates(network, output, LOWEST_SCORE)
      const exact = await runWith(NONE)
      const exactBoxes = boxesOf(exact)
      for (const [index, entry] of ranking.entries()) {
        const found = await runWith(index)
        const drifts = driftsOf(graph.model, [[exact, found]]).map(({change, limit}) => change / limit)
        entry.harm += disagreement(exactBoxes, boxesOf(found)) + sum(drifts)
      }
    }
  })
  return ranking.sort((a, b) => b.harm - a.harm).map(({layer}) => layer)
}
