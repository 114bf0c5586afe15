// What a video file says of itself.
import {z} from 'zod'
import {InputError} from '../../base/errors.js'
import {fileInput, outputOf} from './ffmpeg.js'

export interface VideoFacts {
  seconds?: number
  framesPerSecond?: number
  isInterlaced?: boolean
  taken?: string
  gps?: [latitude: number, longitude: number]
}

const tags = z.record(z.string(), z.string()).default({})
const stream = z.looseObject({
  time_base: z.string().default(''),
  nb_frames: z.string().optional(),
  field_order: z.string().default(''),
  avg_frame_rate: z.string().default(''),
  duration: z.string().optional(),
})
const report = z.object({
  streams: z.array(stream),
  format: z.object({format_name: z.string(), duration: z.string().optional(), tags}),
})

const ratio = (text: string) => Number(text.split('/')[0]) / Number(text.split('/')[1])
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
  // For an AVI file that was cut short, ffprobe shortens the duration but still gives the header's count.
  const stated = format.format_name === 'avi' ? Number(video.nb_frames) * ratio(video.time_base) : 0
  // ISO 6709, such as "+48.8577+002.2950+035.000/".
  const location = format.tags['com.apple.quicktime.location.ISO6709'] ?? format.tags.location ?? ''
  const place = /^([+-]\d\d(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)[+/-]/.exec(location)?.map(Number)
  // Apple's tag has the local time. Cameras without a clock write 1904 or 1970.
  const created = format.tags['com.apple.quicktime.creationdate'] ?? format.tags.creation_time ?? ''
  return {
    seconds: positive(stated || Number(video.duration ?? format.duration)),
    framesPerSecond: positive(ratio(video.avg_frame_rate)),
    isInterlaced: /^[tb]{2}$/.test(video.field_order),
    taken: /^2\d{3}-\d\d-\d\dT/.test(created) ? created : undefined,
    // A phone without a fix writes zeros.
    gps: place && (place[1] || place[2]) ? [place[1], place[2]] : undefined,
  }
}
