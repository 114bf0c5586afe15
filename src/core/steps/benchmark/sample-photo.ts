// A stand-in photo, for a benchmark that was given none.
import type {Size} from '../../base/geometry/box.js'
import {seededRandom} from '../../base/random.js'
import {pixelsToSharp} from '../../media/image/photo.js'

export const SAMPLE_SIZE: Size = {width: 1152, height: 864}
/** Blotches this wide make a JPEG of about two bits a pixel, which costs as much to decode as a photo of leaves. */
const BLOTCH = 8

export function sampleJpeg(): Promise<Uint8Array> {
  const random = seededRandom('sample photo')
  const [width, height] = [SAMPLE_SIZE.width / BLOTCH, SAMPLE_SIZE.height / BLOTCH]
  const data = Uint8Array.from({length: width * height * 3}, (_, at) => random.index(at % 3 === 1 ? 256 : 96))
  return pixelsToSharp({data, width, height}).resize(SAMPLE_SIZE).jpeg({quality: 90}).toBuffer()
}
