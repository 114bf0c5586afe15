// Writing a manifest's photos and boxes as another tool's dataset.
import {mkdir, writeFile} from 'node:fs/promises'
import {dirname, join, resolve} from 'node:path'
import pMap from 'p-map'
import {allBoxes, createManifest, type ImageEntry, type Manifest, photoPath} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {type Reporter, silent} from '../../../base/reporter.js'
import {defaultThreads} from '../../../base/system/threads.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import {cocoWriter} from '../formats/coco.js'
import {cvatWriter} from '../formats/cvat-writer.js'
import type {Writer} from '../formats/format.js'
import {labelStudioWriter} from '../formats/label-studio.js'
import {vocWriter} from '../formats/voc.js'
import {yoloWriter} from '../formats/yolo.js'
import {PRELABELS_FILE, prelabelsText} from '../prelabels.js'
import type {ExportFormat} from './formats.js'
import {exportable, graveLosses, lesserLosses, withinPhoto} from './losses.js'
import {exportNames} from './names.js'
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

function photosToExport({images}: Manifest, reporter: Reporter): ImageEntry[] {
  if (images.some(({frame}) => frame !== undefined))
    throw new InputError('frames of a video cannot be exported\n  Save them as photos first, and detect in those.')
  const failed = images.filter(({boxes}) => !boxes).map(({path}) => path)
  if (failed.length === images.length) throw new InputError('no photo has labels or predictions to export')
  if (failed.length > 0)
    reporter.warn(`Left out, as they have no result, ${counted(failed.length, 'photo')}: ${someOf(failed)}.`)
  const photos = images.filter(({boxes}) => boxes).map(withinPhoto)
  const pointCount = (list: ImageEntry[]) => allBoxes(list).flatMap(({points = {}}) => Object.keys(points)).length
  const [empty, outside] = [allBoxes(images).length - allBoxes(photos).length, pointCount(images) - pointCount(photos)]
  if (empty > 0) reporter.warn(`Left out ${counted(empty, 'box', 'boxes')} with no area inside the photo.`)
  if (outside > 0) reporter.warn(`Left out ${counted(outside, 'point')} outside the photo.`)
  return photos
}

/** Returns the manifest of the copy. Scores are stored only where a format has a place for pre-labels. */
export async function exportDataset(
  source: Manifest,
  format: ExportFormat,
  options: ExportOptions = {},
): Promise<Manifest> {
  const {out = format, force = false, threads = defaultThreads(), reporter = silent} = options
  const [root, writer] = [resolve(out), WRITERS[format]]
  const fields = writer.fields(source.images)
  const losses = graveLosses(source, format, fields)
  if (losses.length > 0 && !force) throw new InputError(`${losses.join('\n')}\n  Pass --force to export all the same.`)
  const photos = photosToExport(source, reporter)
  await assertWritable(
    root,
    photos.map((image) => photoPath(source, image)),
    force,
  )
  for (const loss of [...losses, ...lesserLosses(photos, format, fields)]) reporter.warn(`${loss}.`)
  if (format === 'yolo' && !photos.some(({split}) => split === 'val'))
    reporter.warn('There is no val split, so data.yaml validates on the training photos. `strawberry split` makes one.')

  const {classes, predicted} = source
  const copy = createManifest({root, classes, ...(predicted && {predicted}), images: []})
  const stems = exportNames(
    photos.map(({path}) => path),
    writer.keepsFolders,
  )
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
      return exportable(image, stem + extension, fields)
    }
    copy.images = await pMap(photos, copyPhoto, {concurrency: threads})
    await pMap(writer.files(copy), async ([path, text]) => writeFile(await placeFor(path), text), {concurrency: 16})
    const guessed = copy.images.filter(({boxes}, index) => photos[index].prelabelled || boxes?.[0]?.score !== undefined)
    if (guessed.length > 0) await writeFile(join(staging, PRELABELS_FILE), prelabelsText(guessed))
  })
  reporter.note(`Wrote ${counted(photos.length, 'photo')} as ${format} to ${shown(root)}.`)
  return copy
}
