// What the starting model makes of the training photos. Names cannot say whether `fraise` is its `ripe`, or whether
// `ripe` is a tomato, so it is shown the photos and its boxes are matched with the labels.
import {folded} from '../../../base/documents/classes.js'
import {type Box, type ImageEntry, type Manifest, onlySplit} from '../../../base/documents/manifest.js'
import type {ModelFacts} from '../../../base/documents/model.js'
import {iou} from '../../../base/geometry/box.js'
import {seededRandom} from '../../../base/random.js'
import {loadDetector} from '../../../vision/detector/detector.js'
import {detectManifest} from '../../../vision/detector/stream.js'

const PHOTOS = 100
/** The share of a class's boxes that the model must find to know it. On another crop it finds a quarter at most. */
const KNOWN = 0.4
/** The share of a class's finds that must carry one label for the class to go on under that other name. */
const RENAMED = 0.9
/** The share of a label's finds that may be of other classes before the same name counts for nothing. */
const MISNAMED = 0.75
const FEWEST_FINDS = 5

/** A label, and the box that the starting model put on it, if any. */
export interface Sighting {
  image: ImageEntry
  label: Box
  found?: Box
}

export async function surveyPhotos(
  {path, facts}: {path: string; facts: ModelFacts},
  manifest: Manifest,
  {size, threads}: {size: number; threads?: number},
): Promise<Sighting[]> {
  const withBoxes = onlySplit(manifest, 'train').images.filter(({boxes}) => boxes?.length)
  const images = seededRandom('survey').shuffled(withBoxes).slice(0, PHOTOS)
  const fields = {outlines: Boolean(facts.outputs?.outline), points: Boolean(facts.outputs?.points), ripeness: true}
  // Half the threshold, as a model is less sure of itself on a new farm.
  const detector = await loadDetector(path, {
    ...fields,
    confidence: facts.threshold / 2,
    size,
    threads,
    device: 'cpu',
    tile: false,
  })
  const predictions = await detectManifest(detector, {...manifest, images}, {threads}).finally(detector.release)
  return images.flatMap((image, index) => {
    const predicted = predictions.images[index].boxes
    const labels = (image.boxes ?? []).filter(({ignore}) => predicted && !ignore)
    return labels.map((label) => ({image, label, found: predicted?.find(({xyxy}) => iou(xyxy, label.xyxy) >= 0.5)}))
  })
}

const shareOf = <T>(items: T[], test: (item: T) => unknown) => items.filter(test).length / items.length

/** The labels' classes whose boxes the model finds, as whichever of its own classes. */
export function knownClasses(sightings: Sighting[]): string[] {
  const names = new Set(sightings.map(({label}) => label.class))
  const ofClass = (name: string) => sightings.filter(({label}) => label.class === name)
  return [...names].filter((name) => shareOf(ofClass(name), ({found}) => found) >= KNOWN)
}

/** For each of the model's classes, the class of the labels that goes on with it, if one does. */
export function heirsOf(own: string[], classes: string[], sightings: Sighting[]): Map<string, string> {
  const finds = sightings.filter(({found}) => found)
  const heirOf = (name: string) => {
    const namesake = classes.find((other) => folded(other) === folded(name))
    const onNamesake = finds.filter(({label}) => label.class === namesake)
    const isMisnamed =
      onNamesake.length >= FEWEST_FINDS && shareOf(onNamesake, ({found}) => found?.class !== name) > MISNAMED
    if (namesake && !isMisnamed) return namesake
    const ownFinds = finds.filter(({found}) => found?.class === name)
    if (ownFinds.length < FEWEST_FINDS) return undefined
    return classes.find((other) => shareOf(ownFinds, ({label}) => label.class === other) >= RENAMED)
  }
  return new Map(own.flatMap((name) => [heirOf(name)].flatMap((heir) => (heir ? [[name, heir] as const] : []))))
}
