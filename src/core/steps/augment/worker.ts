// Runs in a worker thread: decodes one photo, and writes its copies.
import {writeAtomically} from '../../base/files/write.js'
import type {Size} from '../../base/geometry/box.js'
import {seededRandom} from '../../base/random.js'
import {pixelsToSharp, readPixels} from '../../media/image/photo.js'
import {changeValues} from './colour.js'
import {movePixels} from './geometry.js'
import {nameOf, type Operation} from './operations.js'

export interface Task {
  file: string
  /** The size that the boxes refer to. */
  size: Size
  /** The seed and the photo's name. */
  keys: [number, string]
  copies: {operation: Operation; file: string}[]
}

export default async function writeCopies({file, size, keys, copies}: Task): Promise<void> {
  const pixels = await readPixels(file, size)
  for (const {operation, file} of copies) {
    const data = changeValues(pixels.data, operation, seededRandom('augment', ...keys, nameOf(operation)))
    const copy = movePixels(pixelsToSharp({...pixels, data}), operation)
    // Gaussian noise hardly compresses, and optimal Huffman tables cost more time than their few bytes are worth.
    if (file.endsWith('.png')) copy.png({compressionLevel: operation.kind === 'gaussian' ? 0 : 1})
    else copy.jpeg({quality: 95, chromaSubsampling: '4:4:4', optimiseCoding: false})
    await writeAtomically(file, await copy.toBuffer())
  }
}
