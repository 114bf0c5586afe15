// What a person can do to the labels.

import {folded} from '../../base/documents/classes.js'
import {type Box, type ImageEntry, isLabelledFor} from '../../base/documents/manifest.js'
import {InputError, UsageError} from '../../base/errors.js'
import {clip} from '../../base/geometry/box.js'
import {counted} from '../../base/wording.js'
import {MAX_BOXES} from '../dataset/read/boxes.js'
import {mergeBoxes} from './merge.js'
import type {PhotoView, Request} from './protocol.js'
import type {Labels} from './store.js'

export function entryOf({photos}: Labels, path: string): ImageEntry {
  const image = photos.get(path)
  if (!image) throw new UsageError(`${path} is not one of the source's photos`)
  return image
}

/** A draft is labelled for no class, so that no other step takes the model's guesses in it for labels. */
export function stateOf({reviewed, boxes, labelled}: ImageEntry): PhotoView['state'] {
  if (reviewed) return 'reviewed'
  if (!boxes) return 'new'
  return labelled?.length === 0 ? 'draft' : 'labelled'
}

/** Returns the class's spelling. Nobody looked for a new class in the photos so far, so they are not labelled for it. */
export function addClass({manifest}: Labels, name: string): string {
  const known = manifest.classes.find((each) => folded(each) === folded(name))
  if (known !== undefined) return known
  for (const image of manifest.images) image.labelled ??= manifest.classes
  manifest.classes = [...manifest.classes, name]
  return name
}

export function removeClass({manifest}: Labels, name: string): void {
  const users = manifest.images.filter(({boxes}) => boxes?.some((box) => box.class === name))
  if (users.length > 0)
    throw new InputError(`${name} still has boxes in ${counted(users.length, 'photo')}, such as ${users[0].path}.`)
  if (manifest.classes.length === 1) throw new InputError('Add another class first.')
  const others = (names: string[]) => names.filter((each) => each !== name)
  manifest.classes = others(manifest.classes)
  for (const image of manifest.images) {
    image.labelled &&= others(image.labelled)
    if (image.labelled?.length === manifest.classes.length) image.labelled = undefined
  }
}

/** `inSource` is the photo as the source has it, which says what it is labelled for if its confirmation is undone. */
export function applyEdit(labels: Labels, {path, before, boxes, reviewed}: Request<'edit'>, inSource?: ImageEntry) {
  const image = entryOf(labels, path)
  const checked = ({score, ...box}: Box): Box => {
    const [left, top, right, bottom] = box.xyxy
    if (right < left || bottom < top || left > image.width || top > image.height || right < 0 || bottom < 0)
      throw new UsageError(`${box.xyxy.join(', ')} is not a box in ${path}`)
    // Another tab may have removed the class.
    return {...box, class: addClass(labels, box.class), xyxy: clip(box.xyxy, image)}
  }
  image.boxes = mergeBoxes(image.boxes ?? before, before, boxes).map(checked)
  if (image.boxes.length > MAX_BOXES) throw new UsageError(`a photo can have at most ${MAX_BOXES} boxes`)
  if (reviewed !== undefined) {
    image.reviewed = reviewed
    image.labelled = reviewed ? undefined : inSource?.labelled
  }
  if (image.labelled?.length) {
    const drawn = new Set(image.boxes.map((box) => box.class))
    image.labelled = labels.manifest.classes.filter((name) => drawn.has(name) || isLabelledFor(image, name))
  }
}

/** Takes the source's own labels as right. */
export function confirmLabels({photos}: Labels): void {
  for (const image of photos.values()) if (stateOf(image) === 'labelled') image.reviewed = true
}
