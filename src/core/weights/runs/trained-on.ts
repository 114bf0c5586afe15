// Which photos a model has learnt from, known by their content, so that renaming or moving one does not hide it.
import {createHash} from 'node:crypto'
import {readFile} from 'node:fs/promises'
import pMap from 'p-map'
import {type ImageEntry, type Manifest, onlySplit, photoPath} from '../../base/documents/manifest.js'
import type {ModelFacts} from '../../base/documents/model.js'
import {scanOf} from '../../media/image/jpeg.js'
import {readPixels} from '../../media/image/photo.js'

/** 48 bits: among 100,000 photos on either side, a false match is a chance of 1 in 30,000. */
const HASH_BYTES = 6

const hash = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest().toString('base64', 0, HASH_BYTES)

/**
 * For each photo, a hash of its picture, which a change of metadata leaves alone, and one of its whole file, which
 * the models of release 0.1.0 hold. A file that cannot be read has neither, and is reported where it is decoded.
 */
function hashesOf(paths: string[]): Promise<string[][]> {
  const hashes = async (path: string) => {
    const bytes = await readFile(path)
    return [hash(scanOf(bytes) ?? (await readPixels(bytes)).data), hash(bytes)]
  }
  return pMap(paths, (path) => hashes(path).catch(() => []), {concurrency: 4})
}

/** The training photos, the originals of any augmented copies, and all that the model's ancestors learnt from. */
export async function trainedOnAfter(manifest: Manifest, inherited: string[] = []): Promise<string[]> {
  const paths = new Set(onlySplit(manifest, 'train').images.flatMap(({path, original}) => [path, original ?? path]))
  const hashes = await hashesOf([...paths].map((path) => photoPath(manifest, {path})))
  return [...new Set([...inherited, ...hashes.flatMap(([ofPicture]) => ofPicture ?? [])])].sort()
}

export async function seenInTraining(
  {trainedOn}: Pick<ModelFacts, 'trainedOn'>,
  root: string,
  images: ImageEntry[],
): Promise<string[]> {
  if (!trainedOn) return []
  const known = new Set(trainedOn)
  const hashes = await hashesOf(images.map((image) => photoPath({root}, image)))
  return images.filter((_, index) => hashes[index].some((each) => known.has(each))).map(({path}) => path)
}
