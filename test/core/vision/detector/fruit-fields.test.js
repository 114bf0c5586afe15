import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {boundsOf} from '#core/base/geometry/move.js'
import {nodeProto} from '#core/nn/compile/proto.js'
import {withOnlyOutputs} from '#core/runtime/onnx/prune.js'
import {evaluate} from '#core/steps/evaluate/evaluate.js'
import {loadDetector} from '#core/vision/detector/detector.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {
  colourPhoto,
  constantModel,
  pickerModel,
  RIPE,
  saveModel,
  savePicker,
  withOutputs,
} from '../../../support/graphs.js'
import {manifestOf, piped} from '../../../support/scoring.js'
import {scratchFolder} from '../../../support/scratch.js'

const png = await colourPhoto().png().toBuffer()
const picker = await savePicker()
const found = async (model, options, photo = png) => (await (await loadDetector(model, options)).detect(photo)).boxes
const DIAMOND = [[100, 40, 70, 60, 40, 40, 70, 30]]

test("each field is in the photo's pixels, and only there when it is asked for", async () => {
  const [ripe, unripe] = await found(picker, {outlines: true, points: true, ripeness: true})
  // Ripeness is halfway from the network's to the patch's own. The box is 60×40, so its unit is √2400 = 48.99.
  const points = {tip: [70, 64.49], calyx: [70, 15.51], cut: [82.25, -8.99]}
  assert.equal(ripe, {class: 'ripe', xyxy: RIPE, score: 0.9, outline: DIAMOND, points, visible: 0.75, ripeness: 0.694})
  // Its radii reach beyond its box.
  assert.equal([boundsOf(unripe.outline), unripe.visible, unripe.ripeness], [unripe.xyxy, 1, 0.106])
  const keys = async (options) => Object.keys((await found(picker, options))[0]).slice(3)
  assert.equal(
    [await keys({}), await keys({outlines: true}), await keys({points: true})],
    [[], ['outline'], ['points', 'visible']],
  )
})

test('what an output alone needs is cut from the graph with it', () => {
  const model = pickerModel()
  const {node, output} = withOnlyOutputs(model, ['output0', 'visible']).graph
  assert.equal([output.map(({name}) => name), model.graph.node.length - node.length], [['output0', 'visible'], 3])
  const body = {node: [nodeProto('Identity', ['outline'], ['inner'])], output: []}
  model.graph.node.push({input: ['condition'], output: ['chosen'], attribute: [{g: body}]})
  assert.equal(
    withOnlyOutputs(model, ['chosen']).graph.node.map(({output}) => output[0]),
    ['outline', 'chosen'],
  )
})

test("each class has the model's threshold for it, unless another is asked for", async () => {
  const model = await savePicker({threshold: 0.7, thresholds: {ripe: 0.95, unripe: 0.5}})
  const classes = async (options) => (await found(model, options)).map((box) => box.class)
  assert.equal(await classes({}), ['unripe'])
  assert.equal(await classes({confidence: 0.7}), ['ripe'])
  assert.equal(await classes({confidence: {Ripe: 0.8}}), ['ripe', 'unripe'])
  assert.equal(await classes({confidence: 0.1, classes: ['UNRIPE']}), ['unripe'])
  const {confidence, confidences} = (await loadDetector(model)).settings
  assert.equal([confidence, confidences], [0.5, {ripe: 0.95, unripe: 0.5}])
})

test('evaluate asks a model for the outlines that the labels have', async () => {
  const root = scratchFolder()
  await colourPhoto().toFile(join(root, 'a.png'))
  const boxes = [{class: 'ripe', xyxy: RIPE, outline: DIAMOND}]
  const labels = manifestOf([{path: 'a.png', width: 256, height: 144, boxes}], {root})
  const {outlines, points} = await evaluate(picker, {data: piped(labels)})
  assert.equal([outlines.map, outlines.meanIou, points], [1, 1, undefined])
})

const square = {data: new Uint8Array(64 * 64 * 3), width: 64, height: 64}
const columns = (row) => row.map((value) => [value])
const peer = (rows, metadata) => constantModel(rows, {metadata: {names: "['a', 'b']", imgsz: '[64, 64]', ...metadata}})

test("another tool's masks become outlines, in each layout, cut to their box", async () => {
  // Positive where x < 24, and where y < 32; and a constant.
  const cells = Array.from({length: 256}, (_, at) => [at % 16, at >> 4])
  const planes = [cells.map(([x]) => (x < 6 ? 1 : -1)), cells.map(([, y]) => (y < 8 ? 1 : -1)), cells.map(() => 1)]
  const output1 = {shape: [1, 3, 16, 16], values: planes.flat()}
  const layouts = [
    [columns([28, 28, 40, 40, 0, 0.5, 1, 0, 0]), {task: 'segment'}, [8, 8, 24, 48]],
    [[[28, 28, 40, 40, 1, 0, 0.5, 0, 2, 0]], {}, [8, 8, 48, 32]],
    [[[8, 8, 48, 48, 0.5, 1, 0, 0, 1]], {task: 'segment', end2end: 'True'}, [8, 8, 48, 48]],
  ]
  for (const [rows, metadata, bounds] of layouts) {
    const model = saveModel(withOutputs(peer(rows, metadata), {output1}))
    assert.equal(await found(model, {}, square), [{class: 'b', xyxy: [8, 8, 48, 48], score: 0.5}])
    assertClose(boundsOf((await found(model, {outlines: true}, square))[0].outline), bounds, 0.5)
    await assertRejects(loadDetector(model, {points: true}), /gives no points/)
  }
})

test("another tool's keypoints keep their names, and a hidden one is left out", async () => {
  const pointsOf = async (rows, metadata) =>
    (await found(saveModel(peer(rows, {task: 'pose', ...metadata})), {points: true}, square))[0].points
  const named = {kpt_shape: '[2, 3]', kpt_names: "{0: ['x', 'y'], 1: ['stem', 'tip']}"}
  assert.equal(await pointsOf(columns([28, 28, 40, 40, 0, 0.5, 20, 4, 0.9, 30, 44, 0.1]), named), {stem: [20, 4]})
  const finished = {kpt_shape: '[2, 2]', end2end: 'True'}
  assert.equal(await pointsOf([[8, 8, 48, 48, 0.5, 1, 20, 4, 30, 44]], finished), {point0: [20, 4], point1: [30, 44]})
})

test.run()
