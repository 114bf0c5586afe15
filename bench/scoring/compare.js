// How often `compare` calls a difference real, between simulated detectors of equal quality and with one made better.
// Usage: node bench/scoring/compare.js [TEST_SETS]
import {table} from '#cli/table.js'
import {seededRandom} from '#core/base/random.js'
import {mean} from '#core/base/statistics.js'
import {compare} from '#core/steps/compare/compare.js'
import {simulateLabels} from '../../fixtures/simulate.js'
import {evaluated} from '../../test/support/comparing.js'
import {piped} from '../../test/support/scoring.js'

const sets = Number(process.argv[2] ?? 50)
/** Evaluating is the slow part, so each test set gets a pool of detectors, and its comparisons are drawn from that. */
const [POOL, COMPARISONS] = [9, 12]
/** In logits of the score. */
const GAIN = 1.25

/** `luck` is how much the skill varies from seed to seed. */
const CASES = [
  {name: 'one seed', test: 'models', seeds: 1, luck: 0},
  {name: 'three seeds', test: 'architectures', seeds: 3, luck: 0.25},
]

async function differenceBetween(first, second) {
  const named = (side, arch) => side.map((each) => piped({...each, model: {...each.model, arch}}))
  return (await compare([...named(first, 'first'), ...named(second, 'second')])).rows[1].againstBaseline
}

const rows = [[`${sets} test sets of 85 photos`, 'mAP50 gain', 'called real', 'mAP50:95 gain', 'called real']]
for (const {name, test, seeds, luck} of CASES) {
  const results = {equal: [], better: []}
  for (let set = 0; set < sets; set++) {
    const random = seededRandom(name, set)
    const labels = simulateLabels(`${name}/${set}`, {photos: 85})
    const train = (kind, skill, length) =>
      Promise.all(
        Array.from({length}, (_, seed) =>
          evaluated(labels, `${kind}${set}`, {seed, skill: skill + luck * random.normal()}),
        ),
      )
    const [pool, better] = [await train('equal', 0, POOL), await train('better', GAIN, seeds)]
    results.better.push(await differenceBetween(pool.slice(0, seeds), better))
    for (let comparison = 0; comparison < COMPARISONS; comparison++) {
      const drawn = random.shuffled(pool)
      results.equal.push(await differenceBetween(drawn.slice(0, seeds), drawn.slice(-seeds)))
    }
  }
  for (const [kind, differences] of Object.entries(results)) {
    const percent = (pick) => (100 * mean(differences.map(pick))).toFixed(1)
    const cells = ['map50', 'map'].flatMap((metric) => [
      percent((each) => each[metric].difference),
      `${percent((each) => Number(each[metric][test].real))}%`,
    ])
    rows.push([`${kind}, ${name}`, ...cells])
  }
}
console.log(table(rows))
