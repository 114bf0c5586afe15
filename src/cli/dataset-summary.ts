import type {Manifest} from '../core/base/documents/manifest.js'
import {area} from '../core/base/geometry/box.js'
import type {Dataset} from '../core/steps/dataset/build.js'
import {splitSummary} from './split-summary.js'
import {table} from './table.js'

/** Sizes are shown as a network sees them, with the photo's long side scaled to this. */
const LONG_SIDE = 640
const SMALL_SIDE = 16

function classTable({classes, images}: Manifest): string {
  const tallies = new Map(classes.map((name) => [name, {photos: new Set<object>(), sides: [] as number[], ignored: 0}]))
  for (const image of images) {
    for (const box of image.boxes ?? []) {
      const tally = tallies.get(box.class)
      if (tally && box.ignore) tally.ignored++
      if (!tally || box.ignore) continue
      tally.photos.add(image)
      tally.sides.push((Math.sqrt(area(box.xyxy)) * LONG_SIDE) / Math.max(image.width, image.height))
    }
  }
  const rows = [...tallies].map(([name, {photos, sides, ignored}]) => {
    sides.sort((a, b) => a - b)
    const sizes = [0, sides.length >> 1, sides.length - 1].map((at) => (sides.length > 0 ? Math.round(sides[at]) : '-'))
    return [name, photos.size, sides.length, ignored, ...sizes, sides.filter((side) => side < SMALL_SIDE).length]
  })
  const heading = ['', 'photos', 'boxes', 'ignored', 'smallest', 'median', 'largest', `under ${SMALL_SIDE}`]
  return `${table([heading, ...rows])}\nBox sizes are in pixels, with each photo scaled to ${LONG_SIDE}.`
}

export function datasetSummary({manifest, findings}: Dataset): string {
  const list = findings.length > 0 ? ['Findings', ...findings.map((finding) => `- ${finding}`)] : ['No findings.']
  return [splitSummary(manifest), classTable(manifest), list.join('\n')].join('\n\n')
}
