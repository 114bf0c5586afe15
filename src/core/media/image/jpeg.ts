// The layout of a JPEG file: segments that each state their length, then the scan, then an end marker.
import type {Size} from '../../base/geometry/box.js'

export const END_OF_JPEG = Buffer.from([0xff, 0xd9])
const START_OF_SCAN = 0xda
const APP1 = 0xe1
/** Those that start a baseline, an extended or a progressive frame. */
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2]

/** The segments before the photo's own scan, which hold all metadata, and where the scan starts. */
function headerOf(bytes: Buffer): {segments: {marker: number; content: Buffer}[]; scan?: number} {
  const segments = []
  let at = bytes[0] === 0xff && bytes[1] === 0xd8 ? 2 : bytes.length
  while (at + 4 <= bytes.length && bytes[at] === 0xff) {
    const marker = bytes[at + 1]
    if (marker === START_OF_SCAN) return {segments, scan: at}
    // A marker may be padded with further bytes of 0xff.
    const end = marker === 0xff ? at + 1 : at + 2 + bytes.readUInt16BE(at + 2)
    if (marker !== 0xff) segments.push({marker, content: bytes.subarray(at + 4, end)})
    at = end
  }
  return {segments}
}

/** Phones append their own data to a JPEG, so the marker need not be last. A thumbnail has one too, before the scan. */
export function hasJpegEnd(bytes: Buffer): boolean {
  return bytes.includes(END_OF_JPEG, headerOf(bytes).scan ?? bytes.length)
}

/** The coded picture, without the metadata before and after it. Undefined if the bytes are no JPEG. */
export function scanOf(bytes: Buffer): Buffer | undefined {
  const {scan} = headerOf(bytes)
  if (scan === undefined) return undefined
  const end = bytes.indexOf(END_OF_JPEG, scan)
  return bytes.subarray(scan, end < 0 ? undefined : end)
}

/** The size as it is stored, before any rotation. Undefined unless `start` holds the whole header of an ordinary JPEG. */
export function readJpegHeader(start: Buffer): (Size & {exif?: Buffer}) | undefined {
  const {segments, scan} = headerOf(start)
  const frame = segments.find(({marker}) => FRAME_MARKERS.includes(marker))?.content
  const exifs = segments.filter(({marker, content}) => marker === APP1 && content.toString('latin1', 0, 4) === 'Exif')
  if (scan === undefined || !frame || frame.length < 5 || exifs.length > 1) return undefined
  return {width: frame.readUInt16BE(3), height: frame.readUInt16BE(1), exif: exifs[0]?.content}
}
