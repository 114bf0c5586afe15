// The three measurements of a detector: its network, its stages one after another, and its rate with all overlapped.

import type {BenchmarkResult} from '../../base/documents/benchmark.js'
import {InputError} from '../../base/errors.js'
import {quantile} from '../../base/statistics.js'
import type {Detector} from '../../vision/detector/detector.js'
import {detectStream} from '../../vision/detector/stream.js'

const WARM_UP_RUNS = 3
const FEWEST_RUNS = 10

/** The photos to time. One that cannot be read is dropped, which takes it out of `files`. */
export interface TimedPhotos {
  files: string[]
  drop(file: string, error: string): void
}

/** Goes round the items until the time is up. */
function* roundsOf<T>(items: T[], seconds: number, fewest = FEWEST_RUNS): Generator<T> {
  const end = performance.now() + 1000 * seconds
  for (let run = 0; run < fewest || performance.now() < end; run++) yield items[run % items.length]
}

async function timed<T>(times: number[], work: () => T | Promise<T>): Promise<T> {
  const start = performance.now()
  const result = await work()
  times.push(performance.now() - start)
  return result
}

/** Four figures are more than any machine repeats. */
export function significant(value: number): number {
  return Number(value.toPrecision(4))
}

export async function timeNetwork(detector: Detector, seconds: number): Promise<BenchmarkResult['latencyMs']> {
  const {size} = detector.settings
  const square = await detector.prepare({
    data: new Uint8Array(3 * size * size).map((_, at) => at),
    width: size,
    height: size,
  })
  for (const input of roundsOf([square], seconds / 5, WARM_UP_RUNS)) await detector.infer(input)
  const times: number[] = []
  for (const input of roundsOf([square], seconds)) await timed(times, () => detector.infer(input))
  return {p50: significant(quantile(times, 0.5)), p95: significant(quantile(times, 0.95))}
}

export async function timeStages(
  detector: Detector,
  photos: TimedPhotos,
  seconds: number,
): Promise<BenchmarkResult['stagesMs']> {
  const [decode, network, boxes]: number[][] = [[], [], []]
  while (network.length === 0)
    for (const photo of roundsOf(photos.files, seconds)) {
      const prepared = await timed(decode, () => detector.prepare(photo)).catch((error) => {
        if (!(error instanceof InputError)) throw error
        photos.drop(photo, error.message)
      })
      if (!prepared) continue
      const output = await timed(network, () => detector.infer(prepared))
      await timed(boxes, () => detector.boxes(output, prepared))
    }
  const median = (times: number[]) => significant(quantile(times, 0.5))
  return {decode: median(decode), network: median(network), boxes: median(boxes)}
}

/** Photos a second, by the same path as `detect`. */
export async function measureFps(
  detector: Detector,
  photos: TimedPhotos,
  seconds: number,
  threads: number,
): Promise<number> {
  function* shotsOf(rounds: Iterable<string>) {
    for (const photo of rounds) yield {photo}
  }
  const rateOver = async (rounds: Iterable<string>) => {
    const start = performance.now()
    let done = 0
    for await (const {shot, error} of detectStream(detector, shotsOf(rounds), {threads})) {
      if (error) photos.drop(shot.photo, error)
      else done++
    }
    return (1000 * done) / (performance.now() - start)
  }
  await rateOver(roundsOf(photos.files, seconds / 5, WARM_UP_RUNS))
  return significant(await rateOver(roundsOf(photos.files, seconds)))
}
