import type {ImageEntry} from '../core/base/documents/manifest.js'
import {isVideoName} from '../core/base/files/video-names.js'

const MOST_SHOWN = 10

/** Says which photos could not be read. Undefined if all could. */
export function unreadMessage({images}: {images: Pick<ImageEntry, 'path' | 'error'>[]}): string | undefined {
  const errors = images.flatMap(({error}) => error ?? [])
  const files = new Set(images.map(({path}) => path))
  if (errors.length === 0 || files.size === 1) return errors[0]
  const rest =
    errors.length > MOST_SHOWN ? [`and ${errors.length - MOST_SHOWN} more, each with "error" in the output`] : []
  return [
    `${errors.length} of ${files.size} ${[...files].some(isVideoName) ? 'files' : 'photos'} could not be read:`,
    ...errors.slice(0, MOST_SHOWN),
    ...rest,
  ].join('\n  ')
}

/** A full disk fails every picture alike, so only the first is shown. Undefined if none failed. */
export function undrawnMessage([first, ...others]: string[]): string | undefined {
  const more = others.length > 0 ? `, and nor can ${others.length} more` : ''
  return first && `${first}${more}\n  The predictions are complete.`
}
