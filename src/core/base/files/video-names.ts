// Telling videos, cameras and streams by their names.
import {statSync} from 'node:fs'

export function isVideoName(path: string): boolean {
  return /\.(mp4|m4v|mov|mkv|webm|avi|wmv|flv|mpe?g|m2?ts|ts|3gp|ogv|mjpe?g|h26[45]|hevc|y4m)$/i.test(path)
}

/** An address such as `rtsp://…`, `camera:0`, or a device such as /dev/video0. */
function isLiveName(name: string): boolean {
  if (/^([a-z][a-z\d+]+:\/\/|camera:)/i.test(name)) return true
  const stats = statSync(name, {throwIfNoEntry: false})
  return name.startsWith('/dev/') ? /^\/dev\/(video|v4l\/)/.test(name) : isVideoName(name) && stats?.isFIFO() === true
}

export function liveInput(inputs: unknown[]): string | undefined {
  return inputs.find((input): input is string => typeof input === 'string' && isLiveName(input))
}

/** Documents and messages must not pass on a camera's password or a token. */
export function withoutSecrets(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]*@/g, '').replace(/(:\/\/[^?\s]*)\?\S*/g, '$1')
}
