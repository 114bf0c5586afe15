import {execFile} from 'node:child_process'
import type {Diagnosis} from '../../base/documents/doctor.js'
import {DEVICES, type Device, HOW_TO_GET} from '../../base/system/devices.js'
import {defaultThreads} from '../../base/system/threads.js'
import {describeHardware} from './hardware.js'
import {devicesWithHardware, probe} from './probe.js'

function ffmpegVersion(): Promise<string | null> {
  return new Promise((resolve) => {
    execFile('ffmpeg', ['-version'], (_, output) => resolve(/version (\S+)/.exec(output)?.[1] ?? null))
  })
}

async function examineDevice(name: Device): Promise<Diagnosis['devices'][number]> {
  const {fault, isOnCpu} = await probe(name)
  const gpu = devicesWithHardware().includes(name) && !isOnCpu
  return {name, works: !fault, gpu, ...(fault && {fault}), ...((fault || isOnCpu) && {remedy: HOW_TO_GET[name]})}
}

/** Tries every device on this machine. */
export async function examineMachine(): Promise<Diagnosis> {
  const [hardware, devices, ffmpeg] = await Promise.all([
    describeHardware(defaultThreads()),
    Promise.all(DEVICES.map(examineDevice)),
    ffmpegVersion(),
  ])
  return {format: 'strawberry.doctor', version: 1, hardware, devices, ffmpeg}
}
