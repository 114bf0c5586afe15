// Whether examples/onnx_detect.py finds what the library finds. Exits with 1 if not.
// Usage: node bench/detection/python-example.js PYTHON [MODEL]    PYTHON has onnxruntime and Pillow
import {execFileSync} from 'node:child_process'
import {join} from 'node:path'
import {seededRandom} from '#core/base/random.js'
import {loadDetector} from '#core/index.js'
import {pixelsToSharp} from '#core/media/image/photo.js'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {Renderer} from '#core/vision/render/render.js'
import {randomScene} from '#core/vision/render/scenes.js'
import {openModel} from '#core/weights/export/open-model.js'
import {here, temporaryFolder} from '../support/programs.js'

// In FP32, as INT8 turns a last bit of difference in the input into another order of equal boxes.
const [python, model = here('../../models/berry.safetensors')] = process.argv.slice(2)
if (!python) throw new Error('Usage: node bench/detection/python-example.js PYTHON [MODEL]')

const {model: graph, facts} = await openModel(model)
const folder = temporaryFolder()
const path = join(folder, 'model.onnx')
await writeOnnx(graph, facts, path)
// At the model's own size, as libraries scale photos a little differently. Each needs other padding.
const sizes = [0.41, 0.5625, 0.7, 0.93].flatMap((ratio) => [
  {width: facts.size, height: Math.round(ratio * facts.size)},
  {width: Math.round(ratio * facts.size), height: facts.size},
])
const photos = sizes.map((_, index) => join(folder, `${index}.png`))
for (const [index, size] of sizes.entries()) {
  const scene = randomScene(seededRandom('example', index), {...size, layout: 'hanging', focal: 600, distance: 0.35})
  await pixelsToSharp(new Renderer(size).render(scene).pixels).toFile(photos[index])
}

const {outline, points} = facts.outputs ?? {}
const detector = await loadDetector(path, {outlines: Boolean(outline), points: Boolean(points)})
const lines = String(execFileSync(python, [here('../../examples/onnx_detect.py'), path, ...photos]))
  .trim()
  .split('\n')
const placesOf = ({xyxy, outline = [], points = {}}) => [xyxy, ...outline, ...Object.values(points)].flat()
// Not ripeness, which the library averages with a count of red pixels.
const sharesOf = ({score, visible = 0}) => [score, visible]
const worst = {pixels: 0, share: 0}
let [fruit, differing] = [0, 0]
for (const {path, boxes: theirs} of lines.map((line) => JSON.parse(line))) {
  const {boxes} = await detector.detect(path)
  fruit += boxes.length
  if (boxes.map((box) => box.class).join() !== theirs.map((box) => box.class).join()) {
    differing++
    continue
  }
  const gap = (valuesOf) =>
    boxes.flatMap((box, at) => valuesOf(box).map((value, index) => Math.abs(value - valuesOf(theirs[at])[index])))
  worst.pixels = Math.max(worst.pixels, ...gap(placesOf))
  worst.share = Math.max(worst.share, ...gap(sharesOf))
}
await detector.release()
console.log(`${fruit} fruit in ${photos.length} photos, of which ${differing} have other boxes in Python.`)
console.log(
  `The largest differences are ${worst.pixels.toFixed(3)} px, and ${worst.share.toFixed(4)} in a score or share.`,
)
if (!(fruit > 0 && differing === 0 && worst.pixels < 0.05 && worst.share < 0.002)) process.exitCode = 1
