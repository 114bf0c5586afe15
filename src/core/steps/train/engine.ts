// What runs training steps, on whichever device.

import type {Reporter} from '../../base/reporter.js'
import type {Device, DeviceOptions} from '../../base/system/devices.js'
import {openOnDevice} from '../../runtime/device/choose.js'
import {graphRuntime} from '../../runtime/device/graph-runtime.js'
import {devicesWithHardware} from '../../runtime/device/probe.js'
import {directRuntime, useTensorflow} from '../../runtime/device/tensorflow.js'
import {startCpuEngine} from './cpu-engine.js'
import {startDeviceEngine} from './device-engine.js'
import {blankMicroBatch, type MicroBatchShape} from './loader/micro-batch.js'
import type {Settings} from './settings.js'
import type {Steps, Vectors} from './steps.js'

export interface Engine extends Steps {
  device: Device
}

export interface EngineOptions extends DeviceOptions {
  threads: number
  reporter?: Reporter
}

const STANDSTILL = {rate: 0, biasRate: 0, momentum: 0, emaDecay: 1, statisticRate: 0}

async function stepsOn(device: Device, settings: Settings, shape: MicroBatchShape, threads: number): Promise<Steps> {
  if (device === 'cpu') return startCpuEngine(settings, shape, threads)
  if (device === 'tensorflow') useTensorflow(threads)
  return startDeviceEngine(
    settings,
    shape,
    device === 'tensorflow' ? directRuntime() : await graphRuntime(device, threads),
  )
}

/** An engine that starts from `vectors`. */
export async function startEngine(
  {settings, vectors}: {settings: Settings; vectors: Vectors},
  shape: MicroBatchShape,
  options: EngineOptions,
): Promise<Engine> {
  const engine = await openOnDevice<Engine>(
    {
      rivals: devicesWithHardware(),
      open: async (device) => ({...(await stepsOn(device, settings, shape, options.threads)), device}),
      async attempt(trial) {
        await trial.load(vectors)
        await trial.step(
          Array.from({length: settings.batch / shape.images}, () => blankMicroBatch(shape)),
          STANDSTILL,
          1,
        )
      },
    },
    options,
  )
  await engine.load(vectors)
  return engine
}
