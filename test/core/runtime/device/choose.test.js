import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {silent} from '#core/base/reporter.js'
import {openOnDevice} from '#core/runtime/device/choose.js'
import {isWorthAGpu} from '#core/vision/detector/open-network.js'

/** Devices whose attempts cost the given milliseconds of a false clock, after a slow first one. */
async function choose(costs, {device, broken = []} = {}) {
  const [open, said] = [new Set(), []]
  let clock = 0
  const work = {
    rivals: Object.keys(costs).filter((name) => name !== 'cpu'),
    open: async (name) => open.add(name) && {name, attempts: 0, release: async () => open.delete(name)},
    async attempt(opened) {
      if (costs[opened.name] instanceof Error) throw costs[opened.name]
      clock += opened.attempts++ === 0 && opened.name !== 'cpu' ? 5000 : costs[opened.name]
    },
  }
  const reporter = {...silent, note: (message) => said.push(message), warn: (message) => said.push(message)}
  performance.now = () => clock
  const chosen = await openOnDevice(work, {
    device,
    reporter,
    tryOut: async (name) => ({fault: broken.includes(name) && 'broken'}),
  }).finally(() => delete performance.now)
  assert.equal([...open], [chosen.name])
  return {name: chosen.name, attempts: chosen.attempts, said}
}

test('auto takes the fastest device, says which, and releases the others', async () => {
  const {name, said} = await choose({cpu: 100, webgpu: 20, cuda: 8, tensorflow: 30})
  assert.is(name, 'cuda')
  assert.equal(said, ['Running on cuda (cpu 100.0 ms, webgpu 20.0 ms, cuda 8.0 ms, tensorflow 30.0 ms).'])
})

test('a GPU that is slower, barely faster, broken or out of memory is not taken', async () => {
  for (const webgpu of [900, 95]) assert.is((await choose({cpu: 100, webgpu})).name, 'cpu')
  assert.is((await choose({cpu: 100, webgpu: 20, cuda: 1}, {broken: ['cuda']})).name, 'webgpu')
  const {name, said} = await choose({cpu: 100, webgpu: new Error('out of memory')})
  assert.equal([name, said[0]], ['cpu', 'webgpu is passed over: out of memory'])
})

test('without a GPU nothing is timed', async () => {
  assert.equal(await choose({cpu: 100}), {name: 'cpu', attempts: 0, said: []})
  assert.equal(await choose({cpu: 100}, {device: 'auto'}), {name: 'cpu', attempts: 0, said: ['Running on cpu.']})
  assert.equal(await choose({cpu: 100, webgpu: 1}, {device: 'cpu'}), {name: 'cpu', attempts: 0, said: []})
})

test('a few photos, and INT8 on any number, are not worth starting a GPU', () => {
  const facts = {gflops: 25, precision: 'fp32'}
  assert.equal(
    [1, 100, undefined].map((count) => isWorthAGpu(facts, 640, count)),
    [false, true, true],
  )
  assert.not.ok(isWorthAGpu({...facts, precision: 'int8'}, 640))
})

test.run()
