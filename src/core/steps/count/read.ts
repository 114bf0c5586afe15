// Predictions for counting. A stream is taken line by line, as a day of video is too large to hold.
import {createReadStream} from 'node:fs'
import {stat} from 'node:fs/promises'
import {dirname, resolve} from 'node:path'
import {asDocument, type PathOrJson, parseJson, validated} from '../../base/documents/document.js'
import {type ImageEntry, imageSchema, type Manifest, manifestDocument} from '../../base/documents/manifest.js'
import {cutShort, isStream, lineReader} from '../../base/documents/stream.js'
import {InputError} from '../../base/errors.js'
import {readPiece} from '../../base/files/piece.js'
import {decodeLines, decodeText} from '../../base/files/text.js'
import type {Reporter} from '../../base/reporter.js'
import {loadSource} from '../dataset/load.js'

/** A source, or the bytes of a manifest or a stream as they come through a pipe. */
export type CountInput = PathOrJson | AsyncIterable<Uint8Array>

/** A manifest, whose images are followed by any that come singly. */
export type Piece = Manifest | ImageEntry

async function* fromBytes(
  bytes: AsyncIterable<Uint8Array>,
  name: string,
  folder: string,
  reporter: Reporter,
): AsyncGenerator<Piece> {
  const reader = lineReader(name)
  const document: string[] = []
  let last: ImageEntry | undefined
  /** What was under way is missing, and what came before it still counts. */
  const breakOff = (image: ImageEntry) => ({
    ...image,
    boxes: undefined,
    error: cutShort(name),
    ...(image.frame === undefined && {path: `after ${image.path}`}),
  })
  for await (const line of decodeLines(bytes)) {
    if (!last && (document.length > 0 || !isStream(line))) {
      if (line.trim()) document.push(line)
      continue
    }
    const wasComplete = reader.isComplete()
    const read = reader.read(line)
    if (!read && !last) throw new InputError(cutShort(name))
    if (!read) continue
    if (read.head && last && !wasComplete) yield breakOff(last)
    if (read.head) yield asDocument(manifestDocument, {value: {...read.head, images: []}, name, folder})
    last = validated(imageSchema, read.image, read.where)
    yield last
  }
  if (last && !reader.isComplete()) yield breakOff(last)
  if (last) return
  if (document.length === 0) throw new InputError('no input')
  yield await loadSource(parseJson(document.join('\n'), name, folder), {reporter})
}

export async function* readPieces(input: CountInput, reporter: Reporter): AsyncGenerator<Piece> {
  if (typeof input !== 'string' && Symbol.asyncIterator in input) {
    yield* fromBytes(input, 'standard input', process.cwd(), reporter)
  } else if (
    typeof input === 'string' &&
    (await stat(input)).isFile() &&
    isStream(decodeText(readPiece(input, 1e5, () => 0)))
  ) {
    yield* fromBytes(createReadStream(input), input, dirname(resolve(input)), reporter)
  } else yield await loadSource(input, {reporter})
}
