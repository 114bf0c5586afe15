// How a network's functions get their weights: by name, from whoever runs them.
import type {Tensor} from '#tfjs'
import type {Shape} from '../compile/graph.js'

/** The optimiser treats each role in its own way. Statistics are measured, not learnt. */
export const ROLES = ['kernel', 'gain', 'bias', 'statistic'] as const
export type Role = (typeof ROLES)[number]

export interface WeightSpec {
  name: string
  shape: Shape
  role: Role
  /** Values to start from, repeated to fill the weight. Without them it starts at random. */
  initial?: number[]
  /** What each output of a head means, so that it can be carried over to a model with other classes. */
  outputs?: string[]
}

/** `training` normalises by the batch, `unfused` by stored statistics, and `fused` folds norms and branches into kernels. */
export type Mode = 'training' | 'unfused' | 'fused'

export interface WeightStore {
  mode: Mode
  get(spec: WeightSpec): Tensor
  /** Takes this batch's value of a statistic. */
  observe?(name: string, value: Tensor): void
}

export class Scope {
  constructor(
    private readonly store: WeightStore,
    private readonly prefix = '',
  ) {}

  get mode(): Mode {
    return this.store.mode
  }

  at(...names: (string | number)[]): Scope {
    return new Scope(this.store, `${this.prefix}${names.join('.')}.`)
  }

  weight<T extends Tensor>(name: string, spec: Omit<WeightSpec, 'name'>): T {
    return this.store.get({name: this.prefix + name, ...spec}) as T
  }

  observe(name: string, value: Tensor): void {
    this.store.observe?.(this.prefix + name, value)
  }
}
