import {relative} from 'node:path'
import type {Benchmark} from '../core/base/documents/benchmark.js'
import {isWithin} from '../core/base/files/paths.js'
import {table} from './table.js'

export function summariseBenchmark({hardware: {cpu, vnni, threads}, photos, results}: Benchmark): string {
  const rows = results.map(({model, precision, device = 'cpu', size, latencyMs, networkFps, stagesMs, fps}) => [
    isWithin('.', model) ? relative('.', model) : model,
    `${precision} on ${device}`,
    String(size),
    ...[latencyMs.p50, latencyMs.p95, networkFps].map((value) => value.toFixed(1)),
    [stagesMs.decode, stagesMs.network, stagesMs.boxes].map((value) => value.toFixed(1)).join(' + '),
    fps?.toFixed(1) ?? '-',
  ])
  const header = ['model', '', 'px', 'p50 ms', 'p95 ms', 'network fps', 'decode + network + boxes ms', 'fps']
  const instructions = vnni === undefined ? '' : `, ${vnni ? 'with' : 'without'} VNNI`
  return `${table([header, ...rows])}\n\nCPU: ${cpu}${instructions}. Threads: ${threads}. Read: ${photos}.`
}
