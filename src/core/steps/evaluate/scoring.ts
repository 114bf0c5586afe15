// What a model and a file of predictions both come down to, before anything is measured.

import type {PathOrJson} from '../../base/documents/document.js'
import type {Evaluation} from '../../base/documents/evaluation.js'
import type {Box, ImageEntry, Manifest, Split} from '../../base/documents/manifest.js'
import type {ModelFacts} from '../../base/documents/model.js'
import type {Confidence} from '../../base/documents/thresholds.js'
import {InputError} from '../../base/errors.js'
import type {DetectOptions} from '../../vision/detector/detector.js'
import {type ScoredPhoto, scoredPhoto} from '../../vision/metrics/photo.js'
import {classSpellings, folded} from '../dataset/naming.js'

export interface ScoringOptions
  extends Pick<DetectOptions, 'size' | 'nmsIou' | 'nmsPerClass' | 'tile' | 'device' | 'threads' | 'reporter'> {
  /** The labels. By default, those that the model was trained on. */
  data?: PathOrJson
  split?: Split
  /** The threshold for precision, recall and the counts. AP never depends on it. */
  confidence?: Confidence
}

/** A labelled photo, and the entry for it among the predictions, if there is one. */
export interface Pair {
  label: ImageEntry
  predicted?: ImageEntry
}

export interface Scoring {
  model?: Evaluation['model'] & Pick<ModelFacts, 'trainedOn'>
  labels: Manifest
  labelsPath?: string
  split?: Split
  classes: string[]
  predicted?: Manifest['predicted']
  pairs: Pair[]
  /** What a threshold may be fitted on. */
  valPairs: Pair[]
}

/** The classes that have a box to find in these photos. */
export function usedClasses(images: ImageEntry[]): string[] {
  return [...new Set(images.flatMap(({boxes = []}) => boxes.flatMap((box) => (box.ignore ? [] : box.class))))]
}

/** The labels' classes that the detector has too. It is an error if it has none of those that have boxes. */
export function sharedClasses(labels: Manifest, images: ImageEntry[], known: string[], owner: string): string[] {
  const spellings = classSpellings(known)
  const isKnown = (name: string) => spellings.has(folded(name))
  const used = usedClasses(images)
  if (used.length === 0 || used.some(isKnown)) return labels.classes.filter(isKnown)
  const list = (names: string[]) => names.map((name) => JSON.stringify(name)).join(', ')
  throw new InputError(
    [
      `the labels have boxes of ${list(used)}, which ${owner} lacks`,
      `Classes of the labels: ${list(labels.classes)}`,
      `Classes of ${owner}: ${list(known)}`,
      'Make the labels match with strawberry dataset --rename old=new.',
    ].join('\n  '),
  )
}

function faultOf({label, predicted}: Pair): string | undefined {
  if (!label.boxes) return label.error ?? 'the labels have no list of boxes for it'
  if (!predicted) return 'it is not among the predictions'
  if (!predicted.boxes || predicted.error) return predicted.error ?? 'the predictions have no list of boxes for it'
  const [labelled, seen] = [label, predicted].map(({width, height}) => `${width}×${height}`)
  return labelled === seen ? undefined : `it is labelled at ${labelled}, but its predictions are for ${seen}`
}

/** A photo that cannot be scored is missing. To take it as a photo without fruit would blame the model. */
export function scorePairs(pairs: Pair[], classes: string[]) {
  const spellings = classSpellings(classes)
  const respelt = (box: Box) =>
    classes.includes(box.class) ? box : {...box, class: spellings.get(folded(box.class)) ?? box.class}
  const photos: ScoredPhoto[] = []
  const missing: Evaluation['missing'] = []
  for (const pair of pairs) {
    if (pair.label.labelled?.length === 0) continue
    const error = faultOf(pair)
    if (error) missing.push({path: pair.label.path, error})
    else photos.push(scoredPhoto(pair.label, pair.predicted?.boxes?.map(respelt) ?? [], classes))
  }
  return {photos, missing}
}
