// The three measurements of a detector: its network, its stages one after another, and its rate with all overlapped.

import type {BenchmarkResult} from '../../base/documents/benchmark.js'
import {InputError} from '../../base/errors.js'
import {quantile} from '../../base/statistics.js'
import type {Detector} from '../../vision/detector/detector.js'
import {detectStream} from '../../vision/detector/stream.js'

const WARM_UP_RUNS = 3
const FEWEST_RUNS = 10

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
  photos: string[],
  seconds: number,
): Promise<BenchmarkResult['stagesMs']> {
  const [decode, network, boxes]: number[][] = [[], [], []]
  for (const photo of roundsOf(photos, seconds)) {
    const prepared = await timed(decode, () => detector.prepare(photo))
    const output = await timed(network, () => detector.infer(prepared))
    await timed(boxes, () => detector.boxes(output, prepared))
  }
  const median = (times: number[]) => significant(quantile(times, 0.5))
  return {decode: median(decode), network: median(network), boxes: median(boxes)}
}

/** Photos a second, by the same path as `detect`. */
export async function measureFps(
  detector: Detector,
  photos: string[],
  seconds: number,
  threads: number,
): Promise<number> {
  const shots = photos.map((photo) => ({photo}))
  const rateOver = async (rounds: Iterable<{photo: string}>) => {
    const start = performance.now()
    let done = 0
    for await (const {error} of detectStream(detector, rounds, {threads})) {
      if (error) throw new InputError(error)
      done++
    }
    return (1000 * done) / (performance.now() - start)
  }
  await rateOver(roundsOf(shots, seconds / 5, WARM_UP_RUNS))
  return significant(await rateOver(roundsOf(shots, seconds)))
}
