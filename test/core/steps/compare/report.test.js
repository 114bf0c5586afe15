import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {compare} from '#core/steps/compare/compare.js'
import {assertRejects} from '../../../support/assert.js'
import {inChromium} from '../../../support/browser.js'
import {colourPhoto} from '../../../support/graphs.js'
import {found, fruit, listener, manifestOf, photo, piped, score} from '../../../support/scoring.js'
import {scratchFolder} from '../../../support/scratch.js'

const AWKWARD = '"></svg><script>&\u0007'
const root = scratchFolder()
await colourPhoto().toFile(join(root, 'a.jpg'))
const withBoxes = (boxes) => manifestOf([photo('a.jpg', boxes)], {root, classes: ['ripe', AWKWARD]})
const labels = withBoxes([fruit('ripe', 0), fruit('ripe', 1), fruit(AWKWARD, 2)])
const evaluations = await Promise.all(
  [
    [found('ripe', 0, 0.9), found('ripe', 1, 0.8), found(AWKWARD, 2, 0.7)],
    [found('ripe', 0, 0.9), found('ripe', 2, 0.8), found('ripe', 3, 0.7)],
  ].map((boxes) => score(withBoxes(boxes), labels, {confidence: 0.5})),
)
const inputs = evaluations.map((evaluation, index) => piped(evaluation, ['right', 'wrong'][index]))

test("each figure is an SVG file that stands alone, and shows its model's errors", async () => {
  const report = scratchFolder()
  await compare(inputs, {report})
  const files = readdirSync(report).filter((name) => name.endsWith('.svg'))
  assert.is(files.length, 8)
  for (const file of files) assert.is((await sharp(join(report, file)).metadata()).format, 'svg')
  const textsIn = (file) =>
    [...readFileSync(join(report, file), 'utf8').matchAll(/>([^<]*)<\/text>/g)].map(([, text]) => text)
  // Half of one class is 51 of the 101 levels of recall.
  assert.equal(textsIn('precision-recall.svg').slice(-2), ['right: 100.0', 'wrong: 25.2'])
  assert.equal(textsIn('confusion-2.svg').slice(0, 8), ['0.50', '1', '0.00', '0', '0.50', '1', '1.00', '1'])
  assert.equal(textsIn('photos.svg').slice(2, 4), ['found 3', 'found 1, missed 1, false alarm 1, wrong class 1'])
  await inChromium(
    join(report, 'index.html'),
    async (page) => {
      assert.equal([await page.locator('.card svg[role=img]').count(), await page.locator('script').count()], [8, 0])
    },
    {mayScroll: true},
  )
})

test("an evaluation from the first release gets a report without curves, and nobody else's file is replaced", async () => {
  const [report, reporter] = [scratchFolder(), listener()]
  const {examples, classes, ...rest} = evaluations[0]
  await compare([piped({...rest, classes: classes.map(({curve, ...others}) => others)})], {report, reporter})
  assert.equal(readdirSync(report).sort(), ['confusion-1.svg', 'index.html'])
  assert.match(reporter.said.join(), 'again for curves')
  await compare(inputs, {report})
  rmSync(join(report, 'index.html'))
  writeFileSync(join(report, 'photos.svg'), 'mine')
  await assertRejects(compare(inputs, {report}), /photos.svg already exists/)
})

test("a legend has the table's AP, and not that of the rounded curve", async () => {
  const report = scratchFolder()
  const classes = evaluations[0].classes.map((figures) => ({...figures, ap50: 0.9994}))
  await compare([piped({...evaluations[0], classes, map50: 0.9994}, 'right')], {report})
  assert.match(readFileSync(join(report, 'precision-recall.svg'), 'utf8'), ': 99.9<')
  assert.match(readFileSync(join(report, 'precision-recall-class-1.svg'), 'utf8'), ': 99.9<')
})

test("an earlier comparison's figures go, but not a kept copy or anyone else's file", async () => {
  const report = scratchFolder()
  await compare(inputs, {report})
  writeFileSync(join(report, 'kept.svg'), readFileSync(join(report, 'confusion-2.svg')))
  writeFileSync(join(report, 'confusion-3.svg'), 'mine')
  await compare(inputs.slice(0, 1), {report})
  const files = readdirSync(report).filter((name) => /confusion|model|kept/.test(name))
  assert.equal(files.sort(), ['confusion-1.svg', 'confusion-3.svg', 'kept.svg', 'precision-recall-model-1.svg'])
})

test.run()
