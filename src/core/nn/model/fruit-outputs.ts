// What a network can give for each fruit besides its box and class. The head, the loss and the loader all read this table.
import type {Box} from '../../base/documents/manifest.js'
import type {FruitOutputs} from '../../base/documents/model.js'
import {offsetOf, radiiOf} from '../../base/geometry/relative.js'

export type FruitOutputName = keyof FruitOutputs
export type Fruit = Pick<Box, 'xyxy' | FruitOutputName>

export interface FruitOutput {
  name: FruitOutputName
  /** What each channel means, so that it can be carried over to a model with other outputs. */
  channels: string[]
  /** A length, relative to the box, is learnt by its absolute error. A share is a sigmoid, learnt by cross-entropy. */
  kind: 'length' | 'share'
  /** The channels' bias before training. */
  initial: number
  /** Of its loss term, beside 7.5 for the box. */
  gain: number
  /** The truth for each channel, as far as the label knows it. */
  targets(fruit: Fruit): (number | undefined)[]
}

/** A polygon of this many corners has 99% of its ellipse's area. */
export const OUTLINE_CORNERS = 24

function outline(corners: number): FruitOutput {
  const angles = Array.from({length: corners}, (_, corner) => (2 * Math.PI * corner) / corners)
  // Where a crop has cut the box, the outline must end at the box's side too.
  const toSides = angles.map((angle) => 1 / Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))))
  return {
    name: 'outline',
    channels: angles.map((_, corner) => `radius ${corner}/${corners}`),
    kind: 'length',
    initial: 1,
    gain: 5,
    targets: ({outline, xyxy}) =>
      outline?.length ? radiiOf(outline, xyxy, corners).map((radius, at) => Math.min(radius, toSides[at])) : [],
  }
}

function points(names: string[]): FruitOutput {
  return {
    name: 'points',
    channels: names.flatMap((name) => [`x of ${name}`, `y of ${name}`]),
    kind: 'length',
    initial: 0,
    gain: 3,
    targets: ({points = {}, xyxy}) =>
      names.flatMap((name) => (Object.hasOwn(points, name) ? offsetOf(points[name], xyxy) : [undefined, undefined])),
  }
}

function share(name: 'visible' | 'ripeness', initial: number, gain: number): FruitOutput {
  return {name, channels: [name], kind: 'share', initial, gain, targets: (fruit) => [fruit[name]]}
}

/** In the order of their channels. */
export function listFruitOutputs(outputs: FruitOutputs = {}): FruitOutput[] {
  return [
    outputs.outline && outline(outputs.outline),
    outputs.points && points(outputs.points),
    outputs.visible && share('visible', 1, 2),
    outputs.ripeness && share('ripeness', 0, 4),
  ].flatMap((output) => output || [])
}

export function fruitChannels(outputs?: FruitOutputs): string[] {
  return listFruitOutputs(outputs).flatMap(({channels}) => channels)
}
