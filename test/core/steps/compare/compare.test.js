import {parse} from 'csv-parse/sync'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {comparisonDocument} from '#core/base/documents/comparison.js'
import {compare} from '#core/steps/compare/compare.js'
import {toCsv, toMarkdown} from '#core/steps/compare/formats.js'
import {simulateLabels, simulatePredictions} from '../../../../fixtures/simulate.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {evaluated} from '../../../support/comparing.js'
import {piped, score} from '../../../support/scoring.js'

const labels = simulateLabels(0)
const compared = async (...documents) =>
  comparisonDocument.schema.parse(await compare(documents.map((each, index) => piped(each, `${index}.json`))))
const seedsOf = (arch, skill) => Promise.all([0, 1, 2].map((seed) => evaluated(labels, arch, {seed, skill})))
const [weak, strong] = [await seedsOf('weak', 0), await seedsOf('strong', 2)]
const withFacts = (evaluation, facts) => ({...evaluation, model: {...evaluation.model, ...facts}})

function benchmarkOf(...results) {
  const hardware = {cpu: 'any', threads: 2, platform: 'linux', node: '20', onnxruntime: '1'}
  const times = {latencyMs: {p50: 1, p95: 1}, stagesMs: {decode: 1, network: 1, boxes: 1}}
  const filled = results.map((result) => ({arch: 'weak', precision: 'fp32', size: 320, ...times, ...result}))
  return {format: 'strawberry.benchmark', version: 1, hardware, photos: 'drawn', results: filled}
}

test('seeds share a row, and a planted gain is real for the architecture', async () => {
  const {rows} = await compared(...weak, ...strong)
  assert.equal(
    rows.map(({name, seeds}) => [name, seeds.length]),
    [
      ['weak', 3],
      ['strong', 3],
    ],
  )
  const [a, b, c] = weak.map(({map50}) => map50)
  const deviation = Math.sqrt(((a - b) ** 2 + (b - c) ** 2 + (c - a) ** 2) / 6)
  assertClose(Object.values(rows[0].scores.map50), [(a + b + c) / 3, deviation], 1e-12)
  assert.ok(rows[1].againstBaseline.map50.difference > 0)
  assert.ok(rows[1].againstBaseline.map50.architectures.real)
})

test('one seed gives a verdict on the weights, but none on the architecture', async () => {
  const comparison = await compared(...weak, strong[0])
  const {models, architectures} = comparison.rows[1].againstBaseline.map
  assert.equal([models.real, architectures], [true, null])
  assert.match(toMarkdown(comparison), /\| strong \| mAP50 \| \+\d.* \| real .* \| no verdict from one seed \|/)
})

test('each fact that differs makes a row, and a repeated or unknown seed is no second seed', async () => {
  const namesWith = async (...facts) =>
    (await compared(...facts.map((each, index) => withFacts(weak[index], each)))).rows.map(({name}) => name)
  assert.equal(await namesWith({}, {variant: 'block=c2f'}, {precision: 'int8'}), [
    'weak',
    'weak block=c2f',
    'weak int8',
  ])
  assert.equal(await namesWith({width: 0.25}, {width: 0.5}), ['weak width=0.25', 'weak width=0.5'])
  assert.equal(await namesWith({}, {size: 640}), ['weak 320px', 'weak 640px'])
  for (const seed of [0, undefined]) {
    assert.equal(await namesWith({seed}, {seed}), ['weak (weak-0/model.onnx)', 'weak (weak-1/model.onnx)'])
  }
})

test('one moved box makes another test set; another folder and order do not', async () => {
  const moved = structuredClone(labels)
  moved.images.find(({boxes}) => boxes.length > 0).boxes[0].xyxy[0] -= 3
  await assertRejects(compared(weak[0], await evaluated(moved, 'strong')), /different test sets/)

  const copy = {...labels, root: '/elsewhere', images: labels.images.toReversed()}
  const again = await score(simulatePredictions(copy, 'weak/0'), copy)
  const {standardError} = (await compared(weak[0], again)).rows[1].againstBaseline.map50.models
  assert.ok(standardError < 0.001, 'the draws are paired')
})

test('a model with more classes is compared on those that are shared, as if it had no others', async () => {
  const onlyRipe = ({images, ...manifest}) => ({
    ...manifest,
    classes: ['ripe'],
    images: images.map((image) => ({...image, boxes: image.boxes.filter((box) => box.class === 'ripe')})),
  })
  const [one, other] = ['one', 'other'].map((seed) => simulatePredictions(labels, seed))
  const beside = async (predictions) =>
    compared(...(await Promise.all([onlyRipe(one), predictions].map((each) => score(each, labels, {confidence: 0.4})))))
  const [mixed, alike] = [await beside(other), await beside(onlyRipe(other))]
  assert.equal([mixed.labels.classes, alike.labels.classes], [['ripe'], undefined])
  assert.ok(mixed.rows[1].againstBaseline.map.models)
  assert.equal(mixed.rows, alike.rows)
})

test("folds are paired by their number, and tested with Nadeau and Bengio's correction", async () => {
  const folds = [1, 2, 3].map((index) => ({...simulateLabels(index, {photos: 4}), fold: {index, count: 3}}))
  const crossValidated = (arch, scores) =>
    Promise.all(
      folds.map(async (fold, at) => ({
        ...(await evaluated(fold, arch, {training: `epochs=1 photos=${at}`})),
        map50: scores[at],
      })),
    )
  const [first, second] = [await crossValidated('a', [0.2, 0.5, 0.8]), await crossValidated('b', [0.3, 0.7, 0.8])]
  const nameless = [...first, ...second].map(({model, ...evaluation}) => evaluation)
  for (const evaluations of [[...first, ...second.toReversed()], nameless]) {
    const {labels, rows} = await compared(...evaluations)
    assert.equal([labels.folds, labels.photos, rows.length], [3, 12, 2])
    assertClose(Object.values(rows[0].scores.map50), [0.5, 0.3], 1e-12)
    assertClose(rows[1].againstBaseline.map50.architectures.standardError, Math.sqrt((1 / 3 + 1 / 2) * 0.01), 1e-12)
  }
  await assertRejects(compared(...first, ...second.slice(1)), /b has no evaluation of fold 1/)
  await assertRejects(
    compared(...first, await evaluated({...folds[1], fold: folds[0].fold}, 'b')),
    /same --folds, --seed/,
  )
})

test('draws of different groups are not paired', async () => {
  const regrouped = {...labels, images: labels.images.map((image, index) => ({...image, group: `${index % 20}`}))}
  const {models, reason} = (await compared(weak[0], await evaluated(regrouped, 'strong'))).rows[1].againstBaseline.map
  assert.is(models, null)
  assert.match(reason, 'grouped differently')
})

test("a timing joins its model's row, unless it was taken at another size", async () => {
  const checkpoint = withFacts(weak[0], {path: '/runs/1/best.safetensors'})
  const model = '/runs/1/model.onnx'
  const {rows} = await compared(
    benchmarkOf({model, networkFps: 90, fps: 70}, {model, size: 640, networkFps: 20}),
    checkpoint,
  )
  const cells = rows.map(({name, networkFps, fps, scores}) => [name, networkFps, fps, Boolean(scores)])
  assert.equal(cells, [
    ['weak 320px', 90, 70, true],
    ['weak 640px', 20, undefined, false],
  ])
})

test('names stay text in CSV and Markdown, and numbers stay numbers', async () => {
  const comparison = await compared(withFacts(strong[0], {arch: '=1+1'}), withFacts(weak[0], {arch: '<script>|a,"b"'}))
  const [first, second] = parse(toCsv(comparison), {columns: true, bom: true})
  assert.equal([first.model, first.arch, second.model], ["'=1+1", "'=1+1", '<script>|a,"b"'])
  assertClose(Number(second['mAP50 difference']), weak[0].map50 - strong[0].map50, 1e-5)
  assert.match(toMarkdown(comparison), '| \\<script\\>\\|a,"b" |')
})

test.run()
