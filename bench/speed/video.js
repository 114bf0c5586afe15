// Frames a second of `detect` on H.264 video with tracking, start-up and decoding included: 1080p in which the fruit is
// large enough, and 4K in which it needs tiles. The first is a rendered row enlarged, and the second 4×4 copies of it.
import {execFileSync} from 'node:child_process'
import {join} from 'node:path'
import {ours, temporaryFolder} from '../support/programs.js'

const [model] = process.argv.slice(2)
if (!model) throw new Error('Usage: node bench/speed/video.js MODEL')
const folder = temporaryFolder()
ours('synth', '--video', '--count', 60, '--out', folder)
const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', ...args.map(String)], {cwd: folder})

// The bit rates of a phone.
const CASES = [
  {name: '1080p', filter: 'scale=1920:1080', rate: '16M', repeats: 10, target: 60},
  {
    name: '4K, small fruit',
    filter:
      'split[a][b];[a][b]hstack,split[a][b];[a][b]vstack,split[a][b];[a][b]hstack,split[a][b];[a][b]vstack,scale=3840:2160',
    rate: '45M',
    repeats: 2,
    target: 10,
  },
]
console.log('| video | frames | tiled | boxes in a frame | frames a second | MB |')
console.log('| --- | --- | --- | --- | --- | --- |')
for (const {name, filter, rate, repeats, target} of CASES) {
  ffmpeg('-i', 'row.mp4', '-vf', filter, '-preset', 'superfast', '-profile:v', 'high', '-b:v', rate, '-y', 'once.mp4')
  ffmpeg('-stream_loop', repeats - 1, '-i', 'once.mp4', '-c', 'copy', '-y', 'long.mp4')
  const {images, seconds, peakKb} = ours('detect', join(folder, 'long.mp4'), '--model', model)
  const [frames, boxes] = [images.length, images.flatMap((image) => image.boxes).length]
  const figures = [frames, images.filter(({tiles}) => tiles).length, boxes / frames, frames / seconds, peakKb / 1024]
  console.log(`| ${name} | ${figures.map((figure) => Number(figure.toPrecision(3))).join(' | ')} |`)
  if (frames / seconds < target) process.exitCode = 1
}
