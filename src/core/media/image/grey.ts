import type {Letterbox} from './letterbox.js'

const SAMPLES_ACROSS = 16
/** In levels of 255: what compression may add to grey, and the contrast below which a picture is merely blank. */
const TINT = 3
const CONTRAST = 48

/** Whether the photo shows something, but without colour. */
export function isGrey({pixels: {data, width}, window}: Letterbox): boolean {
  const along = (start: number, length: number, step: number) =>
    start + Math.floor(((step + 0.5) * length) / SAMPLES_ACROSS)
  const levels: number[] = []
  for (let row = 0; row < SAMPLES_ACROSS; row++) {
    for (let column = 0; column < SAMPLES_ACROSS; column++) {
      const at = 3 * (along(window.top, window.height, row) * width + along(window.left, window.width, column))
      if (Math.abs(data[at] - data[at + 1]) > TINT || Math.abs(data[at + 2] - data[at + 1]) > TINT) return false
      levels.push(data[at + 1])
    }
  }
  return Math.max(...levels) - Math.min(...levels) > CONTRAST
}
