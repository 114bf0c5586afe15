/** Reads a stream in pieces of chosen lengths. A piece is shorter only at the stream's end. */
export function pieceReader(stream: AsyncIterable<Uint8Array>): (length: number) => Promise<Buffer> {
  const chunks = stream[Symbol.asyncIterator]()
  let rest: Uint8Array = new Uint8Array()
  return async (length) => {
    const piece = Buffer.allocUnsafe(length)
    let filled = 0
    while (filled < length) {
      if (rest.length === 0) {
        const next = await chunks.next()
        if (next.done) break
        rest = next.value
      }
      const part = rest.subarray(0, length - filled)
      piece.set(part, filled)
      filled += part.length
      rest = rest.subarray(part.length)
    }
    return piece.subarray(0, filled)
  }
}
