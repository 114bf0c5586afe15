// How often the 95% intervals of `count --calibrate` hold the truth on simulated farms of 60 plots.
// Usage: node bench/counting/coverage.js [FARMS]
import {seededRandom} from '#core/base/random.js'
import {coverageOf, simulateFarm} from '../../fixtures/farm.js'

const FARMS = {
  '100 fruit a plot, 62% ± 9% in sight': {},
  '12 fruit a plot': {fruit: 12},
  'very uneven foliage, ± 17%': {foliage: 0.8},
  'even foliage, ± 2%': {foliage: 0.1},
  'plots of much the same yield': {spread: 0.2},
  'plots of very different yield': {spread: 0.9},
  '15 false alarms a plot': {falseAlarms: 15},
  'fuller plots hide more': {crowding: 0.7},
  'three dates, all known': {dates: 3},
  'three dates, the first known': {dates: 3, knownDates: 1},
}
const KNOWN = [5, 10, 30]
const count = Number(process.argv[2] ?? 1000)
const percent = (share) => (100 * share).toFixed(1)

console.log(
  `| farm | ${KNOWN.map((known) => `${known} known: total, plot, refused`).join(' | ')} |\n|${' --- |'.repeat(4)}`,
)
for (const [name, {knownDates = Infinity, ...options}] of Object.entries(FARMS)) {
  const random = seededRandom('coverage', name)
  const farms = Array.from({length: count}, () => simulateFarm(random, options))
  const cells = KNOWN.map((known) => {
    const {total, single, refused} = coverageOf(farms, ({plot, date}) => plot < known && date < knownDates)
    return `${percent(total)}, ${percent(single)}, ${Math.round(100 * refused)}`
  })
  console.log(`| ${name} | ${cells.join(' | ')} |`)
}
