// Predictions as a terminal shows them.

import {isAbsolute} from 'node:path'
import type {Box, Manifest} from '../core/base/documents/manifest.js'
import {shown} from '../core/base/wording.js'
import {createTally} from '../core/steps/count/tally.js'
import {table} from './table.js'

interface Row {
  path: string
  error?: string
  boxes?: Pick<Box, 'class'>[]
}

const MOST_PHOTOS = 20
/** A model of many classes gets columns only for those that it found. */
const MOST_EMPTY_COLUMNS = 6

/** Boxes summed over frames would mislead, so tracked fruit is shown as `count` counts it. */
function summariseTracked(manifest: Manifest): string {
  const tally = createTally(manifest, 0)
  for (const image of manifest.images) tally.add(image)
  const images = tally.finish().map(({path, error, fruit}) => ({
    path: isAbsolute(path) ? shown(path) : path,
    error,
    boxes: fruit.map(({box}) => box),
  }))
  return summarise(manifest.classes, images)
}

export function summarisePredictions(manifest: Manifest): string {
  const {classes, images} = manifest
  if (images.some(({boxes}) => boxes?.[0]?.id !== undefined)) return summariseTracked(manifest)
  return summarise(
    classes,
    images.map((image) => (image.frame === undefined ? image : {...image, path: `${image.path} #${image.frame}`})),
  )
}

function summarise(classes: string[], images: Row[]): string {
  const count = (photos: Row[], name: string) =>
    photos.reduce((sum, {boxes = []}) => sum + boxes.filter((box) => box.class === name).length, 0)
  const columns = classes.filter((name) => classes.length <= MOST_EMPTY_COLUMNS || count(images, name) > 0)
  const rows = images
    .slice(0, MOST_PHOTOS)
    .map((image) => [image.path, ...columns.map((name) => (image.error ? '-' : count([image], name)))])
  if (images.length > MOST_PHOTOS) rows.push([`and ${(images.length - MOST_PHOTOS).toLocaleString('en')} more`])
  if (images.length > 1) rows.push(['total', ...columns.map((name) => count(images, name))])
  return table([['file', ...columns], ...rows])
}
