// Frames a second of `detect` on a 1080p H.264 video with tracking: start-up and decoding included.
import {join} from 'node:path'
import {findPhotos} from '#core/media/image/find.js'
import {readPixels} from '#core/media/image/photo.js'
import {viewOf, writeVideo} from '../../fixtures/film.js'
import {ours, temporaryFolder} from '../support/programs.js'

const [model, photos, length = 20] = process.argv.slice(2)
if (!photos) throw new Error('Usage: node bench/speed/video.js MODEL PHOTOS [SECONDS]')
const size = {width: 1920, height: 1080}
const names = await findPhotos(photos)

/** Two seconds of a swaying camera over each photo. */
async function* frames() {
  let scene
  for (let frame = 0; frame < 30 * length; frame++) {
    if (frame % 60 === 0) scene = await readPixels(join(photos, names[(frame / 60) % names.length]))
    const sway = (period) => 0.06 * Math.sin(frame / period)
    const pose = {x: scene.width * (0.5 + sway(5)), y: scene.height * (0.5 + sway(3)), roll: sway(7) / 3}
    yield viewOf(scene, {...pose, width: scene.width * (0.75 + sway(11))}, size)
  }
}

// The profile and the bit rate of a phone.
const encoding = ['-pix_fmt', 'yuv420p', '-preset', 'veryfast', '-profile:v', 'high', '-b:v', '16M']
const video = await writeVideo(join(temporaryFolder(), 'row.mp4'), frames(), size, encoding)
const {images, seconds, peakKb} = ours('detect', video, '--model', model, '--size', 640)
const fps = images.length / seconds
console.log(
  `${images.length} frames in ${seconds.toFixed(1)} s: ${fps.toFixed(1)} a second, in ${Math.round(peakKb / 1024)} MB`,
)
process.exitCode = fps >= 30 ? 0 : 1
