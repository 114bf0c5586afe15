// Any source, as photos to label.
import type {PathOrJson} from '../../base/documents/document.js'
import {createManifest, type ImageEntry, type Manifest} from '../../base/documents/manifest.js'
import {DEFAULT_THRESHOLD} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {counted, someOf} from '../../base/wording.js'
import {isPredicted, loadSource, sourceName} from '../dataset/load.js'
import type {Prediction} from './guesses.js'

export interface LabelSource {
  /** A photo that nobody has labelled has no `boxes`. */
  manifest: Manifest
  /** The source's own boxes, by path, if they are predictions. They are guesses, and not labels. */
  predictions: Map<string, Prediction>
}

export async function openSource(
  input: PathOrJson,
  {threads, reporter = silent}: {threads?: number; reporter?: Reporter},
): Promise<LabelSource> {
  const source = await loadSource(input, {unlabelled: 'keep', keepUnreadable: true, threads, reporter})
  const isPhoto = ({error, frame}: ImageEntry) => error === undefined && frame === undefined
  const others = [...new Set(source.images.filter((image) => !isPhoto(image)).map(({path}) => path))]
  if (others.length > 0)
    reporter.warn(`left out ${counted(others.length, 'file')} that cannot be shown as a photo: ${someOf(others)}.`)
  const photos = source.images.filter(isPhoto)
  if (photos.length === 0) throw new InputError(`${sourceName(input)} holds no photos to label`)

  const {root, classes, predicted} = source
  const thresholds = {threshold: DEFAULT_THRESHOLD, ...predicted}
  const guessed = new Set(isPredicted(source) ? photos.filter(({reviewed}) => !reviewed) : [])
  const isBare = (image: ImageEntry) =>
    guessed.has(image) || !image.boxes || (image.labelled?.length === 0 && image.boxes.length === 0)
  const images = photos.map((image) =>
    isBare(image) ? {...image, labelled: [], boxes: undefined, tiles: undefined} : image,
  )
  return {
    manifest: createManifest({root, classes, images}),
    predictions: new Map(
      [...guessed].map(({path, width, height, boxes = []}) => [path, {width, height, boxes, classes, thresholds}]),
    ),
  }
}
