// Several sources as one manifest.

import {type Box, type ImageEntry, isLabelledFor, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {commonFolder} from '../../base/files/paths.js'
import {iou} from '../../base/geometry/box.js'
import {counted, shown, someOf} from '../../base/wording.js'
import {identicalFiles} from './identical.js'
import {matchBoxes} from './overlap.js'
import {mapImagePaths, rootedManifest} from './root.js'
import {withLabelled} from './select.js'

/** For each copy of an earlier source's photo, the path of that photo. Copies within one source stay apart. */
function firstPaths(sources: ImageEntry[][]): Map<string, string> {
  const sourceOf = new Map<string, number>()
  for (const [source, images] of sources.entries())
    for (const {path, error, frame} of images)
      if (!sourceOf.has(path) && error === undefined && frame === undefined) sourceOf.set(path, source)
  const files = [...sourceOf].map(([path, source]) => ({path, source}))
  const sets = identicalFiles(files, (set) => set.some(({source}) => source !== set[0].source))
  return new Map(
    sets.flatMap(([first, ...rest]) =>
      rest.filter(({source}) => source !== first.source).map(({path}): [string, string] => [path, first.path]),
    ),
  )
}

/** Boxes of two classes are on one fruit only if they are nearly the same, as fruit does overlap. */
const SAME_BOX_IOU = 0.8

/** Whether the photo's own labels give this box's fruit another class, and could have given it this one. */
function isContested(box: Box, image: ImageEntry): boolean {
  const isRival = (other: Box) => other.class !== box.class && iou(box.xyxy, other.xyxy) > SAME_BOX_IOU
  return isLabelledFor(image, box.class) && image.boxes?.some(isRival) === true
}

/** Where both have a box on one fruit, the first source's is kept, as is its split. */
function joined(first: ImageEntry, second: ImageEntry, classes: string[]): {image: ImageEntry; disagree?: boolean} {
  if (!first.boxes || !second.boxes) return {image: first.boxes ? first : second}
  const {boxes: matched, extra} = matchBoxes(first.boxes, second.boxes)
  const added = extra.filter((box) => !isContested(box, first))
  const boxes = [...matched, ...added]
  const labelled = classes.filter((name) => isLabelledFor(first, name) || isLabelledFor(second, name))
  return {image: withLabelled({...second, ...first, boxes}, labelled, classes), disagree: added.length < extra.length}
}

/** The sources have the same class list. A photo is one photo in one split, however many of them hold it. */
export function mergeSources(sources: Manifest[]): {manifest: Manifest; findings: string[]} {
  if (sources.length === 1) return {manifest: sources[0], findings: []}
  const [{classes}] = sources
  const lists = sources.map((source) =>
    source.images.map((image) => mapImagePaths(image, (path) => photoPath(source, {path}))),
  )
  const firsts = firstPaths(lists)
  const images = new Map<string, ImageEntry>()
  const moved: string[] = []
  const contested: string[] = []
  for (const copy of lists.flat()) {
    const image = mapImagePaths(copy, (path) => firsts.get(path) ?? path)
    const key = `${image.frame} ${image.path}`
    const first = images.get(key)
    if (first?.split && image.split && first.split !== image.split) moved.push(shown(image.path))
    const both = first && joined(first, image, classes)
    if (both?.disagree) contested.push(shown(image.path))
    images.set(key, both?.image ?? image)
  }
  const shared = lists.flat().length - images.size
  const findings = [
    shared > 0 && `Merged the labels of ${counted(shared, 'photo')} that an earlier source has too.`,
    moved.length > 0 &&
      `The sources disagree on the split of ${counted(moved.length, 'photo')}, and the first decides: ${someOf(moved)}.`,
    contested.length > 0 &&
      `The sources disagree on a fruit's class in ${counted(contested.length, 'photo')}, and the first decides: ${someOf(contested)}.`,
  ].filter((finding) => finding !== false)
  // Beside reviewed photos, those of other sources would pass for guesses that nobody has confirmed.
  const all = [...images.values()]
  const kept = all.every(({reviewed}) => reviewed) ? all : all.map(({reviewed: _, ...image}) => image)
  const manifest = rootedManifest(commonFolder(sources.map(({root}) => root)), classes, kept)
  // The highest cut-off is the one that holds for all.
  const [predicted] = sources.flatMap((source) => source.predicted ?? []).sort((a, b) => b.confidence - a.confidence)
  return {manifest: {...manifest, ...(predicted && {predicted})}, findings}
}
