// Thresholds under which counts are unbiased on farms that the model never learnt from.
import {loadDetector} from '#core/index.js'
import {COUNT_IOU, detectAll, FARMS, loadFarm, matched} from '../bench/support/farms.js'

const RIPE = ['red-70', 'red-100', 'ripe']
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length

/** The score that leaves as many boxes as there are fruit. */
const balanced = (guesses, fruit) => guesses[fruit - 1].score

/** Each farm gives its own thresholds, and weighs the same in their mean. */
export async function fitThresholds(model, data) {
  const detector = await loadDetector(model, {confidence: 0.01})
  const fits = []
  for (const name of FARMS) {
    const photos = await detectAll(detector, await loadFarm(data, name))
    const guesses = matched(photos, COUNT_IOU)
    // A fruit belongs to the class that the model gives it, if any, as farms differ on where ripe begins.
    const given = new Map(guesses.map((guess) => [guess.hit, guess.class]))
    const classes = photos.flatMap(({truth}) =>
      truth.map((box) => given.get(box) ?? (RIPE.includes(box.class) ? 'ripe' : 'unripe')),
    )
    const fit = (name) =>
      balanced(
        guesses.filter((box) => box.class === name),
        classes.filter((other) => other === name).length,
      )
    fits.push({ripe: fit('ripe'), unripe: fit('unripe'), all: balanced(guesses, classes.length)})
  }
  await detector.release()
  // Rounded down to hundredths: INT8's rounding alone moves the fit by about that much.
  const [ripe, unripe, all] = ['ripe', 'unripe', 'all'].map(
    (key) => Math.floor(100 * mean(fits.map((fit) => fit[key]))) / 100,
  )
  return {threshold: all, thresholds: {ripe, unripe}}
}
