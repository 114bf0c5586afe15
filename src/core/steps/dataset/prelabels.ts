// Telling a model's pre-labels from labels after an export, where most formats have no place for a score.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {Box, ImageEntry} from '../../base/documents/manifest.js'
import {readText} from '../../base/files/text.js'
import {shortHash} from '../../base/hash.js'
import type {Entry} from './annotations.js'

/** It outlasts the label files, which the labelling tool's own export replaces. */
export const PRELABELS_FILE = 'pre-labels.hashes'
const HEADING = "# A hash of each photo's pre-labels, so that strawberry can tell which photos were corrected."

const hashOf = (boxes: Box[]) =>
  shortHash(
    boxes
      .map((box) => `${box.class} ${box.xyxy}`)
      .sort()
      .join('\n'),
  )

export function prelabelsText(images: ImageEntry[]): string {
  return [HEADING, ...images.flatMap(({boxes = []}) => (boxes.length > 0 ? hashOf(boxes) : [])), ''].join('\n')
}

export type PrelabelTest = (boxes: Box[], entry: Entry) => boolean

/** By the hashes in one of the folders, or else by what the label file says of who drew the boxes. */
export async function prelabelTest(folders: string[]): Promise<PrelabelTest> {
  const file = folders.map((folder) => join(folder, PRELABELS_FILE)).find((path) => existsSync(path))
  const hashes = file && new Set((await readText(file)).split(/\s+/))
  return (boxes, {drawnBy}) => {
    if (drawnBy === 'person' || boxes[0]?.score !== undefined) return false
    return hashes ? hashes.has(hashOf(boxes)) : drawnBy === 'model'
  }
}
