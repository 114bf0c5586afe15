// Which outputs besides boxes a run learns.
import type {FruitOutputs} from '../../base/documents/model.js'
import {OUTLINE_CORNERS} from '../../nn/model/fruit-outputs.js'
import type {TrainingPhoto} from './loader/photos.js'

/** Those that some training box has, and those of the model that training starts from. Undefined if there are none. */
export function outputsFor(photos: TrainingPhoto[], inherited: FruitOutputs = {}): FruitOutputs | undefined {
  const labels = photos.flatMap(({labels}) => labels.filter(({ignore}) => !ignore))
  const names = new Set([...(inherited.points ?? []), ...labels.flatMap(({points = {}}) => Object.keys(points))])
  const outputs = {
    outline: inherited.outline ?? (labels.some(({outline}) => outline?.length) ? OUTLINE_CORNERS : undefined),
    points: names.size > 0 ? [...names] : undefined,
    visible: inherited.visible || labels.some(({visible}) => visible !== undefined) || undefined,
    ripeness: inherited.ripeness || labels.some(({ripeness}) => ripeness !== undefined) || undefined,
  }
  return Object.values(outputs).some(Boolean) ? outputs : undefined
}
