// From a plan and its calibration to every number of the integer network.
import type {NodeProto} from 'onnx-buf'
import type {Calibration} from './calibrate.js'
import {chooseLevels, type Levels} from './levels.js'
import type {Plan} from './plan.js'
import {type IntegerWeights, quantizeWeights} from './weights.js'

export interface Quantization {
  /** The nodes that work on integers. */
  nodes: Set<NodeProto>
  levels: Map<string, Levels>
  /** For each convolution among the nodes. */
  weights: Map<NodeProto, IntegerWeights>
}

export function quantizationOf(plan: Plan, calibration: Calibration): Quantization {
  const levels = chooseLevels(plan, calibration)
  const weights = plan.layers.map((layer) => {
    const [input, statistics] = [levels.get(layer.input), calibration.get(layer.input)]
    if (!input || !statistics) throw new Error(`${layer.input} was not calibrated`)
    return [layer.conv, quantizeWeights(layer, input.scale, statistics.means)] as const
  })
  return {
    nodes: new Set([...plan.links, ...plan.layers.flatMap(({nodes}) => nodes)]),
    levels,
    weights: new Map(weights),
  }
}
