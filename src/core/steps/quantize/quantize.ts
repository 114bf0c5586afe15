// Makes a detector's INT8 form, and delivers it only if it is nearly as accurate.
import type {ModelProto} from 'onnx-buf'
import type {PathOrJson} from '../../base/documents/document.js'
import {DEFAULT_MAX_DROP, describeModel, type ModelDocument} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import {indexGraph} from '../../runtime/onnx/graph.js'
import {writeOnnx} from '../../runtime/onnx/metadata.js'
import {createDetector} from '../../vision/detector/detector.js'
import {networkFrom} from '../../vision/detector/open-network.js'
import {openModel} from '../../weights/export/open-model.js'
import {destinationFor} from '../../weights/runs/destination.js'
import {openLabels} from '../evaluate/labels.js'
import {ap50ByClass, validateNetwork} from '../evaluate/network.js'
import {integerCandidates} from './candidates.js'
import {measureDrifts} from './drift.js'
import {findLayers} from './layers.js'
import {choosePhotos, samplesOf} from './samples.js'

export interface QuantizeOptions {
  /** Labelled photos. By default, those that the model was trained on. */
  data?: PathOrJson
  /** The most mAP50 on val that may be lost, as a fraction of 1. */
  maxDrop?: number
  /** The file to write. By default it lies beside the model. */
  out?: string
  force?: boolean
  threads?: number
  reporter?: Reporter
}

export async function quantizeModel(input: PathOrJson, options: QuantizeOptions = {}): Promise<ModelDocument> {
  const {maxDrop = DEFAULT_MAX_DROP, threads = defaultThreads(), reporter = silent} = options
  const source = await openModel(input)
  const {path, facts} = source
  if (facts.precision === 'int8') throw new InputError(`${path} is quantised already\n  Give its FP32 form.`)
  const graph = indexGraph(source.model)
  const layers = findLayers(graph)
  if (layers.length === 0) throw new InputError(`${path} has no FP32 convolutions that would gain from INT8`)
  const out = await destinationFor(path, 'int8', options)
  const {labels} = await openLabels(facts, {data: options.data, threads, reporter}, false)
  const photos = choosePhotos(labels, facts.classes, reporter)

  const measure = async (model: ModelProto) => {
    const network = await networkFrom(model, facts, {path, threads, device: 'cpu'})
    const validation = validateNetwork(network, photos.validation, {threads, reporter})
    return {...(await validation.finally(() => network.release())), network}
  }
  const before = await measure(source.model)
  if (before.map50 <= maxDrop) {
    reporter.warn(`mAP50 is only ${before.map50.toFixed(3)} in FP32, too low to show what INT8 loses.`)
  }

  let least = {drop: Infinity, fault: ''}
  const {network} = before
  const samples = samplesOf(photos.calibration, createDetector(network), reporter)
  const subject = {graph, network, samples, threads}
  for await (const {model, spared} of integerCandidates(subject, layers)) {
    const {map50, threshold, classes} = await measure(model)
    const kept = spared.length > 0 ? `, with ${spared.length} of ${layers.length} layers kept in FP32` : ''
    reporter.note(`mAP50 on val: ${before.map50.toFixed(3)} in FP32, ${map50.toFixed(3)} in INT8${kept}.`)
    const drop = before.map50 - map50
    // A wider --max-drop widens the limits of the other outputs in step.
    const slack = Math.max(1, maxDrop / DEFAULT_MAX_DROP)
    const drifts = drop > maxDrop ? [] : await measureDrifts(subject, model)
    const drifted = drifts.find(({change, limit}) => change > slack * limit)
    if (drifts.length > 0)
      reporter.note(
        `Mean change in INT8: ${drifts.map(({name, change}) => `${name} ${change.toFixed(3)}`).join(', ')}.`,
      )
    if (drifted || drop > maxDrop) {
      const fault = drifted
        ? `changes its ${drifted.name} by ${drifted.change.toFixed(3)} in INT8, more than the ${+(slack * drifted.limit).toFixed(3)} allowed`
        : `loses ${drop.toFixed(4)} of mAP50 in INT8 at best, more than the ${maxDrop} allowed`
      if (drifted || drop < least.drop) least = {drop, fault}
      continue
    }
    // INT8 hardly moves the scores, and a model's own thresholds may rest on more than these photos.
    const fitted = facts.valMap50 === undefined && {threshold}
    const scores = {valMap50: map50, valMap50Fp32: before.map50, valAp50: ap50ByClass(classes)}
    const {start, ...own} = facts
    const quantized = {...own, precision: 'int8' as const, ...fitted, ...scores}
    await writeOnnx(model, quantized, out)
    return describeModel(out, quantized)
  }
  throw new InputError(`${path} ${least.fault}\n  Keep the FP32 model, or accept the loss with --max-drop.`)
}
