import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {evaluationDocument} from '#core/base/documents/evaluation.js'
import {simulateLabels, simulatePredictions, withOutlines} from '../../../../fixtures/simulate.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {found, fruit, listener, manifestOf, photo, score} from '../../../support/scoring.js'

const one = (path, more) => photo(path, [fruit('ripe', 0)], more)
const hit = (path, score = 0.9, more = {}) => photo(path, [found('ripe', 0, score)], more)
const made = (more) => ({
  predicted: {model: '/gone.onnx', confidence: 0.001, size: 320, nmsIou: 0.5, nmsPerClass: false, ...more},
})

test("gives pycocotools' figures, with crowds, tied scores and over 100 boxes in a photo", async () => {
  const labels = simulateLabels(1, {photos: 40, fruit: 12, ignored: 0.1})
  const evaluation = await score(simulatePredictions(labels, 1, {alarms: 100}), labels)
  const {map50, map75, map, sizes, classes, confusion} = evaluationDocument.schema.parse(evaluation)
  // From bench/scoring/evaluate.py on the same boxes.
  const expected = [0.6404226087, 0.4162933392, 0.3813783062, 0.3777255748, 0.3882667211, 0.3759222144]
  assertClose([map50, map75, map, ...sizes.map((size) => size.map)], expected, 1e-9)
  classes.forEach(({precision, recall}, index) => {
    assert.is(recall, confusion[index][index] / confusion[index].reduce((a, b) => a + b))
    assert.is(precision, confusion[index][index] / confusion.reduce((total, row) => total + row[index], 0))
  })
})

test('classes join by name, whatever their order and case', async () => {
  const predictions = manifestOf([photo('a.jpg', [found('Ripe', 0, 0.9)])], {classes: ['Unripe', 'Ripe']})
  const {classes} = await score(predictions, manifestOf([one('a.jpg')]))
  assert.equal(
    classes.map(({name, ap}) => [name, ap]),
    [
      ['ripe', 1],
      ['unripe', null],
    ],
  )
})

test('a labelled class that the detector lacks is left out, and it is an error if none is left', async () => {
  const predictions = manifestOf([hit('a.jpg')], {classes: ['ripe', 'flower']})
  assert.is((await score(predictions, manifestOf([one('a.jpg')]))).map, 1)
  const reporter = listener()
  const both = await score(predictions, manifestOf([photo('a.jpg', [fruit('ripe', 0), fruit('unripe', 1)])]), {
    reporter,
  })
  assert.equal([both.map, both.labels.boxes, both.labels.unscored], [1, 1, ['unripe']])
  assert.match(reporter.said.join(), "leave out the labels' unripe")
  const labels = manifestOf([photo('a.jpg', [fruit('unripe', 0)])])
  await assertRejects(score(predictions, labels), /labels: "ripe", "unripe"\n.*detector: "ripe", "flower"/)
})

test('photos join by path, else by a file name that is unique', async () => {
  const labels = manifestOf([one('x/a.jpg'), photo('y/a.jpg', []), one('y/caf\u00e9.jpg')])
  const byPath = manifestOf([photo('farm/y/a.jpg', []), hit('farm/x/a.jpg'), hit('C:\\b\\cafe\u0301.jpg')], {root: '/'})
  const {f1, missing} = await score(byPath, labels)
  assert.equal([f1, missing], [1, []])
  await assertRejects(score(manifestOf([hit('z/a.jpg')]), labels), /z\/a.jpg could be for x\/a.jpg or for y\/a.jpg/)
  await assertRejects(score(manifestOf([hit('p/café.jpg'), hit('q/café.jpg')]), labels), /both fit/)
  await assertRejects(score(manifestOf([hit('other.jpg')]), labels), /no photo of predictions is among the labels/)
})

test('a photo with an error, of another size or left out is missing, not a miss', async () => {
  const labels = manifestOf(['a', 'b', 'c', 'd'].map((name) => one(`${name}.jpg`)))
  const images = [hit('a.jpg'), photo('b.jpg', undefined, {error: 'truncated'}), hit('c.jpg', 0.9, {width: 512})]
  const {recall, missing} = await score(manifestOf(images), labels)
  assert.is(recall, 1)
  assert.equal(missing, [
    {path: 'b.jpg', error: 'truncated'},
    {path: 'c.jpg', error: 'it is labelled at 256×192, but its predictions are for 512×192'},
    {path: 'd.jpg', error: 'it is not among the predictions'},
  ])
})

test('labels and predictions are never taken for each other', async () => {
  const [labels, predictions] = [manifestOf([one('a.jpg')]), manifestOf([hit('a.jpg')])]
  await assertRejects(score(labels, labels), /holds labels, not predictions/)
  await assertRejects(score(predictions, predictions), /holds predictions/)
})

test('takes the split that the predictions cover, and val of several', async () => {
  const labels = manifestOf(['train', 'val', 'test'].map((split) => one(`${split}.jpg`, {split})))
  const splitOf = async (paths, options) =>
    (await score(manifestOf(paths.map((path) => hit(path))), labels, options)).labels.split
  assert.is(await splitOf(['test.jpg']), 'test')
  assert.is(await splitOf(['train.jpg', 'test.jpg', 'val.jpg']), 'val')
  await assertRejects(splitOf(['test.jpg'], {split: 'val'}), /no val photos, only test/)
})

test('the threshold is asked for, stored or fitted on val, but never fitted on test', async () => {
  const labels = manifestOf([one('v.jpg', {split: 'val'}), one('t.jpg', {split: 'test'})])
  const [onVal, onTest] = [photo('v.jpg', [found('ripe', 0, 0.8), found('ripe', 1, 0.6)]), hit('t.jpg', 0.1)]
  const cases = [
    [[onTest], {}, {}, 0.25, 'default'],
    [[onVal, onTest], made({threshold: 0.25}), {}, 0.7, 'val'],
    [[onVal, onTest], made({threshold: 0.4}), {}, 0.4, 'model'],
    [[onVal, onTest], made({threshold: 0.4}), {confidence: 0.05}, 0.05, 'option'],
    [[onTest], made({confidence: 0.09}), {confidence: 0.05}, 0.09, 'cut-off'],
  ]
  for (const [images, more, options, ...expected] of cases) {
    const {threshold, thresholdFrom, recall} = await score(manifestOf(images, more), labels, {
      split: 'test',
      ...options,
    })
    assert.equal([threshold, thresholdFrom, recall], [...expected, expected[0] <= 0.1 ? 1 : 0])
  }
})

test('AP is null above a recorded cut-off of 0.01, and an unrecorded one gets a warning', async () => {
  const labels = manifestOf([one('a.jpg')])
  assert.is((await score(manifestOf([hit('a.jpg')], made({confidence: 0.01})), labels)).map50, 1)
  const cut = await score(manifestOf([hit('a.jpg')], made({confidence: 0.3})), labels)
  assert.equal([cut.map50, cut.map, cut.classes[0].ap, cut.sizes[1].map, cut.f1], [null, null, null, null, 1])
  assert.match(cut.reason, 'cut off at 0.3')
  const reporter = listener()
  await score(manifestOf([hit('a.jpg')]), labels, {reporter})
  assert.match(reporter.said.join(), 'no prediction scores below 0.9')
})

test("each class has its own threshold: the one asked for, else the model's, but never below its cut-off", async () => {
  const labels = manifestOf([photo('a.jpg', [fruit('ripe', 0), fruit('unripe', 1), fruit('unripe', 2)])])
  const boxes = [found('ripe', 0, 0.5), found('Unripe', 1, 0.3), found('ripe', 2, 0.4)]
  const scored = async (predicted, options) => {
    const more = made({threshold: 0.45, thresholds: {ripe: 0.6, Unripe: 0.2}, ...predicted})
    const {thresholds, thresholdFrom, confusion} = await score(
      manifestOf([photo('a.jpg', boxes)], more),
      labels,
      options,
    )
    return [thresholds, thresholdFrom, confusion.join(' ')]
  }
  assert.equal(await scored({}), [{ripe: 0.6, unripe: 0.2}, 'model', '0,0,1 0,1,1 0,0,0'])
  assert.equal(await scored({}, {confidence: {RIPE: 0.4}}), [{ripe: 0.4, unripe: 0.2}, 'option', '1,0,0 1,1,0 0,0,0'])
  assert.equal(await scored({}, {confidence: 0.45}), [undefined, 'option', '1,0,0 0,0,2 0,0,0'])
  assert.equal((await scored({confidences: {Unripe: 0.25}})).slice(0, 2), [{ripe: 0.6, unripe: 0.25}, 'cut-off'])
  await assertRejects(scored({}, {confidence: {green: 0.4}}), /"green".*\n.*ripe, unripe/)
})

test("mask AP is pycocotools', with crowds and outlines in several rings", async () => {
  const plain = simulateLabels(2, {photos: 20, fruit: 6, ignored: 0.1})
  const [labels, predictions] = [plain, simulatePredictions(plain, 2)].map(withOutlines)
  const {map50, map75, map} = (await score(predictions, labels)).outlines
  // From bench/scoring/evaluate.py on the same outlines.
  assertClose([map50, map75, map], [0.8099193972, 0.2351564561, 0.3709450066], 1e-9)
  assert.is((await score(predictions, plain)).outlines, undefined)
})

test('outlines and points are scored on the labels that have them', async () => {
  const lower = (top) => ({outline: [[10, top, 50, top, 50, 60, 10, 60]]})
  const truth = [fruit('ripe', 0, {...lower(20), points: {cut: [30, 10], tip: [30, 60]}}), fruit('ripe', 1)]
  const boxes = [{...found('ripe', 0, 0.8), ...lower(30), points: {cut: [33, 14]}}, found('ripe', 1, 0.9)]
  const {outlines, points} = await score(manifestOf([photo('a.jpg', boxes)]), manifestOf([photo('a.jpg', truth)]))
  assert.equal(outlines, {boxes: 1, map50: 1, map75: 1, map: 0.6, meanIou: 0.75})
  assert.equal(points, [{name: 'cut', found: 1, medianPixels: 5, median: 0.125, p90: 0.125}])
})

test('counting errors that cancel in the total still show for each photo', async () => {
  const labels = manifestOf([one('a.jpg'), one('b.jpg'), photo('c.jpg', [], {labelled: ['unripe']})])
  const images = [photo('a.jpg', []), photo('b.jpg', [found('ripe', 0, 0.9), found('ripe', 1, 0.9)]), hit('c.jpg')]
  const {classes} = await score(manifestOf(images), labels)
  assert.equal(classes[0].counting, {predicted: 2, bias: 0, meanAbsoluteError: 1})
})

test('the interval of recall is the binomial one, and copies in a group do not narrow it', async () => {
  const intervalOf = async (copies) => {
    const paths = Array.from({length: 100 * copies}, (_, index) => `${index}.jpg`)
    const labels = manifestOf(paths.map((path, index) => one(path, {group: `g${index % 100}`})))
    return (await score(manifestOf(paths.map((path, index) => hit(path, index % 2 ? 0.9 : 0.1))), labels)).intervals
      .recall
  }
  for (const copies of [1, 4]) assertClose(await intervalOf(copies), [0.402, 0.598], 0.015)
})

test.run()
