// The integer forms of a network, from the fastest to the most faithful.
import type {ModelProto} from 'onnx-buf'
import {calibrate} from './calibrate.js'
import type {Layer} from './layers.js'
import {tensorsToMeasure} from './levels.js'
import {planQuantization} from './plan.js'
import type {Subject} from './probe.js'
import {toQdq} from './qdq.js'
import {quantizationOf} from './quantization.js'
import {rankBySensitivity} from './sensitivity.js'

export interface Candidate {
  model: ModelProto
  /** The layers that were kept in float. */
  spared: Layer[]
}

/** With more than half of its layers in float, a network is hardly faster than before. */
const SPARED_SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2]

/** Lazy: the layers are ranked only if the first candidate is not good enough. */
export async function* integerCandidates(subject: Subject, layers: Layer[]): AsyncGenerator<Candidate> {
  const {graph} = subject
  const whole = planQuantization(graph, layers)
  const calibration = await calibrate(subject, tensorsToMeasure(whole))
  const quantization = quantizationOf(whole, calibration)
  yield {model: toQdq(graph, quantization), spared: []}

  const ranked = await rankBySensitivity(subject, layers, quantization)
  for (const count of new Set(SPARED_SHARES.map((share) => Math.floor(share * ranked.length)))) {
    if (count === 0) continue
    const plan = planQuantization(graph, ranked.slice(count))
    yield {model: toQdq(graph, quantizationOf(plan, calibration)), spared: ranked.slice(0, count)}
  }
}
