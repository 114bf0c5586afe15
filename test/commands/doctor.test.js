import {existsSync, mkdirSync, writeFileSync} from 'node:fs'
import {createRequire} from 'node:module'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {drawDataset} from '../../fixtures/field.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {colourModel, saveModel} from '../support/graphs.js'
import {scratchFolder} from '../support/scratch.js'

test('doctor lists every device, and one that it calls missing is refused with its remedy', async () => {
  const {devices, hardware} = documentFrom(['doctor'])
  assert.equal(
    devices.map(({name}) => name),
    ['cpu', 'cuda', 'webgpu', 'tensorflow'],
  )
  assert.ok(devices[0].works && hardware.threads >= 1)

  const cwd = scratchFolder()
  await drawDataset(join(cwd, 'photos'), {train: 1, val: 1})
  const model = saveModel(colourModel())
  const commands = [
    ['detect', 'photos', '--model', model],
    ['evaluate', model, '--data', 'photos'],
    ['benchmark', model],
    ['train', 'photos', '--out', 'run'],
  ]
  const missing = devices.filter(({works}) => !works)
  for (const [at, command] of missing.length > 0 ? commands.entries() : []) {
    const {name, fault, remedy} = missing[at % missing.length]
    const result = strawberry([...command, '--device', name], {cwd})
    assertRefused(result, 1, `the device ${name} does not work here: ${fault}\n  ${remedy}`)
  }
  assert.not.ok(existsSync(join(cwd, 'run')))
  assert.match(strawberry([...commands[0], '--device', 'auto'], {cwd}).stderr, 'Running on cpu.')
  assertRefused(strawberry([...commands[0], '--device', 'gpu'], {cwd}), 2, /auto, cpu, cuda, webgpu, tensorflow/)
})

test('a TensorFlow that has found no GPU is not passed as one that has', () => {
  const modules = scratchFolder()
  mkdirSync(join(modules, '@tensorflow/tfjs-node-gpu'), {recursive: true})
  // Like the binding, the pure-JS backend registers itself through its own copy of the core.
  const backend = createRequire(import.meta.url).resolve('@tensorflow/tfjs-backend-cpu')
  writeFileSync(join(modules, '@tensorflow/tfjs-node-gpu/index.js'), `require(${JSON.stringify(backend)})`)
  const {works, gpu, remedy} = documentFrom(['doctor'], {env: {NODE_PATH: modules}}).devices.at(-1)
  assert.equal([works, gpu], [true, false])
  assert.match(remedy, 'CUDA 11.2')
})

test('an Intel Mac is told that no network can run on it', () => {
  const cwd = scratchFolder()
  // After sharp has found its own binary, which an Intel Mac has.
  const pretence = `const {dlopen} = process
    process.dlopen = (...given) => {
      dlopen(...given)
      Object.defineProperties(process, {platform: {value: 'darwin'}, arch: {value: 'x64'}})
    }`
  writeFileSync(join(cwd, 'mac.cjs'), pretence)
  const env = {NODE_OPTIONS: '--require ./mac.cjs'}
  assertRefused(strawberry(['detect', 'photo.jpg'], {cwd, env}), 1, /no binary for Intel Macs/)
})

test.run()
