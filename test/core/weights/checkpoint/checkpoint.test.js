import {readFile, writeFile} from 'node:fs/promises'
import {join} from 'node:path'
import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {untrainedFacts} from '#core/nn/model/facts.js'
import {layoutOf, networkSpec} from '#core/nn/model/network.js'
import {readCheckpoint, writeCheckpoint} from '#core/weights/checkpoint/checkpoint.js'
import {readSafetensors, writeSafetensors} from '#core/weights/checkpoint/safetensors.js'
import {transferWeights} from '#core/weights/checkpoint/transfer.js'
import {assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

function checkpointOf(classes, seed) {
  const spec = networkSpec('yolov3-tiny', classes, 0.01)
  return {spec, facts: untrainedFacts(spec), weights: layoutOf(spec).initial(seed)}
}

test('a checkpoint reads back as it was written', async () => {
  const [path, written] = [join(scratchFolder(), 'a.safetensors'), checkpointOf(['mûre', '苺'], 1)]
  await writeCheckpoint(path, written)
  const {spec, facts, weights} = await readCheckpoint(path)
  assert.equal(weights, written.weights)
  assert.is(JSON.stringify(spec.anchors), JSON.stringify(written.spec.anchors))
  assert.equal(facts.classes, ['mûre', '苺'])
})

test('a checkpoint with a block that this build lacks names the block', async () => {
  const path = join(scratchFolder(), 'a.safetensors')
  await writeCheckpoint(path, checkpointOf(['ripe'], 1))
  const file = await readSafetensors(path)
  const network = JSON.stringify({...JSON.parse(file.metadata.network), block: 'resnet'})
  await writeSafetensors({...file, metadata: {...file.metadata, network}})
  await assertRejects(readCheckpoint(path), /uses --block resnet, which this build/)
})

test('a damaged checkpoint is read or refused, and never crashes the reader', async () => {
  const path = join(scratchFolder(), 'a.safetensors')
  await writeCheckpoint(path, checkpointOf(['ripe'], 1))
  const whole = await readFile(path)
  const damage = fc.tuple(fc.nat(1500), fc.nat(255), fc.option(fc.nat(whole.length), {freq: 2}))
  const property = fc.asyncProperty(damage, async ([at, byte, length]) => {
    await writeFile(path, new Uint8Array(whole).with(at, byte).subarray(0, length ?? undefined))
    await readCheckpoint(path).catch((error) => assert.is(error.name, 'InputError', error.stack))
  })
  await fc.assert(property, {seed: 1, numRuns: 150})
})

test("a head's outputs are carried over by the name of their class", () => {
  const [source, target] = [checkpointOf(['ripe', 'unripe'], 1), checkpointOf(['flower', 'ripe'], 2)]
  const firstAnchor = ({spec, weights}) => [...layoutOf(spec).views(weights).get('head.0.kernel').data.subarray(0, 7)]
  const [given, before] = [firstAnchor(source), firstAnchor(target)]
  const share = transferWeights(source, target)
  assert.equal(firstAnchor(target), [...given.slice(0, 5), before[5], given[5]])
  assert.ok(share > 0.9 && share < 1)
})

test.run()
