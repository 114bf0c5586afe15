import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {writeOnnx} from '#core/runtime/onnx/metadata.js'
import {assertRefused, strawberry} from '../support/cli.js'
import {drawRipeDataset, FACTS, layeredDetector} from '../support/layered-detector.js'
import {scratchFolder} from '../support/scratch.js'

const cwd = scratchFolder()
const manifest = join(cwd, 'manifest.json')
writeFileSync(manifest, JSON.stringify(await drawRipeDataset(join(cwd, 'photos'), {train: 4, val: 4})))
await writeOnnx(layeredDetector(), {...FACTS, data: manifest}, join(cwd, 'model.onnx'))

test('quantises a piped model on the photos that it was trained on', () => {
  const input = {format: 'strawberry.model', version: 1, path: 'model.onnx', ...FACTS}
  const {status, stdout, stderr} = strawberry(['quantize'], {cwd, input})
  assert.is(status, 0, stderr)
  const {path, precision, data} = JSON.parse(stdout)
  assert.equal([path, precision, data], [join(cwd, 'model.int8.onnx'), 'int8', manifest])
  assert.match(stderr, /mAP50 on val: [\d.]+ in FP32, [\d.]+ in INT8/)
})

test('refuses a wrong command line', () => {
  assertRefused(strawberry(['quantize', 'model.onnx', '--max-drop', '5'], {cwd}), 2, /from 0 to 1/)
  assertRefused(strawberry(['quantize', 'model.onnx', '--out', 'fast'], {cwd}), 2, /must end in \.onnx/)
  assertRefused(strawberry(['quantize', '--data', '-'], {cwd, input: ''}), 2, /only one input/)
})

test.run()
