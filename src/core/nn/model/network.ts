// A whole network, from its spec.
import {fill, type Tensor4D} from '#tfjs'
import {UsageError} from '../../base/errors.js'
import {trace} from '../compile/trace.js'
import {ARCHITECTURES} from './architectures/registry.js'
import type {Head, Maps} from './heads/head.js'
import {Scope, type WeightSpec, type WeightStore} from './scope.js'
import type {ArchName, NetworkSpec, Parts} from './spec.js'
import {WeightLayout} from './weight-layout.js'

export function networkSpec(arch: ArchName, classes: string[], width = ARCHITECTURES[arch].width): NetworkSpec {
  return {arch, width, classes, anchors: ARCHITECTURES[arch].anchors}
}

/** Notes only the parts that differ from the architecture's own, so that one network has one spec. Earlier choices win. */
export function withParts(spec: NetworkSpec, ...choices: (Parts | undefined)[]): NetworkSpec {
  const own = ARCHITECTURES[spec.arch].parts
  const changed = <Name extends keyof Parts>(name: Name) => {
    const part = choices.find((choice) => choice?.[name] !== undefined)?.[name]
    if (part && !own) {
      const family = Object.entries(ARCHITECTURES).flatMap(([arch, {parts}]) => (parts ? arch : []))
      throw new UsageError(
        `--${name} does not apply to ${spec.arch}\n  Choose an --arch of the YOLOv5 family: ${family.join(', ')}.`,
      )
    }
    return own && part !== own[name] ? part : undefined
  }
  return {...spec, block: changed('block'), attention: changed('attention'), asff: changed('asff')}
}

export function headOf(spec: NetworkSpec): Head {
  return ARCHITECTURES[spec.arch].head(spec)
}

/** From NHWC images, with values from 0 to 1, to each level's features and the head's raw maps. */
export function forward(
  spec: NetworkSpec,
  store: WeightStore,
  images: Tensor4D,
): {features: Tensor4D[]; outputs: Maps} {
  const scope = new Scope(store)
  const features = ARCHITECTURES[spec.arch].body(scope, images, spec)
  return {features, outputs: headOf(spec).maps(scope.at('head'), features)}
}

/** Finds a network's weights by tracing it, and noting each one that it asks for. */
function traceLayout(spec: NetworkSpec): WeightLayout {
  const weights = new Map<string, WeightSpec>()
  const get = (weight: WeightSpec) => {
    weights.set(weight.name, weight)
    return fill([...weight.shape], 0)
  }
  trace({
    inputs: {images: {shape: [1, 64, 64, 3]}},
    compute({images}) {
      forward(spec, {mode: 'unfused', get}, images as Tensor4D)
      return {}
    },
  })
  return new WeightLayout([...weights.values()])
}

const layouts = new Map<string, WeightLayout>()

/** Each spec is traced once. */
export function layoutOf(spec: NetworkSpec): WeightLayout {
  const key = JSON.stringify(spec)
  const layout = layouts.get(key) ?? traceLayout(spec)
  layouts.set(key, layout)
  return layout
}
