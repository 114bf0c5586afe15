// Finds the labelled photo that each photo of the predictions stands for.
import {win32} from 'node:path'
import {type ImageEntry, type Manifest, photoPath, type Split} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {grouped} from '../../base/grouped.js'

/** Predictions may have been made on Windows, or on macOS, which spells accents its own way. */
export function fileName(path: string): string {
  return win32.basename(path).normalize()
}

/** The one photo that a name stands for, if any. Where several share it, the split may settle which. */
export function onlyNamesake(name: string, namesakes: ImageEntry[] = [], split?: Split): ImageEntry | undefined {
  const left = namesakes.length > 1 && split ? namesakes.filter((image) => image.split === split) : namesakes
  if (left.length < 2) return left[0]
  const advice = split ? 'Detect on the labelled photos where they lie.' : 'Say which with --split.'
  throw new InputError(`the predictions for ${name} could be for ${left[0].path} or for ${left[1].path}\n  ${advice}`)
}

/** From each labelled photo to its predictions, in the predictions' order: by path, else by unique file name. */
export function joinPhotos(labels: Manifest, predictions: Manifest, split?: Split): Map<ImageEntry, ImageEntry> {
  const pathKey = (manifest: Manifest, image: ImageEntry) => `${photoPath(manifest, image).normalize()}\0${image.frame}`
  const nameKey = (image: ImageEntry) => `${fileName(image.path)}\0${image.frame}`
  const byPath = grouped(labels.images, (image) => pathKey(labels, image))
  const byName = grouped(labels.images, nameKey)
  const exact = predictions.images.map((image) => byPath.get(pathKey(predictions, image))?.[0])
  const taken = new Set(exact)

  const joined = new Map<ImageEntry, ImageEntry>()
  predictions.images.forEach((image, index) => {
    const label = exact[index] ?? onlyNamesake(image.path, byName.get(nameKey(image)), image.split ?? split)
    if (!label || (!exact[index] && taken.has(label))) return
    const rival = joined.get(label)
    if (rival) {
      throw new InputError(
        `the predictions for ${rival.path} and for ${image.path} both fit ${label.path}\n  Keep one of them.`,
      )
    }
    joined.set(label, image)
  })
  return joined
}
