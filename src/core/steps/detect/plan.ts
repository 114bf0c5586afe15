// What a run of detect will read and where it will draw, settled before any work so that a refusal comes at once.
import type {PathOrJson} from '../../base/documents/document.js'
import type {Listing} from '../../base/documents/manifest.js'
import type {Shard} from '../../base/documents/shard.js'
import {UsageError} from '../../base/errors.js'
import {orderByName} from '../../base/files/order.js'
import {isVideoName, liveInput, withoutSecrets} from '../../base/files/video-names.js'
import type {VideoSource} from '../../media/video/open.js'
import type {RawFormat} from '../../media/video/raw.js'
import {type GatherOptions, gatherPhotos} from './gather.js'

export interface PlanOptions extends GatherOptions {
  /** Frames of bare pixels, in place of any other input. */
  raw?: {format: RawFormat; stream: AsyncIterable<Uint8Array>}
  /** A folder of 16-bit PNGs, aligned with the photos and named like them. */
  depth?: string
  shard?: Shard
  /** Gives each fruit a lasting id. By default videos are tracked, and photos are not. */
  track?: boolean
  /** A folder for pictures and videos with their boxes, or for one video, an MP4 file. */
  draw?: string
  /** Lets those replace other files. */
  force?: boolean
}

export interface Plan {
  /** One entry for each photo and each video. */
  media: Listing
  /** What the one entry stands for, if it is no file. */
  live?: VideoSource
  /** The file to draw into, by the entry's path. */
  pictures?: Map<string, string>
  /** The depth frame's file, by the entry's path. */
  depths?: Map<string, string>
}

function planLive(inputs: PathOrJson[], {raw, shard, split}: PlanOptions): Plan | undefined {
  const name = liveInput(inputs)
  const live = raw ? {raw: raw.format, stream: raw.stream} : name && {live: name}
  if (!live) return undefined
  if (inputs.length > (raw ? 0 : 1) || shard || split) {
    throw new UsageError(`${raw ? '--raw' : 'a camera or a stream'} goes with no other input, --split or --shard`)
  }
  const path = name ? withoutSecrets(name) : '-'
  return {live, media: {root: process.cwd(), images: [{path}]}}
}

export async function planDetection(inputs: PathOrJson[], options: PlanOptions): Promise<Plan> {
  const {shard, track, draw, force} = options
  const plan = planLive(inputs, options) ?? {media: await gatherPhotos(inputs, {...options, videos: true})}
  if (options.depth !== undefined) {
    if (plan.live) throw new UsageError('--depth goes with photos\n  Pipe live frames in with --raw and --raw-depth.')
    Object.assign(
      plan,
      await (await import('./depth-files.js')).pairWithDepth(plan.media, options.depth, options.reporter),
    )
  }
  if (track && !plan.media.images.every(({path}) => isVideoName(path))) {
    if (shard) throw new UsageError('--shard would pull apart the photos that --track joins')
    const {images} = plan.media
    plan.media.images = orderByName(images.map(({path}) => path)).map((at) => images[at])
  }
  if (draw) {
    const {planPictures, withoutPictures} = await import('../../media/image/pictures.js')
    plan.media = await withoutPictures(plan.media, draw)
    const named = plan.live ? {...plan.media, images: [{path: 'live.mp4'}]} : plan.media
    const paths = await planPictures(named, draw, force)
    plan.pictures = new Map(plan.media.images.map(({path}, at) => [path, paths[at]]))
  }
  if (shard) plan.media = (await import('../../base/documents/shard.js')).takeShard(plan.media, shard)
  return plan
}
