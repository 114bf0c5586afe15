// Opens a model's network on a device.
import type {ModelProto} from 'onnx-buf'
import type {ModelFacts} from '../../base/documents/model.js'
import {messageOf, UsageError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import type {DeviceOptions, Provider} from '../../base/system/devices.js'
import {defaultThreads} from '../../base/system/threads.js'
import {encodeModel} from '../../nn/compile/proto.js'
import {openOnDevice} from '../../runtime/device/choose.js'
import {devicesWithHardware} from '../../runtime/device/probe.js'
import {type InferenceSession, Tensor} from '../../runtime/onnx/binding.js'
import {type ForeignLayout, foreignLayout} from '../../runtime/onnx/foreign.js'
import {metadataOf} from '../../runtime/onnx/metadata.js'
import {withOnlyOutputs} from '../../runtime/onnx/prune.js'
import {createSession} from '../../runtime/onnx/session.js'
import {fixedSizeOf, outputsOf} from '../../runtime/onnx/signature.js'
import {isOnnxPath} from '../../weights/runs/locate-model.js'
import {ModelError} from './model-error.js'
import type {FruitField, Network, Output} from './network.js'
import {withPixelInput} from './pixel-input.js'

export interface NetworkOptions extends DeviceOptions {
  path?: string
  /** What it should give besides boxes. The layers that compute anything else are cut from the graph. */
  fields?: FruitField[]
  /** How many photos it will get, if that is known. A few are done before a GPU has started. */
  photoCount?: number
  /** The long side of the photos that it will get. */
  size?: number
  /** Puts every core on one photo, for a caller that waits for each answer. Otherwise decoding keeps its share. */
  lowLatency?: boolean
  threads?: number
  reporter?: Reporter
}

/** Roughly, what decoding a photo costs, and how much more an operation costs in FP32, both in INT8 GFLOPs. */
const DECODING_COST = 1
const FP32_COST = 2

/** A light network spread over every core would only wait for those that are decoding the next photos. */
function shareOfThreads({gflops, precision}: ModelFacts, size: number, threads: number): number {
  if (!gflops) return threads
  const cost = gflops * (size / 640) ** 2 * (precision === 'int8' ? 1 : FP32_COST)
  return Math.ceil((threads * cost) / (cost + DECODING_COST))
}

function fieldsOf({outputs}: ModelFacts, foreign: ForeignLayout | undefined, {fields = []}: NetworkOptions) {
  const offered: Partial<Record<FruitField, unknown>> = foreign
    ? {outline: foreign.masks, points: foreign.keypoints}
    : {...outputs}
  return fields.filter((field) => offered[field])
}

async function graphNetwork(
  whole: ModelProto,
  facts: ModelFacts,
  device: Provider,
  options: NetworkOptions,
): Promise<Network> {
  const {path, size = facts.size, lowLatency = false, threads = defaultThreads()} = options
  const refuse = (error: unknown): never => {
    throw new ModelError(path, `cannot be run: ${messageOf(error).split('\n')[0]}`)
  }
  // ONNX Runtime's idle threads spin, which starts each layer sooner but takes the cores from the decoder.
  const session = lowLatency ? {force_spinning_stop: '1'} : {intra_op: {allow_spinning: '0'}}
  const share = lowLatency ? threads : shareOfThreads(facts, size, threads)
  const open = (graph: ModelProto) =>
    createSession(encodeModel(graph), share, {executionProviders: [device], extra: {session}}).catch(refuse)
  const foreign = foreignLayout(whole, facts)
  const fields = fieldsOf(facts, foreign, options)
  const [{name: boxes}] = outputsOf(whole)
  // Another tool's keypoints come with its boxes.
  const further = fields.flatMap((field) => (foreign && !foreign.masks ? [] : {field, name: foreign?.masks ?? field}))
  const model = withOnlyOutputs(whole, [boxes, ...further.map(({name}) => name)])
  const infer = async (session: InferenceSession, input: Tensor): Promise<Output> => {
    const results = await session.run({[session.inputNames[0]]: input}).catch(refuse)
    const floats = (name: string) => {
      const {data, dims} = results[name] ?? {}
      return data instanceof Float32Array ? {data, dims} : refuse(`it has no FP32 output "${name}"`)
    }
    return {...floats(boxes), named: Object.fromEntries(further.map(({field, name}) => [field, floats(name)]))}
  }
  const forPixels = await open(withPixelInput(model))
  let forPlanes: Promise<InferenceSession> | undefined
  return {
    facts,
    path,
    device,
    fixedSize: fixedSizeOf(model),
    stride: Number(metadataOf(model).stride) === 64 ? 64 : undefined,
    foreign,
    fields,
    async run(input, {width, height}) {
      forPlanes ??= open(model)
      return infer(await forPlanes, new Tensor(input, [1, 3, height, width]))
    },
    runPixels: ({data, width, height}) => infer(forPixels, new Tensor('uint8', data, [1, height, width, 3])),
    async release() {
      await forPixels.release()
      await (await forPlanes)?.release()
    },
  }
}

async function tensorflowNetwork(facts: ModelFacts, options: NetworkOptions): Promise<Network> {
  const {path, threads = defaultThreads()} = options
  if (!path || isOnnxPath(path)) {
    throw new UsageError(
      'the device tensorflow runs checkpoints, not ONNX files\n  Give a run folder or its best.safetensors, or another device.',
    )
  }
  const [{readTrainable}, {useTensorflow}, {directNetwork}] = await Promise.all([
    import('../../weights/checkpoint/open.js'),
    import('../../runtime/device/tensorflow.js'),
    import('./direct-network.js'),
  ])
  useTensorflow(threads)
  return {...directNetwork(await readTrainable(path)), path, fields: fieldsOf(facts, undefined, options)}
}

/** Some seconds of a CPU's time, in GFLOPs, and what a photo is taken to cost where a model does not say. */
const WORTH_A_GPU = 1000
const USUAL_GFLOPS = 10

/** INT8 is made for CPUs: a GPU would turn it back into floats. */
export function isWorthAGpu({gflops, precision}: ModelFacts, size: number, photoCount = Infinity): boolean {
  return precision !== 'int8' && photoCount * (gflops || USUAL_GFLOPS) * (size / 640) ** 2 >= WORTH_A_GPU
}

export function networkFrom(model: ModelProto, facts: ModelFacts, options: NetworkOptions = {}): Promise<Network> {
  const {size = facts.size, photoCount} = options
  const gpus = isWorthAGpu(facts, size, photoCount) ? devicesWithHardware() : []
  return openOnDevice<Network>(
    {
      rivals: gpus.filter((device) => device !== 'tensorflow'),
      open: (device) =>
        device === 'tensorflow' ? tensorflowNetwork(facts, options) : graphNetwork(model, facts, device, options),
      async attempt({runPixels, fixedSize, stride = 32}) {
        const side = Math.ceil(size / stride) * stride
        const {width, height} = fixedSize ?? {width: side, height: side}
        await runPixels?.({data: new Uint8Array(3 * width * height), width, height})
      },
    },
    options,
  )
}
