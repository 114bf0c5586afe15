import {closeSync, fstatSync, openSync, readSync} from 'node:fs'

/**
 * Up to `length` bytes of a file, from a position that may depend on its size.
 * It blocks, as for so few bytes the trips through Node's thread pool cost several times the reading.
 */
export function readPiece(path: string, length: number, startOf: (size: number) => number): Buffer {
  const file = openSync(path, 'r')
  try {
    const piece = Buffer.allocUnsafe(length)
    return piece.subarray(0, readSync(file, piece, 0, length, Math.max(0, startOf(fstatSync(file).size))))
  } finally {
    closeSync(file)
  }
}
