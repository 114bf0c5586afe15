// How fast each model is on this machine, alone and from file to boxes.
import {mkdtemp, rm, writeFile} from 'node:fs/promises'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import type {Benchmark, BenchmarkResult} from '../../base/documents/benchmark.js'
import type {PathOrJson} from '../../base/documents/document.js'
import {photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {seededRandom} from '../../base/random.js'
import {silent} from '../../base/reporter.js'
import {defaultThreads} from '../../base/system/threads.js'
import {describeHardware} from '../../runtime/device/hardware.js'
import {createDetector, type DetectOptions, type Detector} from '../../vision/detector/detector.js'
import {networkFrom} from '../../vision/detector/open-network.js'
import {type OpenedModel, openModel} from '../../weights/export/open-model.js'
import {gatherPhotos} from '../detect/gather.js'
import {SAMPLE_SIZE, sampleJpeg} from './sample-photo.js'
import {measureFps, significant, type TimedPhotos, timeNetwork, timeStages} from './timing.js'

export interface BenchmarkOptions extends Pick<DetectOptions, 'size' | 'device' | 'threads' | 'reporter'> {
  /** Also measures the rate from file to boxes. */
  fps?: boolean
  /** Files, folders, globs or sources to read, in place of a drawn JPEG. */
  photos?: PathOrJson[]
  /** How long each measurement lasts. */
  seconds?: number
}

async function benchmarkModel(
  {path, model, facts}: OpenedModel,
  photos: TimedPhotos,
  options: BenchmarkOptions,
): Promise<BenchmarkResult> {
  const {seconds = 2, threads = defaultThreads()} = options
  const using = async <T>(how: DetectOptions, measure: (detector: Detector) => Promise<T>) => {
    const detector = createDetector(await networkFrom(model, facts, {...options, path, ...how}), options)
    return measure(detector).finally(() => detector.release())
  }
  const {device, size, latencyMs, stagesMs} = await using({lowLatency: true}, async (detector) => ({
    device: detector.network.device,
    size: detector.settings.size,
    latencyMs: await timeNetwork(detector, seconds),
    stagesMs: await timeStages(detector, photos, seconds / 2),
  }))
  const fps = options.fps
    ? await using({device}, (detector) => measureFps(detector, photos, seconds, threads))
    : undefined
  const networkFps = significant(1000 / latencyMs.p50)
  return {model: path, arch: facts.arch, precision: facts.precision, device, size, latencyMs, networkFps, fps, stagesMs}
}

/** Runs `use` with the files to read, and with words for them. */
async function withPhotos<T>(
  options: BenchmarkOptions,
  use: (files: string[], about: string) => Promise<T>,
): Promise<T> {
  if (options.photos?.length) {
    const manifest = await gatherPhotos(options.photos, options)
    // Shuffled, as the time may be up after a few, and neighbours are alike.
    const files = seededRandom('benchmark').shuffled(manifest.images.map((image) => photoPath(manifest, image)))
    return use(files, files.length === 1 ? files[0] : `${files.length} photos in ${manifest.root}`)
  }
  const folder = await mkdtemp(join(tmpdir(), 'strawberry-'))
  try {
    const file = join(folder, 'sample.jpg')
    await writeFile(file, await sampleJpeg())
    return await use([file], `a drawn ${SAMPLE_SIZE.width}×${SAMPLE_SIZE.height} JPEG`)
  } finally {
    await rm(folder, {recursive: true})
  }
}

export async function benchmarkModels(inputs: PathOrJson[], options: BenchmarkOptions = {}): Promise<Benchmark> {
  const {threads = defaultThreads(), reporter = silent} = options
  const models: OpenedModel[] = []
  for (const input of inputs) models.push(await openModel(input))
  return withPhotos(options, async (files, photos) => {
    const drop = (file: string, error: string) => {
      if (!files.includes(file)) return
      if (files.length === 1) throw new InputError(error)
      files.splice(files.indexOf(file), 1)
      reporter.warn(`left out of the timing: ${error}`)
    }
    const results: BenchmarkResult[] = []
    reporter.progress('Timing', 0, models.length)
    for (const model of models) {
      results.push(await benchmarkModel(model, {files, drop}, options))
      reporter.progress('Timing', results.length, models.length)
    }
    return {format: 'strawberry.benchmark', version: 1, hardware: await describeHardware(threads), photos, results}
  })
}
