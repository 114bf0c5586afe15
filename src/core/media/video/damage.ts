// Whether a video lost frames. ffmpeg skips what it cannot decode and exits with 0, so its log and the frames must tell.
import type {Log} from './log.js'

/** What came of decoding a video to its end. */
export interface Outcome {
  frames: number
  /** Of the last frame. */
  time: number
  /** The length that the file states, if it was probed. */
  seconds?: number
  isStream?: boolean
}

/** Losing less than this many seconds, and less than this share, is a glitch that no count suffers from. */
const GLITCH = {seconds: 0.5, share: 0.1}
/** A decoder holds up to this many frames, so a fault in the last one is logged so long before the end. */
const DECODER_DELAY = 24
/** These state no length. ffmpeg measures what is there, and they may be joined anywhere, with faults until a key frame. */
const OPEN_ENDED = ['mpegts', 'mpeg']

/** The end of a sentence that begins with the video's name, or nothing if it is whole. */
export function damageOf({frames, time, isStream, ...stated}: Outcome, log: Omit<Log, 'stamps'>): string | undefined {
  const {format = '', framesPerSecond, lastFault} = log
  const seconds = stated.seconds ?? log.seconds
  const isOpenEnded = seconds === undefined || OPEN_ENDED.includes(format)
  const fault = isOpenEnded ? (lastFault?.frame ? lastFault : undefined) : log.firstFault
  const breaksOff = `breaks off after ${time} s: ${fault?.reason ?? `it should last ${seconds} s`}`
  if (fault && isOpenEnded && fault.frame > frames - DECODER_DELAY) return breaksOff
  // Without times, nothing shows how much is missing. A live stream goes on after a glitch.
  if (seconds === undefined)
    return fault && !isStream ? `is damaged near frame ${fault.frame}: ${fault.reason}` : undefined

  const isShort = (kept: number) => seconds - kept > Math.min(GLITCH.seconds, GLITCH.share * seconds)
  const period = framesPerSecond ? 1 / framesPerSecond : time / frames
  // Without a fault, a gap is an uneven frame rate and an early end is a longer sound track. But AVI skips holes silently.
  if (isShort(time + period) && (fault || format === 'avi')) return breaksOff
  if (fault && isShort(frames * period))
    return `is damaged, and has ${frames} of its ${Math.round(seconds / period)} frames: ${fault.reason}`
  return undefined
}
