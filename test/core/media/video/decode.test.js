import {once} from 'node:events'
import {readFileSync, writeFileSync} from 'node:fs'
import {createServer} from 'node:http'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {withoutSecrets} from '#core/base/files/video-names.js'
import {decodeFrames} from '#core/media/video/decode.js'
import {fileInput} from '#core/media/video/ffmpeg.js'
import {liveFrames} from '#core/media/video/live.js'
import {probeVideo} from '#core/media/video/probe.js'
import {writeVideo} from '../../../../fixtures/film.js'
import {assertClose} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'
import {colourVideo, ffmpeg, videoTest} from '../../../support/video.js'

const scratch = (name) => join(scratchFolder(), name)
const pixelAt = ({data, width}, x, y) => [...data.subarray(3 * (y * width + x), 3 * (y * width + x + 1))]

async function framesOf(path, longSide = 640) {
  const frames = []
  for await (const frame of decodeFrames({...(await probeVideo(path)), name: path, input: fileInput(path), longSide}))
    frames.push(frame)
  return frames
}

videoTest('frames of an uneven rate come once each, with their own times', async () => {
  const path = await colourVideo(scratch('-a:b.mkv'), 4, ['-vf', 'setpts=N*N/10/TB', '-vsync', 'passthrough'])
  const frames = await framesOf(path, 128)
  assert.equal(
    frames.map(({frame, time}) => [frame, time]),
    [
      [0, 0],
      [1, 0.1],
      [2, 0.4],
      [3, 0.9],
    ],
  )
  assert.equal([frames[0].size, frames[0].photo.width, frames[0].photo.height], [{width: 256, height: 144}, 128, 72])
})

videoTest("a phone's video comes upright", async () => {
  const [path, turned] = [await colourVideo(scratch('a.mp4'), 1), scratch('b.mp4')]
  // The track's matrix, as a phone that is held upright writes it: a quarter turn clockwise.
  const bytes = readFileSync(path)
  for (const [at, value] of [0, 1, 0, -1, 0].entries())
    bytes.writeInt32BE(value << 16, bytes.lastIndexOf('tkhd') + 44 + 4 * at)
  writeFileSync(turned, bytes)
  const [{size, photo}] = await framesOf(turned)
  assert.equal(size, {width: 144, height: 256})
  assertClose(pixelAt(photo, 144 - 40, 70), [255, 0, 0], 8)
})

videoTest('a frame keeps its brightness, and each pixel its own colour, whether it is scaled or not', async () => {
  const size = {width: 128, height: 64}
  const colourAt = (x) => (x < 66 ? [190, 40, 50] : [60, 140, 50])
  const data = Buffer.from(Array.from({length: 128 * 64}, (_, at) => colourAt(at % 128)).flat())
  const path = await writeVideo(scratch('a.mkv'), [{data}], size, ['-pix_fmt', 'yuv444p', '-c:v', 'ffv1'])
  const halved = scratch('b.mkv')
  ffmpeg('-i', path, '-vf', 'scale=flags=area,format=yuv420p', '-c:v', 'ffv1', halved)
  const [[whole], [small]] = [await framesOf(halved), await framesOf(halved, 64)]
  for (const x of [20, 100]) assertClose(pixelAt(whole.photo, x, 9), colourAt(x), 1.1)
  for (const x of [32, 33]) assertClose(pixelAt(small.photo, x, 9), colourAt(2 * x), 6)
})

videoTest('an interlaced video comes without combed edges, frame for frame', async () => {
  const size = {width: 64, height: 64}
  const barAt = (left) => ({
    data: Buffer.alloc(64 * 64 * 3).map((_, at) => (Math.abs((Math.floor(at / 3) % 64) - left - 4) < 5 ? 255 : 0)),
  })
  const path = await writeVideo(scratch('a.mp4'), [0, 10, 20, 30, 40, 50].map(barAt), size, [
    ...['-vf', 'tinterlace=interleave_top', '-flags', '+ildct', '-pix_fmt', 'yuv420p'],
  ])
  const frames = await framesOf(path)
  assert.equal(
    frames.map(({time}) => time),
    [0, 0.067, 0.133],
  )
  assertClose(
    [30, 31].flatMap((y) => [24, 34].map((x) => pixelAt(frames[1].photo, x, y)[0])),
    [255, 0, 255, 0],
    20,
  )
})

videoTest('HDR and wide gamuts come in their true colours', async () => {
  const colour = [190, 40, 50]
  const size = {width: 64, height: 64}
  const plain = await writeVideo(scratch('a.mkv'), [{data: Buffer.alloc(64 * 64 * 3, Buffer.from(colour))}], size, [
    '-c:v',
    'png',
  ])
  for (const transfer of ['smpte2084', 'arib-std-b67', 'bt709']) {
    const hdr = scratch('hdr.mkv')
    const conversion = `format=gbrp,zscale=tin=bt709:pin=bt709:t=${transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le`
    const tags = ['-color_trc', transfer, '-color_primaries', 'bt2020', '-colorspace', 'bt2020nc']
    ffmpeg('-i', plain, '-vf', conversion, ...tags, '-c:v', 'ffv1', hdr)
    assertClose(pixelAt((await framesOf(hdr))[0].photo, 32, 32), colour, 8, transfer)
  }
})

videoTest(
  'a slow reader loses frames of a stream and ends on its newest, but loses none of a recording unawares',
  async () => {
    const files = {
      '/stream': await colourVideo(scratch('a.mkv'), 90, ['-live', '1']),
      '/recording': await colourVideo(scratch('a.mp4'), 12, ['-movflags', 'faststart']),
    }
    const whole = readFileSync(await colourVideo(scratch('b.mkv'), 90, ['-g', '1']))
    const server = createServer(({url}, response) =>
      response.end(url === '/cut' ? whole.subarray(0, whole.length / 2) : readFileSync(files[url])),
    ).listen(0, '127.0.0.1')
    await once(server, 'listening')
    const numbersFrom = async (path, pause) => {
      const numbers = []
      for await (const {frame} of liveFrames(`http://127.0.0.1:${server.address().port}${path}`, 64)) {
        numbers.push(frame)
        await setTimeout(pause)
      }
      return numbers
    }
    try {
      const live = await numbersFrom('/stream', 300)
      assert.ok(live.length < 90)
      assert.is(live.at(-1), 89)
      assert.equal(await numbersFrom('/recording', 20), [...Array(12).keys()])
      assert.match(await numbersFrom('/cut', 0).catch(({message}) => message), /breaks off after/)
    } finally {
      server.close()
    }
  },
)

test("a stream's name loses its password and its token", () => {
  assert.is(
    withoutSecrets('rtsp://admin:p@ss@camera.example:554/main?token=1 failed'),
    'rtsp://camera.example:554/main failed',
  )
})

test.run()
