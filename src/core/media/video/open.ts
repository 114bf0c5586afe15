// Frames from any kind of video: a file, a camera, a stream or bare pixels.
import {decodeFrames} from './decode.js'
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
    yield* decodeFrames({...(await probing), name: file, input: fileInput(file), longSide, threads})
  }
  return {...(await probing.catch(() => ({}))), frames: frames()}
}
