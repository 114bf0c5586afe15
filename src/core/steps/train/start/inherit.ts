// What a run takes over from the model that it starts from, besides weights: classes, outputs and rendered scenes.
import {folded} from '../../../base/documents/classes.js'
import type {Manifest} from '../../../base/documents/manifest.js'
import type {FruitOutputs} from '../../../base/documents/model.js'
import type {Reporter} from '../../../base/reporter.js'
import {someOf} from '../../../base/wording.js'
import {RENDERED_CLASSES} from '../../../vision/render/labels.js'
import type {Checkpoint} from '../../../weights/checkpoint/checkpoint.js'
import {isBundled} from '../../../weights/runs/bundled.js'
import {lackedBy, outputsOf, trainingBoxes, withGuesses} from './outputs.js'
import {heirsOf, knownClasses, surveyPhotos} from './survey.js'

export type Start = Checkpoint & {path: string}

export interface Inheritance {
  /** The labels, with any class that the run keeps although they lack it. */
  manifest: Manifest
  /** For a class of the starting model, the run's class that goes on with it. */
  heirs: Map<string, string>
  /** Whether the starting model finds every class that has boxes. */
  knowsAll?: boolean
  /** Training photos whose boxes have the starting model's outlines, points and so on. */
  guesses?: Manifest
  outputs?: FruitOutputs
  /** For a class of rendered fruit, the run's class that it teaches. Absent if scenes would teach nothing. */
  renderedAs?: Record<string, string>
}

interface Options {
  /** How many scenes the user asked for. */
  rendered?: number
  size: number
  threads?: number
  reporter: Reporter
}

function renderedClassesOf({path, facts}: Start, asked?: number): [string, string][] {
  if (asked === 0) return []
  if (facts.renderedAs) return Object.entries(facts.renderedAs)
  return asked || isBundled(path) ? RENDERED_CLASSES.map((name) => [name, name]) : []
}

/** The same labels, which now say nothing about these classes. */
function notLabelledFor(manifest: Manifest, names: string[]): Manifest {
  if (names.length === 0) return manifest
  const images = manifest.images.map((image) => ({
    ...image,
    labelled: (image.labelled ?? manifest.classes).filter((name) => !names.includes(name)),
  }))
  return {...manifest, classes: [...new Set([...manifest.classes, ...names])], images}
}

export async function inherit(start: Start, manifest: Manifest, options: Options): Promise<Inheritance> {
  const {size, threads, reporter} = options
  const own = start.spec.classes
  const boxes = trainingBoxes(manifest)
  const labelled = new Set(boxes.map((box) => box.class))
  const rendered = renderedClassesOf(start, options.rendered)
  const needsGuesses = lackedBy(outputsOf(boxes), start.spec.outputs).length > 0

  const surveyed = rendered.length > 0 || needsGuesses ? await surveyPhotos(start, manifest, {size, threads}) : []
  const known = knownClasses(surveyed)
  const sightings = surveyed.filter(({label}) => known.includes(label.class))
  const heirs = heirsOf(own, manifest.classes, sightings)
  for (const [name, heir] of heirs)
    if (folded(name) !== folded(heir)) reporter.note(`The starting model's ${name} goes on as ${heir}.`)

  // Labels in the model's own words that leave a class out are not meant to take it away. Scenes keep it alive.
  const isSameCrop = known.length > 0 || Boolean(options.rendered)
  const usesOwnNames = heirs.size > 0 && [...heirs].every(([name, heir]) => folded(name) === folded(heir))
  const taught = isSameCrop ? rendered.filter(([, name]) => own.includes(name)) : []
  for (const [, name] of usesOwnNames ? taught : []) if (!heirs.has(name) && !labelled.has(name)) heirs.set(name, name)
  const renderedAs = taught.flatMap(([kind, name]) => (heirs.has(name) ? [[kind, heirs.get(name) as string]] : []))
  const kept = [...new Set(renderedAs.map(([, name]) => name))].filter((name) => !labelled.has(name))
  if (kept.length > 0) reporter.note(`No training photo has a box of ${someOf(kept)}, so rendered scenes teach that.`)
  const lost = own.filter((name) => !heirs.has(name))
  if (lost.length > 0 && heirs.size > 0)
    reporter.warn(
      `the labels have no class for ${someOf(lost)}, which the starting model finds and the new one will not`,
    )

  const guesses = needsGuesses && sightings.length > 0 ? withGuesses(manifest, sightings) : undefined
  const outputs = outputsOf([...boxes, ...(guesses ? trainingBoxes(guesses) : [])], start.spec.outputs)
  const dropped = lackedBy(outputs, start.spec.outputs)
  if (surveyed.length > 0 && !isSameCrop) {
    const without = dropped.length > 0 ? `, without ${dropped.join(', ')}` : ''
    reporter.note(`The starting model finds few of the labelled boxes, so they are learnt as a new crop${without}.`)
  }
  return {
    manifest: notLabelledFor(manifest, kept),
    heirs,
    knowsAll: [...labelled].every((name) => known.includes(name)),
    guesses,
    outputs,
    renderedAs: renderedAs.length > 0 ? Object.fromEntries(renderedAs) : undefined,
  }
}
