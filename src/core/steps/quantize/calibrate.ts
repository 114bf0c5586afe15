// Runs the float network on sample photos, to learn what values its tensors take.
import {InputError} from '../../base/errors.js'
import {mean, quantile} from '../../base/statistics.js'
import {nodeProto} from '../../nn/compile/proto.js'
import {changedModel} from './graph.js'
import {type Subject, withProbe} from './probe.js'

export interface Statistics {
  low: number
  high: number
  /** For each channel. */
  means: number[]
}

export type Calibration = Map<string, Statistics>

const PHOTOS = 64
/** A range reaches a little beyond the peaks of most photos. Clipping rare, higher ones buys finer steps for all. */
const USUAL_SHARE = 0.9
const HEADROOM = 1.1

const SUMMARIES = ['ReduceMin', 'ReduceMax', 'GlobalAveragePool']

/** `peaks` has one for each photo. */
function reach(peaks: number[]): number {
  return Math.min(Math.max(...peaks), HEADROOM * quantile(peaks, USUAL_SHARE))
}

/** `photos` holds, for each, the results of the summaries. */
function statisticsOf(photos: Float32Array[][]): Statistics {
  return {
    low: -reach(photos.map(([[low]]) => -low)),
    high: reach(photos.map(([, [high]]) => high)),
    means: Array.from(photos[0][2], (_, channel) => mean(photos.map(([, , means]) => means[channel]))),
  }
}

/** The graph reduces each tensor itself, so that only a few numbers leave the runtime. */
export async function calibrate({graph, samples, threads}: Subject, tensors: string[]): Promise<Calibration> {
  const summaries = tensors.flatMap((name) => SUMMARIES.map((kind) => nodeProto(kind, [name], [`${name}/${kind}`])))
  const outputs = summaries.map(({output}) => output[0])
  const model = changedModel(graph.model, {nodes: [...graph.nodes, ...summaries], outputs})
  const records = tensors.map((): Float32Array[][] => [])
  await withProbe(model, threads, async (run) => {
    for await (const sample of samples(PHOTOS, 'Calibrating')) {
      const results = (await run(sample)).map(({data}) => data)
      for (const photos of records) photos.push(results.splice(0, SUMMARIES.length))
    }
  })
  const calibration = new Map(tensors.map((name, index) => [name, statisticsOf(records[index])]))
  for (const [name, {means}] of calibration) {
    if (means.every(Number.isFinite)) continue
    throw new InputError(`the model computes values that are not finite, in ${name}\n  Train or export it again.`)
  }
  return calibration
}
