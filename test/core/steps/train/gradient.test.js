import {test} from 'uvu'
import {layoutOf, networkSpec} from '#core/nn/model/network.js'
import {gradientComputation} from '#core/steps/train/gradient.js'
import {recipeFor} from '#core/steps/train/recipe.js'
import {elementsOf, targetsOf} from '../../../support/targets.js'
import {assertNear, RUNNERS, randomValues, reference} from '../../../support/tensors.js'

const shape = {images: 2, canvas: 64, boxes: 3, classes: 2}

for (const [arch, width] of [
  ['berry', 0.125],
  ['rtf-yolo', 1 / 128],
]) {
  test(`the whole gradient graph of ${arch} matches the pure-JS backend`, async () => {
    const network = networkSpec(arch, ['ripe', 'unripe'], width)
    const layout = layoutOf(network)
    const computation = gradientComputation({network, recipe: recipeFor(arch, 2, {})}, shape)
    const values = {
      weights: layout.initial(0),
      images: Uint8Array.from(randomValues('images', 2 * 64 * 64 * 3, [0, 256])),
      ...elementsOf(
        targetsOf(
          [
            [
              [0, 3, 5, 26, 32],
              [1, 20, 9, 61, 58],
            ],
            [[1, 37, 21, 50, 39]],
          ],
          {size: 64},
        ),
      ),
    }
    const {gradient, ...terms} = reference(computation, values)
    for (const run of Object.values(RUNNERS)) {
      const found = await run(computation, values)
      for (const term in terms) assertNear(found[term], terms[term], 1e-4, term)
      const [learnt, observed] = [[0, layout.learntSize], [layout.learntSize]].map((range) =>
        [found.gradient, gradient].map((all) => all.subarray(...range)),
      )
      assertNear(...learnt, 2e-3, 'gradient')
      assertNear(...observed, 1e-4, 'statistics')
    }
  })
}

test.run()
