// What this machine has.
import {execFile} from 'node:child_process'
import {existsSync, readdirSync} from 'node:fs'
import {fileURLToPath} from 'node:url'
import type {Device} from '../../base/system/devices.js'

const PROBE_SECONDS = 120

const hasNode = (...names: string[]) => names.some((name) => existsSync(`/dev/${name}`))

/** The devices that could have a real GPU behind them, from a look that takes microseconds. `dxg` is WSL's GPU. */
export function devicesWithHardware(): Device[] {
  if (process.platform !== 'linux') return ['webgpu']
  if (hasNode('nvidiactl', 'dxg')) return ['webgpu', 'cuda', 'tensorflow']
  return hasNode('dri') && readdirSync('/dev/dri').some((name) => name.startsWith('render')) ? ['webgpu'] : []
}

/** What the probe prints for a device that works, but on the CPU. */
export const NO_GPU = 'no GPU'

export interface Probe {
  /** Why the device does not work, if it does not. */
  fault?: string
  /** It works, but has itself found no GPU. */
  isOnCpu?: boolean
}

const probes = new Map<Device, Promise<Probe>>()

/** The device is tried in another process, as a broken driver can end one. */
export function probe(device: Device): Promise<Probe> {
  const program = fileURLToPath(new URL('./probe-process.js', import.meta.url))
  const result =
    probes.get(device) ??
    new Promise((resolve) => {
      execFile(process.execPath, [program, device], {timeout: 1000 * PROBE_SECONDS}, (error, stdout) => {
        if (error) resolve({fault: stdout.trim() || `its driver stopped with ${error.signal ?? error.code}`})
        else resolve({isOnCpu: stdout.includes(NO_GPU)})
      })
    })
  probes.set(device, result)
  return result
}
