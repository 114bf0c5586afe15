// The layout of a JPEG file: segments that each state their length, then the scan, then an end marker.

export const END_OF_JPEG = Buffer.from([0xff, 0xd9])
const START_OF_SCAN = 0xda

/** Where the photo's own scan starts. All metadata, with any thumbnail, lies before it. */
function startOfScan(bytes: Buffer): number {
  let at = 2
  while (at + 4 <= bytes.length && bytes[at + 1] !== START_OF_SCAN) at += 2 + bytes.readUInt16BE(at + 2)
  return at
}

/** Phones append their own data to a JPEG, so the marker need not be last. */
export function hasJpegEnd(bytes: Buffer): boolean {
  return bytes.includes(END_OF_JPEG, startOfScan(bytes))
}

/** The coded picture, without the metadata before and after it. Undefined if the bytes are no JPEG. */
export function scanOf(bytes: Buffer): Buffer | undefined {
  const start = startOfScan(bytes)
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8 || bytes[start + 1] !== START_OF_SCAN) return undefined
  const end = bytes.indexOf(END_OF_JPEG, start)
  return bytes.subarray(start, end < 0 ? undefined : end)
}
