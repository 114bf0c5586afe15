import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {ARCHITECTURES} from '#core/nn/model/architectures/registry.js'
import {ATTENTIONS} from '#core/nn/model/blocks/registry.js'
import {networkSpec, withParts} from '#core/nn/model/network.js'
import {Scope} from '#core/nn/model/scope.js'
import {inspectArchitecture} from '#core/steps/inspect.js'
import {recipeFor} from '#core/steps/train/recipe.js'
import {train} from '#core/steps/train/train.js'
import {variantOf} from '#core/steps/train/variant.js'
import * as tf from '#tfjs'
import {drawDataset} from '../../../../fixtures/field.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {assertRefused, documentFrom, strawberry} from '../../../support/cli.js'
import {scratchFolder} from '../../../support/scratch.js'
import '../../../support/tensors.js'

const sigmoid = (logit) => 1 / (1 + Math.exp(-logit))

/** Two pixels side by side, with weights that are filled by their last name. */
async function attend(name, pixels, fillers) {
  const get = ({name, shape}) => tf.tensor(fillers[name.split('.').at(-1)] ?? 0).broadcastTo(shape)
  return (await ATTENTIONS[name]())(new Scope({mode: 'unfused', get}), tf.tensor([[pixels]])).dataSync()
}

test('attentions give what their formulas give by hand', async () => {
  const simAm = [1, 3].map((value) => value * sigmoid(1 / (4 * 1.0001) + 0.5))
  assertClose(await attend('simam', [[1], [3]], {}), simAm, 1e-6, 'SimAM')
  assertClose(await attend('se', [[1], [3]], {kernel: 1}), [sigmoid(2), 3 * sigmoid(2)], 1e-6, 'SE')
  const coordinate = [1, 3].map((value) => value * sigmoid(8 * 2 * (5 / 6)) * sigmoid((8 * value * (value + 3)) / 6))
  assertClose(await attend('coordinate', [[1], [3]], {kernel: 1, gain: 1, variance: 0.999}), coordinate, 1e-6)
  const nam = [sigmoid(0.25), 2 * sigmoid(-6 * 0.75), 0, 0]
  assertClose(
    await attend(
      'nam',
      [
        [1, 2],
        [0, 0],
      ],
      {gain: [1, -3], variance: 0.999},
    ),
    nam,
    1e-6,
    'NAM',
  )
  const eight = (value) => Array(8).fill(value)
  const sge = [...eight(sigmoid(-2 + 1)), ...eight(3 * sigmoid(2 + 1))]
  assertClose(await attend('sge', [eight(1), eight(3)], {gain: 2, bias: 1}), sge, 1e-5, 'SGE')
})

test('the flags make rt-yolo out of yolov5s', () => {
  const flags = '--arch yolov5s --block qarepnext --attention triplet --box-loss giou'
  const {parameters, variant} = documentFrom(['inspect', ...flags.split(' ')])
  assert.equal([parameters, variant], [13_033_559, 'block=qarepnext attention=triplet box-loss=giou'])
  assertRefused(strawberry(['inspect', 'run', '--asff']), 2, /--asff describes an --arch/)
})

test('only the YOLOv5 family takes other parts', () => {
  assert.throws(
    () => inspectArchitecture('yolov8s', ['ripe'], {attention: 'se'}),
    /--attention does not apply to yolov8s/,
  )
})

test('the variant names what differs from the plain architecture, and nothing else', () => {
  const cases = [
    ['rtf-yolo', [{block: 'qarepnext', attention: 'triplet', asff: false}], {focal: {alpha: 0.13, gamma: 1.4}}],
    ['rtf-yolo', [{attention: 'none'}], {focal: {alpha: 0.2, gamma: 1}}, 'attention=none focal=0.2,1'],
    ['yolov5s-c2f', [{block: 'c2f'}], {}, 'block=c2f'],
    ['yolov5s', [{block: 'c3'}, {block: 'repvgg', asff: true}], {}, 'asff'],
    ['yolov8s', [], {name: 'paper', normGroup: 16}, 'recipe=paper norm-group=16'],
    ['yolov5s', [], {optimiser: 'adamw'}, 'optimiser=adamw'],
  ]
  for (const [arch, choices, given, expected] of cases) {
    const network = withParts(networkSpec(arch, ['ripe']), ...choices)
    assert.is(variantOf({network, recipe: recipeFor(arch, 16, given), batch: 16}), expected)
  }
})

test('an operation that cannot be traced is named before a run is begun', async () => {
  const folder = scratchFolder()
  await drawDataset(join(folder, 'photos'), {train: 2, val: 1})
  const out = join(folder, 'run')
  const plain = ARCHITECTURES.yolov5n
  const cases = [
    [(x) => x.cosh(), /operation Cosh cannot be traced/],
    [(x, {mode}) => (mode === 'fused' ? x.tan() : x), /operation Tan cannot be traced/],
    [(x, {mode}) => (mode === 'training' ? x.sin() : x), /operation Sin cannot be traced/],
  ]
  try {
    for (const [apply, message] of cases) {
      const body = (scope, ...rest) => plain.body(scope, ...rest).map((x) => apply(x, scope))
      ARCHITECTURES.yolov5n = {...plain, body}
      const error = await assertRejects(
        train(join(folder, 'photos'), {arch: 'yolov5n', attention: 'se', from: 'scratch', out}),
        message,
      )
      assert.is(error.name, 'InputError')
      assert.not(existsSync(out))
    }
  } finally {
    ARCHITECTURES.yolov5n = plain
  }
})

test.run()
