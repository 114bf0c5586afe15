import {once} from 'node:events'
import {readFileSync, writeFileSync} from 'node:fs'
import {createServer} from 'node:http'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {withoutSecrets} from '#core/base/files/video-names.js'
import {decodeFrames} from '#core/media/video/decode.js'
import {ffmpegBuild, fileInput} from '#core/media/video/ffmpeg.js'
import {liveFrames} from '#core/media/video/live.js'
import {openVideo} from '#core/media/video/open.js'
import {probeVideo} from '#core/media/video/probe.js'
import {assertClose} from '../../../support/assert.js'
import {rtspCamera} from '../../../support/rtsp.js'
import {scratchFolder} from '../../../support/scratch.js'
import {colourVideo, ffmpeg, videoTest, writeVideo} from '../../../support/video.js'

const scratch = (name) => join(scratchFolder(), name)
const pixelAt = ({data, width}, x, y) => [...data.subarray(3 * (y * width + x), 3 * (y * width + x + 1))]

async function framesOf(path, longSide = 640) {
  const frames = []
  for await (const frame of decodeFrames({...(await probeVideo(path)), name: path, input: fileInput(path), longSide}))
    frames.push(frame)
  return frames
}

videoTest('frames of an uneven rate come once each, with their own times', async () => {
  const path = await colourVideo(scratch('-a:b.mkv'), 4, [
    '-vf',
    'setpts=N*N/10/TB',
    ...(await ffmpegBuild()).everyFrame,
  ])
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
  const path = await writeVideo(scratch('a.ts'), [0, 10, 20, 30, 40, 50].map(barAt), size, [
    ...[
      '-vf',
      'tinterlace=interleave_top',
      '-flags',
      '+ildct',
      '-c:v',
      'mpeg2video',
      '-q:v',
      '1',
      '-pix_fmt',
      'yuv420p',
    ],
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

/** Serves each path by its function, on loopback, for as long as `use` runs. */
async function serving(routes, use) {
  const server = createServer(({url}, response) => routes[url](response)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  try {
    await use(`http://127.0.0.1:${server.address().port}`)
  } finally {
    server.close().closeAllConnections()
  }
}

/** The frames that come, and the message of the fault that ends them. */
async function drained(coming, pause = 0) {
  const frames = []
  try {
    for await (const frame of coming) await setTimeout(pause, frames.push(frame))
    return {frames}
  } catch ({message}) {
    return {frames, fault: message}
  }
}

videoTest('HDR and wide gamuts come in their true colours, from a file and from an address', async () => {
  // zimg's Y, Cb and Cr for the red 190, 40, 50 in BT.2020, with white paper at 203 cd/m².
  const reds = {smpte2084: [358, 473, 590], 'arib-std-b67': [342, 444, 674], bt709: [381, 446, 667]}
  for (const [transfer, [y, cb, cr]] of Object.entries(reds)) {
    const path = scratch('hdr.mkv')
    const tags = `setparams=range=tv:color_trc=${transfer}:color_primaries=bt2020:colorspace=bt2020nc`
    const named = ['-color_trc', transfer, '-color_primaries', 'bt2020', '-colorspace', 'bt2020nc']
    const red = `color=s=32x32,format=yuv420p10le,lutyuv=y=${y}:u=${cb}:v=${cr},${tags}`
    ffmpeg('-f', 'lavfi', '-i', red, '-frames', 1, ...named, '-c:v', 'ffv1', path)
    await serving({'/': (response) => response.end(readFileSync(path))}, async (address) => {
      const frames = [...(await framesOf(path)), ...(await drained(liveFrames(address, 64))).frames]
      assertClose(
        frames.flatMap(({photo}) => pixelAt(photo, 9, 9)),
        [190, 40, 50, 190, 40, 50],
        8,
        transfer,
      )
    })
  }
})

/** Three seconds of a picture that moves, so that each frame has its share of the bytes. */
function movingVideo(name, ...options) {
  const path = scratch(name)
  ffmpeg('-f', 'lavfi', '-i', 'testsrc2=s=96x64:r=30:d=3,noise=alls=20:allf=t', '-g', 15, ...options, path)
  return path
}

videoTest('a file with a hole or without its end is a fault, in every container', async () => {
  for (const [name, ...options] of [['a.mp4', '-movflags', 'faststart'], ['a.mkv'], ['a.ts'], ['a.avi'], ['a.h264']]) {
    const path = movingVideo(name, ...options)
    const whole = readFileSync(path)
    const at = (share) => Math.round(share * whole.length)
    const faultOf = async (bytes) => {
      writeFileSync(path, bytes)
      return (await drained((await openVideo({file: path}, {longSide: 16})).frames)).fault
    }
    assert.is(await faultOf(whole), undefined)
    assert.match(await faultOf(whole.subarray(0, at(0.6))), /breaks off/, name)
    assert.match(await faultOf(Buffer.from(whole).fill(0, at(0.2), at(0.6))), /is damaged|breaks off/, name)
  }
})

videoTest('a frame of a file can be had again larger, and the frames go on from it at that size', async () => {
  const path = movingVideo('a.mp4', '-frames', 6)
  const [expected, frames] = [await framesOf(path), []]
  for await (const frame of (await openVideo({file: path}, {longSide: 32})).frames) {
    frames.push({...frame, photo: frame.frame === 3 ? await frame.enlarge(640) : frame.photo})
  }
  assert.equal(
    frames.map(({frame, time}) => [frame, time]),
    expected.map(({frame, time}) => [frame, time]),
  )
  assert.equal(
    frames.map(({photo}, at) => photo.data.equals(expected[at].photo.data)),
    [false, false, false, true, true, true],
  )
})

videoTest('a recording that was joined between key frames is whole', async () => {
  const path = movingVideo('a.ts')
  writeFileSync(path, readFileSync(path).subarray(188 * 30))
  assert.ok((await framesOf(path)).length >= 60)
})

videoTest('a slow reader loses frames of a stream and ends on its newest, but loses none of a recording', async () => {
  const files = {'/stream': movingVideo('a.mkv', '-live', 1), '/recording': movingVideo('a.mkv', '-frames', 12)}
  const routes = Object.entries(files).map(([url, path]) => [url, (response) => response.end(readFileSync(path))])
  await serving(Object.fromEntries(routes), async (address) => {
    const live = await drained(liveFrames(`${address}/stream`, 64), 200)
    assert.equal([live.frames.length < 90, live.frames.at(-1).frame, live.fault], [true, 89, undefined])
    const {frames} = await drained(liveFrames(`${address}/recording`, 64), 10)
    assert.equal(
      frames.map(({frame}) => frame),
      [...Array(12).keys()],
    )
  })
})

videoTest('a stream that drops or stalls is a fault, after the frames that came', async () => {
  const [stream, recording] = [movingVideo('a.ts'), movingVideo('a.mkv')].map((path) => readFileSync(path))
  const most = (bytes) => bytes.subarray(0, 188 * Math.round(bytes.length / 250))
  const routes = {
    '/drops': (response) => response.write(most(stream), () => response.socket.end()),
    '/stalls': (response) => response.write(stream),
    '/cut': (response) => response.end(most(recording)),
  }
  await serving(routes, async (address) => {
    for (const url of Object.keys(routes)) {
      const {frames, fault} = await drained(liveFrames(address + url, 64, undefined, 1))
      assert.ok(frames.length > 0)
      assert.match(fault, /breaks off after/, url)
    }
  })
})

videoTest('an RTSP camera gives its frames, and a fault when it drops', async () => {
  const camera = await rtspCamera(readFileSync(movingVideo('a.ts')))
  const {frames, fault} = await drained(liveFrames(camera, 64))
  assert.equal(frames.at(-1).size, {width: 96, height: 64})
  assert.match(fault, /breaks off after/)
})

test("a stream's name loses its password and its token", () => {
  assert.is(
    withoutSecrets('rtsp://admin:p@ss@camera.example:554/main?token=1 failed'),
    'rtsp://camera.example:554/main failed',
  )
})

test.run()
