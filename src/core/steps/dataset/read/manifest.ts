// A manifest as a source. People and scripts write them too, so they are checked like any other format.

import {resolve} from 'node:path'
import pMap from 'p-map'
import {asDocument, type Json} from '../../../base/documents/document.js'
import {type ImageEntry, manifestDocument, photoPath} from '../../../base/documents/manifest.js'
import type {Reporter} from '../../../base/reporter.js'
import type {Fault} from '../annotations.js'
import {classSpellings, folded} from '../naming.js'
import {headerOrFault} from './assemble.js'
import {MAX_BOXES} from './boxes.js'
import {OPEN_FILES} from './label-file.js'
import type {Reading} from './source.js'
import {quoted} from './values.js'

function boxFaults({boxes = [], width, height}: ImageEntry, classes: Map<string, string>): string[] {
  if (boxes.length > MAX_BOXES && boxes[0].score === undefined)
    return [`it has more than the limit of ${MAX_BOXES} boxes`]
  return boxes.flatMap((box, index) => {
    const [left, top, right, bottom] = box.xyxy
    const name = classes.get(box.class) ?? classes.get(folded(box.class))
    if (name === undefined) return `boxes[${index}]: the class ${quoted(box.class)} is not among the manifest's classes`
    box.class = name
    if (right < left || bottom < top) return `boxes[${index}]: xyxy is not left, top, right and bottom`
    const isOutside = left > width || top > height || right < 0 || bottom < 0
    return isOutside && box.score === undefined ? `boxes[${index}]: the box lies outside the photo` : []
  })
}

async function photoFaults(path: string, {width, height, error, frame}: ImageEntry): Promise<string[]> {
  if (error !== undefined || frame !== undefined) return []
  const header = await headerOrFault(path)
  if ('message' in header) return [`the photo ${header.message}`]
  if (header.width === width && header.height === height) return []
  return [`the labels are for a photo of ${width}×${height}, but it is ${header.width}×${header.height}`]
}

/** `checkPhotos` opens each photo, which a step in a pipe has no need to do again. */
export async function readManifest(json: Json, checkPhotos: boolean, reporter: Reporter): Promise<Reading> {
  const manifest = asDocument(manifestDocument, json)
  const spellings = classSpellings(manifest.classes)
  const classes = [...spellings.values()]
  const known = new Map([...spellings, ...classes.map((name): [string, string] => [name, name])])
  let done = 0
  const faultsOf = async (image: ImageEntry, index: number): Promise<Fault[]> => {
    // A shard may come from a machine that has the photos elsewhere.
    const ofPhoto = checkPhotos && !manifest.shard ? await photoFaults(photoPath(manifest, image), image) : []
    reporter.progress('Checking photos', ++done, manifest.images.length)
    image.labelled &&= image.labelled.map((name) => known.get(folded(name)) ?? name)
    const messages = [...ofPhoto, ...boxFaults(image, known)]
    return messages.map((message) => ({
      file: resolve(json.name),
      message: `images[${index}] (${image.path}): ${message}`,
    }))
  }
  const faults = await pMap(manifest.images, faultsOf, {concurrency: OPEN_FILES})
  const isValid = (_: ImageEntry, index: number) => faults[index].length === 0
  const images = manifest.images.filter(isValid)
  // A shard's positions are those of all its photos.
  if (images.length < manifest.images.length) manifest.shard = undefined
  return {
    manifest: {...manifest, classes, images},
    faults: faults.flat(),
    invalid: manifest.images
      .filter((image, index) => !isValid(image, index))
      .map((image) => photoPath(manifest, image)),
    findings: [],
  }
}
