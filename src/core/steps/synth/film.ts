// A video of a rendered row, with a manifest that knows each fruit: a count with a true answer.
import {join, resolve} from 'node:path'
import {pMapIterable} from 'p-map'
import {writeDocument} from '../../base/documents/document.js'
import {
  type Box,
  createManifest,
  type ImageEntry,
  type Manifest,
  manifestDocument,
} from '../../base/documents/manifest.js'
import {UsageError} from '../../base/errors.js'
import {silent} from '../../base/reporter.js'
import {startPool} from '../../base/system/pool.js'
import {defaultThreads} from '../../base/system/threads.js'
import {startEncoder} from '../../media/video/encode.js'
import {type CameraKind, FRAMES_PER_SECOND} from '../../vision/render/camera-path.js'
import {RENDERED_CLASSES} from '../../vision/render/labels.js'
import type {RowOptions, rowFilm} from '../../vision/render/row.js'
import {assertEmptyFolder, type SynthOptions} from './synth.js'

export interface FilmOptions extends Omit<SynthOptions, 'backgrounds' | 'depth'> {
  camera?: CameraKind
}

const VIDEO = 'row.mp4'
/** The manifest must stay small enough to read back. */
const MOST_FRAMES = 3000
/** A fruit counts if at least this share of it shows in some frame. */
const COUNTED_FROM = 0.5

/** Numbers the fruit from 1, and marks as `ignore` every box of a fruit that does not count. */
function settle(boxes: Box[]): number {
  const counted = new Set(boxes.filter(({visible = 1, ignore}) => visible >= COUNTED_FROM && !ignore).map(({id}) => id))
  const numbers = new Map([...new Set(boxes.map(({id}) => id))].map((id, at) => [id, at + 1]))
  for (const box of boxes) Object.assign(box, !counted.has(box.id) && {ignore: true}, {id: numbers.get(box.id)})
  return counted.size
}

/** `count` is the number of frames. */
export async function filmRow(options: FilmOptions): Promise<Manifest> {
  const {count: frames, out, camera = 'walk', seed = 0, size: width = 640, threads = defaultThreads()} = options
  const {reporter = silent} = options
  if (frames > MOST_FRAMES)
    throw new UsageError(`a video has at most ${MOST_FRAMES} frames\n  Film several rows, each with its own --seed.`)
  if (!options.force) await assertEmptyFolder(out)
  const size = {width, height: 2 * Math.round((9 / 32) * width)}
  const encoder = await startEncoder(join(out, VIDEO), {...size, framesPerSecond: FRAMES_PER_SECOND})

  const row: RowOptions = {...size, camera, frames, seed}
  const workers = Math.min(threads, frames)
  const pool = startPool<number, ReturnType<ReturnType<typeof rowFilm>>>(
    new URL('./film-worker.js', import.meta.url),
    workers,
    row,
  )
  const images: ImageEntry[] = []
  try {
    for await (const {pixels, boxes} of pMapIterable(Array(frames).keys(), (frame) => pool.run(frame), {
      concurrency: 2 * workers,
    })) {
      await encoder.write(pixels.data)
      const frame = images.length
      const time = Math.round((1000 * frame) / FRAMES_PER_SECOND) / 1000
      images.push({path: VIDEO, frame, time, ...size, boxes: boxes.map(({outline, points, cutXyz, ...box}) => box)})
      reporter.progress('Rendering', images.length, frames)
    }
  } finally {
    await pool.close()
  }
  await encoder.finish()

  const fruit = settle(images.flatMap(({boxes = []}) => boxes))
  const manifest = createManifest({root: resolve(out), classes: RENDERED_CLASSES, images})
  await writeDocument(manifestDocument, manifest, join(out, 'manifest.json'))
  reporter.note(`Wrote ${join(out, VIDEO)}, in which ${fruit} fruit are at least half visible at some time.`)
  return manifest
}
