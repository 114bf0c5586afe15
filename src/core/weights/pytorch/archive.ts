// The zip file that torch.save writes: one pickle, and a file of raw numbers for each storage that it refers to.

import {readFile, stat} from 'node:fs/promises'
import {type UnzipFileInfo, unzipSync} from 'fflate'
import {InputError} from '../../base/errors.js'
import {assertWithin, MAX_MODEL_BYTES} from '../../base/files/limit.js'
import {unpickle} from './pickle.js'

export interface Archive {
  /** What was saved. */
  contents: unknown
  storage(key: string): Uint8Array | undefined
  bytes: number
}

const MOST_ENTRIES = 20_000

/** PyTorch never compresses, so entries that add up to more than their file are damaged or made to fill memory. */
function unzip(file: Uint8Array): Record<string, Uint8Array | undefined> {
  let [entries, bytes] = [0, 0]
  const filter = ({compression, size}: UnzipFileInfo) => {
    bytes += size
    if (compression !== 0) throw new InputError('it is a compressed zip file, which PyTorch does not write')
    if (++entries > MOST_ENTRIES || bytes > file.length) throw new InputError('its list of contents is damaged')
    return true
  }
  try {
    return unzipSync(file, {filter})
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError('it is cut short, or is not a file that PyTorch 1.6 or later saved')
  }
}

export async function readArchive(path: string): Promise<Archive> {
  assertWithin(MAX_MODEL_BYTES, (await stat(path)).size, 'it')
  const file = await readFile(path)
  const entries = unzip(file)
  // The one folder is named after the file as it was first saved.
  const folder = Object.keys(entries)
    .find((name) => /^[^/]*\/data\.pkl$/.test(name))
    ?.slice(0, -'data.pkl'.length)
  const pickle = folder && entries[`${folder}data.pkl`]
  if (!pickle) throw new InputError('it holds no data.pkl, so PyTorch did not save it')
  return {contents: unpickle(pickle), storage: (key) => entries[`${folder}data/${key}`], bytes: file.length}
}
