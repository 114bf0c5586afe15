import {stat} from 'node:fs/promises'
import {isPhotoName} from '../image/find.js'
import {ffmpegBuild} from './ffmpeg.js'
import {probeVideo} from './probe.js'

/** A Live Photo's video lasts three seconds or so. */
const LONGEST_VIDEO = 6
const LARGEST_VIDEO = 15e6

const stemOf = (path: string) => path.replace(/\.\w+$/, '').toLowerCase()

/** Without ffmpeg the size decides, so that a phone's photos do not need it. A damaged video stays, to get its error. */
async function isShort(path: string): Promise<boolean> {
  if (!(await ffmpegBuild().catch(() => undefined))) return (await stat(path)).size <= LARGEST_VIDEO
  const {seconds = Infinity} = await probeVideo(path).catch(() => ({seconds: undefined}))
  return seconds <= LONGEST_VIDEO
}

/** Of these absolute paths, the short videos that a phone saved beside a photo of the same name. Both show the same fruit. */
export async function livePhotoVideos(paths: string[]): Promise<Set<string>> {
  const photos = new Set(paths.filter(isPhotoName).map(stemOf))
  const videos = new Set<string>()
  for (const path of paths.filter((path) => /\.(mov|mp4)$/i.test(path) && photos.has(stemOf(path)))) {
    if (await isShort(path)) videos.add(path)
  }
  return videos
}
