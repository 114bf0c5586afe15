// How often --stages, and a plain hue count, agree with the model-labelled stages in stages-labels.csv.
// Usage: node bench/detection/stages.js DATA [tuned|held-out] [MODEL], where DATA holds luke/ and open-field/
import {readFile} from 'node:fs/promises'
import {join} from 'node:path'
import {parse} from 'csv-parse/sync'
import {readPixels} from '#core/media/image/photo.js'
import {loadLabels} from '#core/steps/dataset/load.js'
import {openRipenessNetwork} from '#core/vision/ripeness/by-network.js'
import {ramp} from '#core/vision/ripeness/cells.js'
import {stageOf} from '#core/vision/ripeness/classes.js'
import {gradeBoxes, STAGES} from '#core/vision/ripeness/stages.js'

const [folder, part = 'held-out', model = 'berry'] = process.argv.slice(2)

/** The share of the middle 60% of the box that is saturated and within 20° of red. */
function hueCount({data, width}, [left, top, right, bottom]) {
  let [red, all] = [0, 0]
  for (let y = Math.floor(0.8 * top + 0.2 * bottom); y < 0.2 * top + 0.8 * bottom; y++) {
    for (let x = Math.floor(0.8 * left + 0.2 * right); x < 0.2 * left + 0.8 * right; x++, all++) {
      const [r, g, b] = data.subarray(3 * (y * width + x))
      const chroma = r - Math.min(g, b)
      if (chroma > 0.3 * r && 3 * Math.abs(g - b) < chroma) red++
    }
  }
  return red / all
}

function tinted(pixels, gains) {
  const data = new Uint8ClampedArray(pixels.data.length)
  for (let at = 0; at < data.length; at++) data[at] = pixels.data[at] * gains[at % 3]
  return {...pixels, data}
}

/** Changes the box and its surroundings. `change` gets a value and its place, with the box from −1 to 1. */
function relit(pixels, [left, top, right, bottom], change) {
  const data = new Uint8ClampedArray(pixels.data)
  for (let row = 0; row < pixels.height; row++) {
    const y = (2 * row - top - bottom) / (bottom - top)
    for (let column = 0; column < pixels.width && Math.abs(y) < 1.5; column++) {
      const x = (2 * column - left - right) / (right - left)
      const start = 3 * (row * pixels.width + column)
      if (Math.abs(x) < 1.5) for (let at = start; at < start + 3; at++) data[at] = change(data[at], x, y)
    }
  }
  return {...pixels, data}
}

const glare = (x, y) => 0.06 + 0.9 * Math.exp(-((x + 0.2) ** 2 + (y + 0.1) ** 2) / 0.06)
const LIGHTS = {
  'as taken': (pixels) => pixels,
  shade: (pixels, box) => relit(pixels, box, (value, x, y) => value * (0.35 + 0.4 * ramp(x + y, -0.2, 0.2))),
  glare: (pixels, box) => relit(pixels, box, (value, x, y) => value + (255 - value) * glare(x, y)),
  warm: (pixels) => tinted(pixels, [1.12, 1, 0.8]),
  cool: (pixels) => tinted(pixels, [0.88, 1, 1.18]),
  green: (pixels) => tinted(pixels, [0.92, 1.06, 0.92]),
}

const photos = new Map()
for (const name of ['luke', 'open-field']) {
  const {images} = await loadLabels(join(folder, name))
  for (const image of images) photos.set(`${name}/${image.path}`, image)
}

const labels = parse(await readFile(new URL('stages-labels.csv', import.meta.url)), {columns: true})
const network = await openRipenessNetwork(model)
const results = {}
let timed
for (const {photo, box, stage} of labels.filter((label) => label.part === part)) {
  const pixels = await readPixels(join(folder, photo))
  const {boxes} = photos.get(photo)
  if (boxes.length > (timed?.boxes.length ?? 0)) timed = {pixels, boxes}
  for (const [light, change] of Object.entries(LIGHTS)) {
    const lit = change(pixels, boxes[box].xyxy)
    const byNetwork = new Map([[boxes[box], await network?.ripenessOf(lit, boxes[box], lit)]])
    const found = {
      '--stages': gradeBoxes(lit, boxes, undefined, lit, byNetwork)[box].class,
      'hue count': stageOf(hueCount(lit, boxes[box].xyxy)),
    }
    for (const [method, answer] of Object.entries(found)) {
      results[`${light}, ${method}`] ??= []
      results[`${light}, ${method}`].push({stage, agrees: answer === stage})
    }
  }
}

function summary(outcomes) {
  const groups = [['all', outcomes], ...STAGES.map((name) => [name, outcomes.filter(({stage}) => stage === name)])]
  const percent = (group) => Math.round((100 * group.filter(({agrees}) => agrees).length) / group.length)
  return Object.fromEntries(groups.map(([name, group]) => [`${name} (${group.length}), %`, percent(group)]))
}
console.table(Object.fromEntries(Object.entries(results).map(([name, outcomes]) => [name, summary(outcomes)])))

const start = process.cpuUsage()
for (let round = 0; round < 100; round++) gradeBoxes(timed.pixels, timed.boxes)
const {user, system} = process.cpuUsage(start)
console.log(
  `${((user + system) / 1000 / 100 / timed.boxes.length).toFixed(2)} ms of CPU time to count the red pixels of a box`,
)
