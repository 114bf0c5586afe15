import {DEFAULT_THRESHOLD, type ModelFacts} from '../../base/documents/model.js'
import {measureNetwork} from './inference.js'
import {DEFAULT_SIZE, type NetworkSpec} from './spec.js'

/** How a network differs from its plain architecture, other than in width. */
export function networkChanges({depth = 1, block, attention, asff}: NetworkSpec): string[] {
  const changes = [
    depth > 1 && `depth=${depth}`,
    block && `block=${block}`,
    attention && `attention=${attention}`,
    asff && 'asff',
  ]
  return changes.flatMap((change) => change || [])
}

/** What is known of a network before it is trained. */
export function untrainedFacts(spec: NetworkSpec, size = DEFAULT_SIZE): ModelFacts {
  const {arch, width, classes, outputs} = spec
  const variant = networkChanges(spec).join(' ') || undefined
  return {
    arch,
    width,
    variant,
    classes,
    outputs,
    size,
    precision: 'fp32',
    ...measureNetwork(spec),
    threshold: DEFAULT_THRESHOLD,
  }
}
