// What a video file says of itself.
import {z} from 'zod'
import {InputError} from '../../base/errors.js'
import {fileInput, outputOf} from './ffmpeg.js'

export interface VideoFacts {
  seconds?: number
  framesPerSecond?: number
  isHdr?: boolean
  /** Its primaries, if they are wider than sRGB's. */
  wideGamut?: string
  isInterlaced?: boolean
  taken?: string
}

const tags = z.record(z.string(), z.string()).default({})
const stream = z.looseObject({
  color_transfer: z.string().default(''),
  color_primaries: z.string().default(''),
  field_order: z.string().default(''),
  avg_frame_rate: z.string().default(''),
  duration: z.string().optional(),
})
const report = z.object({streams: z.array(stream), format: z.object({duration: z.string().optional(), tags})})

const positive = (value: number) => (value > 0 && Number.isFinite(value) ? value : undefined)

export async function probeVideo(path: string): Promise<VideoFacts> {
  const asked = ['-loglevel', 'error', '-of', 'json', '-select_streams', 'V:0', '-show_streams', '-show_format']
  const {output, fault} = await outputOf('ffprobe', [...asked, ...fileInput(path)])
  const refuse = (reason: string) => new InputError(`${path} cannot be read as a video: ${reason}`)
  if (fault)
    throw refuse(fault.includes('moov atom') ? 'it has no index, as when a recording or a copy is cut short' : fault)
  const {streams, format} = report.parse(JSON.parse(output))
  const [video] = streams
  if (!video) throw refuse('it holds no pictures')
  const [frames, seconds] = video.avg_frame_rate.split('/').map(Number)
  // Apple's tag has the local time. Cameras without a clock write 1904 or 1970.
  const created = format.tags['com.apple.quicktime.creationdate'] ?? format.tags.creation_time ?? ''
  return {
    seconds: positive(Number(video.duration ?? format.duration)),
    framesPerSecond: positive(frames / seconds),
    isHdr: ['smpte2084', 'arib-std-b67'].includes(video.color_transfer),
    wideGamut: ['bt2020', 'smpte431', 'smpte432'].find((name) => name === video.color_primaries),
    isInterlaced: /^[tb]{2}$/.test(video.field_order),
    taken: /^2\d{3}-\d\d-\d\dT/.test(created) ? created : undefined,
  }
}
