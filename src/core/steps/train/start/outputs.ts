// Which outputs besides boxes a run learns. One that nothing teaches would drift as the rest of the network changes,
// so where the labels lack an output of the starting model, that model's own guesses stand in.
import type {Box, Manifest} from '../../../base/documents/manifest.js'
import type {FruitOutputs} from '../../../base/documents/model.js'
import {OUTLINE_CORNERS} from '../../../nn/model/fruit-outputs.js'
import type {Sighting} from './survey.js'

export function trainingBoxes({images}: Manifest): Box[] {
  return images.flatMap(({split, boxes = []}) => (split === 'train' ? boxes.filter(({ignore}) => !ignore) : []))
}

/** Those that some box has, in the forms of the starting model's. Undefined if there are none. */
export function outputsOf(boxes: Box[], inherited: FruitOutputs = {}): FruitOutputs | undefined {
  const names = new Set(boxes.flatMap(({points = {}}) => Object.keys(points)))
  const points = [...new Set([...(inherited.points ?? []).filter((name) => names.has(name)), ...names])]
  const outputs = {
    ...(boxes.some(({outline}) => outline?.length) && {outline: inherited.outline ?? OUTLINE_CORNERS}),
    ...(points.length > 0 && {points}),
    ...(boxes.some(({visible}) => visible !== undefined) && {visible: true}),
    ...(boxes.some(({ripeness}) => ripeness !== undefined) && {ripeness: true}),
  }
  return Object.keys(outputs).length > 0 ? outputs : undefined
}

/** The outputs and the points of `outputs` that `others` lacks, as a message names them. */
export function lackedBy(others: FruitOutputs | undefined, outputs: FruitOutputs | undefined): string[] {
  const namesOf = ({points = [], ...rest}: FruitOutputs = {}) => [
    ...Object.entries(rest).flatMap(([name, has]) => (has ? name : [])),
    ...points.map((name) => `the point ${name}`),
  ]
  return namesOf(outputs).filter((name) => !namesOf(others).includes(name))
}

/** The surveyed photos, with the model's guesses on their boxes for all that no label has. */
export function withGuesses(manifest: Manifest, sightings: Sighting[]): Manifest {
  const labelled = outputsOf(trainingBoxes(manifest)) ?? {}
  const guesses = new Map(sightings.map(({label, found}) => [label, found]))
  const filled = (box: Box): Box => {
    const guess = guesses.get(box)
    if (!guess) return box
    const points = Object.entries(guess.points ?? {}).filter(([name]) => !labelled.points?.includes(name))
    return {
      ...box,
      outline: (labelled.outline ? box : guess).outline,
      points: {...Object.fromEntries(points), ...box.points},
      visible: (labelled.visible ? box : guess).visible,
      ripeness: (labelled.ripeness ? box : guess).ripeness,
    }
  }
  const surveyed = [...new Set(sightings.map(({image}) => image))]
  return {...manifest, images: surveyed.map((image) => ({...image, boxes: image.boxes?.map(filled)}))}
}
