// Writing a manifest's photos and boxes as another tool's dataset.
import {mkdir, writeFile} from 'node:fs/promises'
import {dirname, join, resolve} from 'node:path'
import pMap from 'p-map'
import {createManifest, type ImageEntry, type Manifest, photoPath} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {area, clip, rounded} from '../../../base/geometry/box.js'
import {type Reporter, silent} from '../../../base/reporter.js'
import {defaultThreads} from '../../../base/system/threads.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import {cocoWriter} from '../formats/coco.js'
import {cvatWriter} from '../formats/cvat.js'
import type {Writer} from '../formats/format.js'
import {labelStudioWriter} from '../formats/label-studio.js'
import {vocWriter} from '../formats/voc.js'
import {yoloWriter} from '../formats/yolo.js'
import type {ExportFormat} from './formats.js'
import {uniqueStems} from './names.js'
import {exportPhoto} from './photo.js'
import {assertWritable, fillFolder} from './staging.js'

export const WRITERS: Record<ExportFormat, Writer> = {
  yolo: yoloWriter,
  coco: cocoWriter,
  voc: vocWriter,
  cvat: cvatWriter,
  'label-studio': labelStudioWriter,
}

export interface ExportOptions {
  /** The folder: by default, one with the format's name. */
  out?: string
  /** Write over other files, and accept the loss of `labelled` and `ignore`. */
  force?: boolean
  threads?: number
  reporter?: Reporter
}

function lossesOf({classes, images}: Manifest, format: ExportFormat): string[] {
  const partial = images.filter(({labelled}) => labelled && classes.some((name) => !labelled.includes(name))).length
  const ignored = WRITERS[format].keepsIgnore
    ? 0
    : images.flatMap(({boxes = []}) => boxes.filter((box) => box.ignore)).length
  return [
    partial > 0 &&
      `${format} cannot store \`labelled\`: on ${counted(partial, 'photo')}, classes that nobody labelled become background`,
    ignored > 0 &&
      `${format} cannot store \`ignore\`: it leaves out ${counted(ignored, 'crowd or difficult box', 'crowd or difficult boxes')}`,
  ].filter((loss) => loss !== false)
}

/** What the format holds of a photo. Other tools refuse a box that is empty or leaves the photo. */
function exportable(image: ImageEntry, path: string, {keepsIgnore}: Writer): ImageEntry {
  const {width, height, split, boxes = []} = image
  const kept = boxes
    .map((box) => ({...box, xyxy: rounded(clip(box.xyxy, image))}))
    .filter((box) => area(box.xyxy) > 0 && (keepsIgnore || !box.ignore))
  return {path, width, height, ...(split && {split}), boxes: kept}
}

function photosToExport({images}: Manifest, reporter: Reporter): ImageEntry[] {
  if (images.some(({frame}) => frame !== undefined))
    throw new InputError('frames of a video cannot be exported\n  Save them as photos first, and detect in those.')
  const failed = images.filter(({boxes}) => !boxes).map(({path}) => path)
  if (failed.length === images.length) throw new InputError('no photo has labels or predictions to export')
  if (failed.length > 0)
    reporter.warn(`Left out, as they have no result, ${counted(failed.length, 'photo')}: ${someOf(failed)}.`)
  const empty = images.flatMap((image) => image.boxes?.filter(({xyxy}) => area(rounded(clip(xyxy, image))) === 0) ?? [])
  if (empty.length > 0)
    reporter.warn(`Left out ${counted(empty.length, 'box', 'boxes')} with no area inside the photo.`)
  return images.filter(({boxes}) => boxes)
}

/** Returns the manifest of the copy. Scores are stored only where a format has a place for pre-labels. */
export async function exportDataset(
  source: Manifest,
  format: ExportFormat,
  options: ExportOptions = {},
): Promise<Manifest> {
  const {out = format, force = false, threads = defaultThreads(), reporter = silent} = options
  const [root, writer, losses] = [resolve(out), WRITERS[format], lossesOf(source, format)]
  if (losses.length > 0 && !force) throw new InputError(`${losses.join('\n')}\n  Pass --force to export all the same.`)
  const photos = photosToExport(source, reporter)
  await assertWritable(
    root,
    photos.map((image) => photoPath(source, image)),
    force,
  )
  for (const loss of losses) reporter.warn(`${loss}.`)
  if (format === 'yolo' && !photos.some(({split}) => split === 'val'))
    reporter.warn('There is no val split, so data.yaml validates on the training photos. `strawberry split` makes one.')

  const {classes, predicted} = source
  const copy = createManifest({root, classes, ...(predicted && {predicted}), images: []})
  const stems = uniqueStems(photos.map(({path}) => path))
  await fillFolder(root, async (staging) => {
    const folders = new Set<string>()
    const placeFor = async (path: string) => {
      if (!folders.has(dirname(path))) await mkdir(join(staging, dirname(path)), {recursive: true})
      folders.add(dirname(path))
      return join(staging, path)
    }
    let done = 0
    const copyPhoto = async (image: ImageEntry, index: number) => {
      const stem = `${writer.folderFor(image)}/${stems[index]}`
      const extension = await exportPhoto(photoPath(source, image), await placeFor(stem))
      reporter.progress('Copying photos', ++done, photos.length)
      return exportable(image, stem + extension, writer)
    }
    copy.images = await pMap(photos, copyPhoto, {concurrency: threads})
    await pMap(writer.files(copy), async ([path, text]) => writeFile(await placeFor(path), text), {concurrency: 16})
  })
  reporter.note(`Wrote ${counted(photos.length, 'photo')} as ${format} to ${shown(root)}.`)
  return copy
}
