import {readFile} from 'node:fs/promises'
import {cpus} from 'node:os'
import type {Hardware} from '../../base/documents/benchmark.js'
import {env} from '../onnx/binding.js'

/** Only Linux lists a CPU's instructions. */
async function hasVnni(): Promise<boolean | undefined> {
  if (process.platform !== 'linux' || process.arch !== 'x64') return undefined
  return /\bavx(512)?_vnni\b/.test(await readFile('/proc/cpuinfo', 'utf8'))
}

export async function describeHardware(threads: number): Promise<Hardware> {
  return {
    cpu: cpus()[0]?.model.trim() ?? 'unknown',
    threads,
    vnni: await hasVnni(),
    platform: `${process.platform}-${process.arch}`,
    node: process.versions.node,
    onnxruntime: env.versions.node ?? env.versions.common,
  }
}
