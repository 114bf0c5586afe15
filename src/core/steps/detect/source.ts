// The first step of the pipeline: photos, videos, cameras and streams, each read as a run of shots.
import {type Box, type Listed, photoPath, withoutBoxes} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {isVideoName} from '../../base/files/video-names.js'
import type {DepthFrame} from '../../media/image/depth.js'
import type {Photo} from '../../media/image/letterbox.js'
import type {VideoSource} from '../../media/video/open.js'
import type {Enlargeable} from '../../vision/detector/zoom.js'
import type {Plan} from './plan.js'

/** Neighbouring photos are one source, so that they are decoded side by side. */
export type Source = {photos: Listed[]; root: string; depths?: Plan['depths']} | {video: VideoSource; entry: Listed}

/** A photo or a frame on its way through the pipeline. */
export interface Shot {
  /** What is known of it so far. With an `error`, it passes the remaining steps untouched. */
  image: Listed
  /** A photo's path, or a frame's pixels, which may have been scaled down. */
  photo: Photo
  /** Its depth frame, or the path of one. */
  depth?: DepthFrame | string
  /** For a frame, how large it can be had. */
  original?: Enlargeable
  /** The zoom that its video needs at present. */
  zoom?: number
  /** Boxes under the confidence. They help to track, and are not put out. */
  weak?: Box[]
}

/** Gives what it adds to the shot. */
export type Step = (shot: Shot) => Promise<Partial<Shot>>

export interface Reading {
  shots: Iterable<Shot> | AsyncIterable<Shot>
  seconds?: number
  framesPerSecond?: number
}

export interface ReadOptions {
  /** Larger frames are scaled down to this. */
  longSide: number
  /** Ends a camera or a stream. */
  signal?: AbortSignal
  threads?: number
}

export function sourcesOf({media: {root, images}, live, depths}: Plan): Source[] {
  const sources: Source[] = []
  for (const entry of images) {
    const last = sources.at(-1)
    if (live || isVideoName(entry.path)) sources.push({entry, video: live ?? {file: photoPath({root}, entry)}})
    else if (last && 'photos' in last) last.photos.push(entry)
    else sources.push({root, depths, photos: [entry]})
  }
  return sources
}

/** If a video fails, a shot with `error` follows the frames that could be read. */
export async function readSource(source: Source, options: ReadOptions): Promise<Reading> {
  if ('photos' in source) {
    return {
      shots: source.photos.map((entry) => ({
        image: withoutBoxes(entry),
        photo: photoPath(source, entry),
        depth: source.depths?.get(entry.path),
      })),
    }
  }
  const {path, split, group} = source.entry
  const video = {path, ...(split && {split}), ...(group && {group})}
  const {openVideo} = await import('../../media/video/open.js')
  const {frames, taken, gps, ...facts} = await openVideo(source.video, options)
  async function* shots(): AsyncGenerator<Shot> {
    let next = 0
    try {
      for await (const {frame, time, size, photo, depth, enlarge} of frames) {
        const {width, height} = enlarge ? size : photo
        const original = {longSide: Math.max(width, height), enlarge}
        yield {
          image: {...video, frame, time, ...size, ...(taken && {taken}), ...(gps && {gps})},
          photo,
          depth,
          original,
        }
        next = frame + 1
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      yield {image: {...video, frame: next, error: error.message}, photo: path}
    }
  }
  return {...facts, shots: shots()}
}
