import {readFileSync, renameSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {parseHTML} from 'linkedom'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {findMistakes} from '#core/steps/report/mistakes.js'
import {writeReport} from '#core/steps/report/report.js'
import {scoredPhoto} from '#core/vision/metrics/photo.js'
import {CLASSES, drawDataset} from '../../../../fixtures/field.js'
import {simulatePredictions} from '../../../../fixtures/simulate.js'
import {inChromium} from '../../../support/browser.js'
import {found, fruit, listener, manifestOf, photo, score} from '../../../support/scoring.js'
import {scratchFolder} from '../../../support/scratch.js'

const AWKWARD = {ripe: '"></svg><script>throw 1</script>', unripe: '=1+1'}
const FILE = process.platform === 'win32' ? '=1+1.jpg' : '<script>&amp;.jpg'
const HISTORY = `epoch,seconds,images,learningRate,loss,box,<i>class,map50,map,precision,recall
1,5,8,0.01,3,2,1,,,,
2,9,16,0.01,2,1.5,0.5,0.4,0.2,0.5,0.4
3,14,24,0.01,1.5,1.2,0.3,0.6,0.3,0.7,0.6
`

/** The report of a run whose classes, and one of whose photos, have names that look like code. */
async function awkwardReport() {
  const root = scratchFolder()
  const drawn = await drawDataset(root, 6)
  renameSync(join(root, drawn.images[0].path), join(root, FILE))
  drawn.images[0].path = FILE
  const renamed = ({images, ...rest}) => ({
    ...rest,
    classes: Object.values(AWKWARD),
    images: images.map((image) => ({...image, boxes: image.boxes.map((box) => ({...box, class: AWKWARD[box.class]}))})),
  })
  const [labels, predictions] = [drawn, simulatePredictions(drawn, 0)].map(renamed)
  const photos = labels.images.map((image, index) =>
    scoredPhoto(image, predictions.images[index].boxes, labels.classes),
  )
  const model = {path: join(root, 'model.onnx'), arch: '<script>', precision: 'fp32'}
  const evaluation = {...(await score(predictions, labels)), model}
  writeFileSync(join(root, 'history.csv'), HISTORY)
  await writeReport(root, {evaluation, photos, root})
  return {path: join(root, 'index.html'), evaluation, strict: await score(predictions, labels, {confidence: 0.99})}
}

const documentAt = (path) => parseHTML(readFileSync(path, 'utf8')).document
const textsOf = (document, selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent.trim())
const report = await awkwardReport()

test('each kind of mistake is told apart, and no label is blamed for a box that the model is sure of', () => {
  const truth = [fruit('ripe', 0), fruit('ripe', 1), fruit('unripe', 2), fruit('ripe', 2)]
  const predictions = [
    found('ripe', 0, 0.7),
    found('ripe', 0, 0.3),
    found('unripe', 1, 0.9),
    found('ripe', 3, 0.8),
    found('ripe', 4, 0.2),
  ]
  const mistakes = findMistakes([scoredPhoto(photo('a.jpg', truth), predictions, CLASSES)])
  assert.equal(
    Object.values(mistakes).map((kind) => kind.map(({text}) => text)),
    [
      ['ripe, taken for unripe 0.90', 'unripe, not seen at all', 'ripe, not seen at all', 'ripe, scored 0.70'],
      ['unripe 0.90, labelled ripe', 'ripe 0.80, no label', 'ripe 0.30, found twice', 'ripe 0.20, no label'],
      ['ripe, labelled again as unripe'],
    ],
  )
})

test("a run's curves have every loss term, and no point where an epoch was not validated", () => {
  const [loss, scores] = ['Loss', 'Scores on val'].map(
    (title) => documentAt(report.path).querySelector(`[aria-label="${title} by epoch"]`).parentNode,
  )
  assert.equal(textsOf(loss, 'li'), ['loss', 'box', '<i>class'])
  const pointsOf = (card) => card.querySelector('[aria-label="line"] path').getAttribute('d').split('L').length
  assert.equal([pointsOf(loss), pointsOf(scores)], [3, 2])
  assert.is(scores.querySelector('[aria-label="dot"]').children.length, 2)
})

test('the page leads with missed fruit, false alarms and the counting error', async () => {
  const folder = scratchFolder()
  const truth = [0, 1, 2, 3, 4].map((place) => fruit('ripe', place))
  const guesses = [...[0, 1, 2].map((place) => found('ripe', place, 0.9)), found('unripe', 3, 0.9)]
  await score(manifestOf([photo('a.jpg', guesses)]), manifestOf([photo('a.jpg', truth)]), {report: folder})
  const document = documentAt(join(folder, 'index.html'))
  assert.equal(textsOf(document, '.headline b').slice(0, 3), ['40%', '25%', '-20%'])
  assert.equal(textsOf(document, 'header tbody tr:first-child td').slice(0, 4), ['5', '3', '2', '0'])
})

test('a page is still made without photos or without fruit, and replaces an earlier one', async () => {
  const folder = scratchFolder()
  for (const boxes of [[fruit('ripe', 0)], []]) {
    const reporter = listener()
    await score(manifestOf([photo('a.jpg', [])]), manifestOf([photo('a.jpg', boxes)]), {report: folder, reporter})
    assert.match(reporter.said.join(), 'no pictures of 1')
    assert.is(textsOf(documentAt(join(folder, 'index.html')), '.mistake').length, boxes.length)
    assert.not.match(readFileSync(join(folder, 'index.html'), 'utf8'), /NaN|undefined/)
  }
})

test('in Chromium: no errors or requests, names stay text, nothing overflows, and the slider works', async () => {
  await inChromium(report.path, async (page) => {
    assert.is(await page.locator('script').count(), 1)
    for (const name of Object.values(AWKWARD)) {
      for (const place of ['th', '.legend li', '.mistake b'])
        assert.match((await page.locator(place).allTextContents()).join(), name)
    }
    assert.match(await page.locator('body').textContent(), FILE)

    const shown = (kind) => page.locator(`#${kind} .mistake:visible`).count()
    const before = [await shown('misses'), await shown('falseAlarms')]
    assert.match(await page.locator('#figures').textContent(), `recall ${report.evaluation.recall.toFixed(3)}`)
    await page.locator('#threshold').press('End')
    assert.match(await page.locator('#figures').textContent(), `recall ${report.strict.recall.toFixed(3)}`)
    assert.ok((await shown('misses')) > before[0] && (await shown('falseAlarms')) < before[1])
  })
})

test.run()
