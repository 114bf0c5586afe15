// Passes a number through the device that is named. If that fails, it says why and exits with 1.

import {messageOf} from '../../base/errors.js'
import type {Device} from '../../base/system/devices.js'
import {Tensor} from '../onnx/binding.js'
import {createSession} from '../onnx/session.js'
import {copyingModel} from './copy.js'
import {NO_GPU} from './probe.js'

async function passThrough(device: Device, vector: Float32Array): Promise<number> {
  if (device === 'tensorflow') {
    const {hasFoundGpu, useTensorflow} = await import('./tensorflow.js')
    const [value] = useTensorflow(1).mul(vector, 1).dataSync()
    if (!hasFoundGpu()) process.stdout.write(NO_GPU)
    return value
  }
  const session = await createSession(copyingModel(), 1, {
    executionProviders: [device],
    graphOptimizationLevel: 'disabled',
  })
  const {to} = await session.run({from: new Tensor(vector)}).finally(() => session.release())
  return Number(to.data[0])
}

try {
  if ((await passThrough(process.argv[2] as Device, Float32Array.of(3))) !== 3) throw new Error('it computes wrongly')
} catch (error) {
  const [reason] = messageOf(error).split('\n')
  // ONNX Runtime begins with a place in its own source.
  process.stdout.write(reason.replace(/^.*(was false\.|_Cuda:) /, ''))
  process.exitCode = 1
}
