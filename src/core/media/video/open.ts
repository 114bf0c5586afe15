// Frames from any kind of video: a file, a camera, a stream or bare pixels.
import {type Decoding, decodeFrames} from './decode.js'
import {fileInput} from './ffmpeg.js'
import type {Frame} from './frame.js'
import {liveFrames} from './live.js'
import {probeVideo, type VideoFacts} from './probe.js'
import {type RawFormat, rawFrames} from './raw.js'

export type VideoSource = {file: string} | {live: string} | {raw: RawFormat; stream: AsyncIterable<Uint8Array>}

export interface OpenOptions {
  /** Larger frames are scaled down to this. */
  longSide: number
  /** Ends a camera or a stream. */
  signal?: AbortSignal
  threads?: number
}

/** Large frames take several times as long to convert, so a file is decoded again only once they are asked for. */
async function* enlargeableFrames(decoding: Decoding): AsyncGenerator<Frame> {
  let frames = decodeFrames(decoding)
  try {
    for (let next = await frames.next(); !next.done; next = await frames.next()) {
      const {frame, size} = next.value
      let {photo} = next.value
      const enlarge = async (longSide: number) => {
        if (Math.min(longSide, Math.max(size.width, size.height)) <= Math.max(photo.width, photo.height)) return photo
        await frames.return(undefined)
        frames = decodeFrames({...decoding, longSide, from: frame})
        photo = (await frames.next()).value?.photo ?? photo
        return photo
      }
      yield {...next.value, enlarge}
    }
  } finally {
    await frames.return(undefined)
  }
}

/** Every fault, also that of a file which is no video, is thrown by `frames`. */
export async function openVideo(
  source: VideoSource,
  {longSide, signal, threads}: OpenOptions,
): Promise<VideoFacts & {frames: AsyncIterable<Frame>}> {
  if ('raw' in source) return {frames: rawFrames(source.stream, source.raw, signal)}
  if ('live' in source) return {frames: liveFrames(source.live, longSide, signal), taken: new Date().toISOString()}
  const {file} = source
  const probing = probeVideo(file)
  async function* frames() {
    yield* enlargeableFrames({...(await probing), name: file, input: fileInput(file), longSide, threads})
  }
  return {...(await probing.catch(() => ({}))), frames: frames()}
}
