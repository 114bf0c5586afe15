import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {recipeFor} from '#core/steps/train/recipe.js'
import {progressOf, stepAt} from '#core/steps/train/schedule.js'
import {assertClose} from '../../../support/assert.js'

const paper = {recipe: recipeFor('rtf-yolo', 16, {name: 'paper'}), batch: 16, epochs: 300}

// With 1,600 photos, three epochs of warm-up are 300 batches.
for (const [batches, progress, expected] of [
  [0, 0, {rate: 0, biasRate: 0.1, momentum: 0.8, batches: 1}],
  [100, 0, {rate: 0.01 / 3, biasRate: 0.07, momentum: 0.8 + 0.137 / 3, batches: 2}],
  [15_000, 0.5, {rate: 0.00505, biasRate: 0.00505, momentum: 0.937, batches: 4}],
  [30_000, 1, {rate: 0.0001, emaDecay: 0.9999 * (1 - Math.exp(-1)), statisticRate: 0.03}],
]) {
  test(`the paper's schedule after ${batches} batches`, () => {
    const step = stepAt(paper, 1600, {images: 16 * batches, updates: 1999}, progress)
    for (const [name, value] of Object.entries(expected)) assertClose(step[name], value, 1e-9, name)
  })
}

test("the paper's warm-up lasts 100 batches on a small set, unless time is short", () => {
  const position = {images: 16 * 50, updates: 30}
  assertClose(stepAt(paper, 16, position, 0.2).momentum, 0.8685, 1e-9)
  assertClose(stepAt({...paper, minutes: 1}, 16, position, 0.2).momentum, 0.937, 1e-9)
})

test('progress follows the epochs or the clock, whichever is ahead, and leaves time to finish', () => {
  assert.is(progressOf({epochs: 10}, 100, {images: 250, seconds: 999}), 0.25)
  assert.is(progressOf({epochs: 10, minutes: 1}, 100, {images: 250, seconds: 30}), 0.5)
  assert.is(progressOf({minutes: 1}, 100, {images: 250, seconds: 55}, 5), 1)
})

test.run()
