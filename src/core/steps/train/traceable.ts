import {InputError} from '../../base/errors.js'
import {trace} from '../../nn/compile/trace.js'
import {worksAtAnySize} from '../../nn/model/inference.js'
import {gradientComputation} from './gradient.js'
import type {Settings} from './settings.js'

const SMALLEST = {images: 1, canvas: 64, boxes: 1}

/** A new block may use an operation that has no kernel, or whose gradient has none. That must show before a run is begun. */
export function assertTraceable(settings: Pick<Settings, 'network' | 'recipe'>): void {
  // The tests trace every architecture as it stands.
  if (!settings.network.block && !settings.network.attention) return
  try {
    if (!worksAtAnySize(settings.network)) {
      throw new Error(
        "a block computes with a map's height or width, so its export would work at one size only\n  See docs/operations.md.",
      )
    }
    trace(gradientComputation(settings, {...SMALLEST, classes: settings.network.classes.length}))
  } catch (error) {
    throw new InputError(`${settings.network.arch} cannot be trained: ${(error as Error).message}`)
  }
}
