// A manifest as a source. People and scripts write them too, so they are checked like any other format.

import {resolve} from 'node:path'
import pMap from 'p-map'
import {asDocument, type Json} from '../../../base/documents/document.js'
import {type Box, type ImageEntry, manifestDocument, photoPath} from '../../../base/documents/manifest.js'
import {InputError, messageOf} from '../../../base/errors.js'
import {area, clip} from '../../../base/geometry/box.js'
import type {Reporter} from '../../../base/reporter.js'
import type {Fault} from '../annotations.js'
import {classSpellings, folded} from '../naming.js'
import {headerOrFault} from './assemble.js'
import {assertInside, MAX_BOXES, type Repair, repairFindings, withoutRepeats} from './boxes.js'
import {respellings} from './classes.js'
import {OPEN_FILES} from './label-file.js'
import {misspeltKeys} from './misspelt.js'
import type {Reading} from './source.js'
import {fieldsOf, listOf, quoted} from './values.js'

/** A label follows the rules of every format. A prediction is taken as the model gave it. False if it is empty. */
function checkBox(box: Box, image: ImageEntry, spell: (name: string) => string | undefined): boolean {
  const [left, top, right, bottom] = box.xyxy
  const name = spell(box.class)
  if (name === undefined) throw new InputError(`the class ${quoted(box.class)} is not among the manifest's classes`)
  box.class = name
  if (right < left || bottom < top) throw new InputError('xyxy is not left, top, right and bottom')
  if (box.outline?.some((ring) => ring.length % 2 === 1)) throw new InputError('the outline has an x without a y')
  if (box.score !== undefined) return true
  if (area(box.xyxy) === 0) return false
  assertInside(box.xyxy, image, image)
  box.xyxy = clip(box.xyxy, image)
  return true
}

/** Puts right in the entry what can be. */
function boxFaults(image: ImageEntry, spell: (name: string) => string | undefined, repairs: Set<Repair>): string[] {
  if (!image.boxes) return []
  const arePredictions = image.boxes[0]?.score !== undefined
  if (image.boxes.length > MAX_BOXES && !arePredictions) return [`it has more than the limit of ${MAX_BOXES} boxes`]
  const faults: string[] = []
  const kept: Box[] = []
  for (const [index, box] of image.boxes.entries()) {
    try {
      if (checkBox(box, image, spell)) kept.push(box)
      else repairs.add('empty')
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      faults.push(`boxes[${index}]: ${messageOf(error)}`)
    }
  }
  image.boxes = arePredictions ? kept : withoutRepeats(kept, repairs)
  return faults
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
  const spelt = new Map(manifest.classes.map((name) => [name, spellings.get(folded(name)) ?? name]))
  const spell = (name: string) => {
    const spelling = spelt.get(name) ?? spellings.get(folded(name))
    if (spelling !== undefined) spelt.set(name, spelling)
    return spelling
  }
  const written = listOf(fieldsOf(json.value).images, 'images')
  const repaired = manifest.images.map((image) => ({photo: photoPath(manifest, image), repairs: new Set<Repair>()}))
  let done = 0
  const faultsOf = async (image: ImageEntry, index: number): Promise<Fault[]> => {
    // A shard may come from a machine that has the photos elsewhere.
    const ofPhoto = checkPhotos && !manifest.shard ? await photoFaults(repaired[index].photo, image) : []
    reporter.progress('Checking photos', ++done, manifest.images.length)
    image.labelled &&= image.labelled.map((name) => spell(name) ?? name)
    const messages = [...ofPhoto, ...misspeltKeys(written[index]), ...boxFaults(image, spell, repaired[index].repairs)]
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
    findings: [...repairFindings(repaired), ...respellings([...spelt])],
  }
}
