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

const faults = new Map<Device, Promise<string | undefined>>()

/** Why the device does not work, if it does not. It is tried in another process, as a broken driver can end one. */
export function faultOf(device: Device): Promise<string | undefined> {
  const program = fileURLToPath(new URL('./probe-process.js', import.meta.url))
  const fault =
    faults.get(device) ??
    new Promise((resolve) => {
      execFile(process.execPath, [program, device], {timeout: 1000 * PROBE_SECONDS}, (error, stdout) => {
        resolve(error ? stdout.trim() || `its driver stopped with ${error.signal ?? error.code}` : undefined)
      })
    })
  faults.set(device, fault)
  return fault
}
