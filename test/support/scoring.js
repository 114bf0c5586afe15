// Small labels and predictions, written by hand.
import {mkdirSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {createManifest} from '#core/base/documents/manifest.js'
import {evaluate} from '#core/steps/evaluate/evaluate.js'

/** A square of 40 px in the `place`th of a row of places that do not touch. */
export function fruit(name, place, more = {}) {
  return {class: name, xyxy: [10 + 50 * place, 20, 50 + 50 * place, 60], ...more}
}

export const found = (name, place, score) => fruit(name, place, {score})

export function photo(path, boxes, more = {}) {
  return {path, width: 256, height: 192, boxes, ...more}
}

export function manifestOf(images, more = {}) {
  return createManifest({root: '/farm', classes: ['ripe', 'unripe'], images, ...more})
}

export const piped = (value, name = 'input') => ({value, name, folder: '/'})

export function score(predictions, labels, options = {}) {
  return evaluate(piped(predictions, 'predictions'), {data: piped(labels, 'labels'), ...options})
}

export function saveJson(folder, name, value) {
  const path = join(folder, name)
  mkdirSync(dirname(path), {recursive: true})
  writeFileSync(path, JSON.stringify(value))
  return path
}

/** A reporter that keeps what it is told in `said`. */
export function listener() {
  const said = []
  return {said, note: (text) => said.push(text), warn: (text) => said.push(text), progress() {}}
}
