// Depth frames: how far ahead of the camera each pixel is.
import sharp from 'sharp'
import {InputError, messageOf} from '../../base/errors.js'
import type {Size} from '../../base/geometry/box.js'
import {MAX_PIXELS} from './photo.js'

/** One value a pixel, row by row. No reading is 0, 65535 in 16 bits, or not finite in floats. */
export interface DepthFrame extends Size {
  data: Uint16Array | Float32Array
}

/** For a caller that may write into its buffer again. */
export function copyOfDepth({data, width, height}: DepthFrame): DepthFrame {
  if (!(data instanceof Uint16Array || data instanceof Float32Array) || data.length !== width * height) {
    throw new InputError(`a depth frame needs a Uint16Array or a Float32Array of ${width}×${height} values`)
  }
  return {data: data.slice(), width, height}
}

/** Little-endian, as depth cameras send them. The bytes are copied, as they may not start at an even address. */
export function depthFromBytes(bytes: Uint8Array, {width, height}: Size): DepthFrame {
  return {data: new Uint16Array(new Uint8Array(bytes).buffer), width, height}
}

export async function readDepth(path: string): Promise<DepthFrame> {
  const refuse = (error: unknown): never => {
    throw new InputError(`${path} cannot be read as a depth frame: ${messageOf(error).split('\n')[0]}`)
  }
  const picture = sharp(path, {ignoreIcc: true, limitInputPixels: MAX_PIXELS})
  const {space} = await picture.metadata().catch(refuse)
  if (space !== 'grey16') {
    throw new InputError(
      `${path} is not a 16-bit grey picture, so it holds no distances\n  Save the camera's depth values, not a coloured or 8-bit view of them.`,
    )
  }
  const values = picture.toColourspace('grey16').removeAlpha().raw({depth: 'ushort'})
  const {data, info} = await values.toBuffer({resolveWithObject: true}).catch(refuse)
  return depthFromBytes(data, info)
}
