// Opens a network or an engine on the device that was asked for, or on the one that proves fastest.
import {InputError, messageOf} from '../../base/errors.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {type Device, type DeviceOptions, HOW_TO_GET} from '../../base/system/devices.js'
import {type Probe, probe} from './probe.js'

export interface Work<Opened> {
  /** The devices that `auto` tries against the CPU. */
  rivals: Device[]
  open(device: Device): Promise<Opened>
  /** One piece of the work, to time. */
  attempt(opened: Opened): Promise<unknown>
}

type Options = DeviceOptions & {reporter?: Reporter; tryOut?: (device: Device) => Promise<Probe>}

/** A GPU must win clearly, so that noise does not decide between equals. */
const HANDICAP = 1.2
const TIMED_RUNS = 5
const TIMED_MS = 1000

/** The first attempt compiles shaders, and does not count. */
async function bestTime(attempt: () => Promise<unknown>): Promise<number> {
  await attempt()
  const times: number[] = []
  const end = performance.now() + TIMED_MS
  do {
    const start = performance.now()
    await attempt()
    times.push(performance.now() - start)
  } while (times.length < TIMED_RUNS && performance.now() < end)
  return Math.min(...times)
}

export async function assertWorks(device: DeviceOptions['device']): Promise<void> {
  if (!device || device === 'auto' || device === 'cpu') return
  const {fault} = await probe(device)
  if (fault) throw new InputError(`the device ${device} does not work here: ${fault}\n  ${HOW_TO_GET[device]}`)
}

export async function openOnDevice<Opened extends {release(): Promise<void>}>(
  {rivals, open, attempt}: Work<Opened>,
  {device, reporter = silent, tryOut = probe}: Options,
): Promise<Opened> {
  if (device && device !== 'auto') {
    await assertWorks(device)
    if (device !== 'cpu' && (await probe(device)).isOnCpu)
      reporter.warn(`${device} has found no GPU, and runs on the CPU\n  ${HOW_TO_GET[device]}`)
    return open(device)
  }
  const working: Device[] = []
  for (const rival of rivals) {
    const {fault, isOnCpu} = await tryOut(rival)
    if (!fault && !isOnCpu) working.push(rival)
  }
  const onCpu = await open('cpu')
  if (working.length === 0) {
    if (device || rivals.length > 0) reporter.note('Running on cpu.')
    return onCpu
  }

  let best = {device: 'cpu', opened: onCpu, time: await bestTime(() => attempt(onCpu))}
  const times = [`cpu ${best.time.toFixed(1)} ms`]
  for (const rival of working) {
    let spare: Opened | undefined
    try {
      const opened = await open(rival)
      spare = opened
      const time = await bestTime(() => attempt(opened))
      times.push(`${rival} ${time.toFixed(1)} ms`)
      if (time * HANDICAP < best.time) [spare, best] = [best.opened, {device: rival, opened, time}]
    } catch (error) {
      reporter.warn(`${rival} is passed over: ${messageOf(error).split('\n')[0]}`)
    }
    await spare?.release()
  }
  reporter.note(`Running on ${best.device} (${times.join(', ')}).`)
  return best.opened
}
