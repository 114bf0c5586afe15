// Which photos a model has learnt from, known by their content, so that renaming or moving one does not hide it.
import {createHash} from 'node:crypto'
import {readFile} from 'node:fs/promises'
import pMap from 'p-map'
import {type ImageEntry, type Manifest, onlySplit, photoPath} from '../../base/documents/manifest.js'
import type {ModelFacts} from '../../base/documents/model.js'

/** 48 bits: among 100,000 photos on either side, a false match is a chance of 1 in 30,000. */
const HASH_BYTES = 6

/** Undefined for a file that cannot be read, which is reported where it is decoded. */
function hashesOf(paths: string[]): Promise<(string | undefined)[]> {
  const hash = (bytes: Buffer) => createHash('sha256').update(bytes).digest().toString('base64', 0, HASH_BYTES)
  return pMap(paths, (path) => readFile(path).then(hash, () => undefined), {concurrency: 4})
}

/** The training photos, the originals of any augmented copies, and all that the model's ancestors learnt from. */
export async function trainedOnAfter(manifest: Manifest, inherited: string[] = []): Promise<string[]> {
  const paths = new Set(onlySplit(manifest, 'train').images.flatMap(({path, original}) => [path, original ?? path]))
  const hashes = await hashesOf([...paths].map((path) => photoPath(manifest, {path})))
  return [...new Set([...inherited, ...hashes.flatMap((hash) => hash ?? [])])].sort()
}

export async function seenInTraining(
  {trainedOn}: Pick<ModelFacts, 'trainedOn'>,
  root: string,
  images: ImageEntry[],
): Promise<string[]> {
  if (!trainedOn) return []
  const known = new Set<string | undefined>(trainedOn)
  const hashes = await hashesOf(images.map((image) => photoPath({root}, image)))
  return images.filter((_, index) => known.has(hashes[index])).map(({path}) => path)
}
