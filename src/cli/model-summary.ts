import type {ModelDocument} from '../core/base/documents/model.js'
import {showThresholds} from '../core/base/documents/thresholds.js'

const count = (value?: number) => value?.toLocaleString('en')
const change = (before: number | undefined, after: number) =>
  `${after.toFixed(3)}${before === undefined ? '' : ` (was ${before.toFixed(3)})`}`

export function modelSummary(model: ModelDocument): string {
  const lines = {
    Model: model.path,
    Network: [model.arch, model.width && `width ${model.width}`, model.variant].filter(Boolean).join(', '),
    Classes: model.classes.join(', '),
    Input: `${model.size} px, ${model.precision.toUpperCase()}`,
    Parameters: model.parameters && `${count(model.parameters)} in training, ${count(model.fusedParameters)} fused`,
    Layers: model.layers && `${model.layers} with weights, fused`,
    GFLOPs: model.gflops && `${model.gflops} at 640×640`,
    Threshold: model.path && showThresholds(model, model.classes),
    Outputs: Object.entries(model.outputs ?? {})
      .flatMap(([name, value]) => (Array.isArray(value) ? `${name} (${value.join(', ')})` : value ? name : []))
      .join(', '),
    'Val mAP50': model.valMap50 !== undefined && change(model.start?.valMap50, model.valMap50),
    'Val AP50': Object.entries(model.valAp50 ?? {})
      .map(([name, ap50]) => `${name} ${change(model.start?.valAp50[name], ap50)}`)
      .join(', '),
    Data: model.data,
  }
  return Object.entries(lines)
    .flatMap(([name, value]) => (value ? `${name.padEnd(12)}${value}` : []))
    .join('\n')
}
