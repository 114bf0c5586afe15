// Frames from a camera or a stream.
import {once} from 'node:events'
import {Worker} from 'node:worker_threads'
import {InputError} from '../../base/errors.js'
import {withoutSecrets} from '../../base/files/video-names.js'
import type {Decoding} from './decode.js'
import {ffmpegBuild} from './ffmpeg.js'
import type {Frame} from './frame.js'
import type {Reply, Request} from './live-worker.js'

/** A network camera that is silent for this many seconds has gone. */
const PATIENCE = 15
/** A live frame cannot be decoded again, so it keeps at least this share of its width, in case its fruit is small. */
const LEAST_SHARE = 0.5

async function inputFor(source: string, patience: number): Promise<string[]> {
  const camera = /^camera:(.*)/i.exec(source)?.[1]
  if (camera !== undefined && process.platform === 'win32') return ['-f', 'dshow', '-i', `video=${camera}`]
  if (camera !== undefined && process.platform === 'darwin')
    return ['-f', 'avfoundation', '-framerate', '30', '-i', camera]
  if (camera !== undefined || source.startsWith('/dev/'))
    return ['-f', 'v4l2', '-i', camera ? `/dev/video${camera}` : source]
  // By default ffmpeg studies five seconds of a stream before it gives a frame.
  const prompt = ['-analyzeduration', '1000000', '-flags', 'low_delay']
  const microseconds = String(patience * 1e6)
  if (/^rtsps?:/i.test(source))
    return [...prompt, '-rtsp_flags', 'prefer_tcp', (await ffmpegBuild()).rtspTimeout, microseconds, '-i', source]
  return [...prompt, '-rw_timeout', microseconds, '-i', source.includes('://') ? source : `file:${source}`]
}

/** Each frame is the newest when it is asked for, and those between are dropped. A recording on a server loses none. */
export async function* liveFrames(
  source: string,
  longSide: number,
  signal?: AbortSignal,
  patience = PATIENCE,
): AsyncGenerator<Frame> {
  const isEndless = /^(rtsps?:|camera:|\/dev\/)/i.test(source)
  const input = await inputFor(source, patience)
  // Each further decoding thread delays the frames by one.
  const workerData: Decoding = {
    name: withoutSecrets(source),
    input,
    longSide,
    leastShare: LEAST_SHARE,
    isEndless,
    patience,
    threads: 1,
  }
  const worker = new Worker(new URL('./live-worker.js', import.meta.url), {workerData})
  const send = (request: Request) => worker.postMessage(request)
  const stop = () => send('stop')
  const next = async (): Promise<Reply> => {
    send('next')
    return (await once(worker, 'message'))[0]
  }
  signal?.addEventListener('abort', stop)
  if (signal?.aborted) stop()
  try {
    for (;;) {
      const {frame, error} = await next()
      if (error) throw new InputError(error)
      if (!frame) return
      yield frame
    }
  } finally {
    signal?.removeEventListener('abort', stop)
    stop()
    worker.unref()
  }
}
