import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {Graph} from '#core/nn/compile/graph.js'
import {peakBytes} from '#core/nn/compile/memory.js'
import {replicaCount} from '#core/steps/train/cpu-engine.js'

test('the peak counts what is kept for later, and not what nothing needs', () => {
  const graph = new Graph()
  const x = {name: 'x', type: 'float32', shape: [100]}
  const kept = graph.node('Relu', [x], [100])
  graph.node('Tile', [x], [100_000])
  const wide = graph.node('Tile', [graph.node('Exp', [kept], [100])], [1000])
  const result = graph.node('Add', [graph.node('ReduceSum', [wide], [1]), kept], [100])
  assert.is(peakBytes({graph, inputs: [x], outputs: {result}}), 4 * (100 + 100 + 1000))
})

test('replicas share the groups evenly, within the cores and the memory', () => {
  for (const [microBatches, threads, memory, expected] of [
    [4, 16, 64e9, 4],
    [4, 3, 64e9, 2],
    [4, 16, 8e9, 2],
    [4, 16, 2e9, 1],
  ]) {
    assert.is(replicaCount(microBatches, threads, 1e9, memory), expected)
  }
  assert.throws(() => replicaCount(4, 16, 1e9, 1e9), /needs about 2\.0 GB of memory, and there are 1\.0/)
})

test.run()
