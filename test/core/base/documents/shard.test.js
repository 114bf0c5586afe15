import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {createManifest} from '#core/base/documents/manifest.js'
import {mergeShards, takeShard} from '#core/base/documents/shard.js'

const manifestOf = (paths) =>
  createManifest({root: '/farm', classes: [], images: [...paths].map((path) => ({path, width: 1, height: 1}))})
const shardsOf = (paths, count) =>
  Array.from({length: count}, (_, at) => takeShard(manifestOf(paths), {index: at + 1, count}))
const pathsOf = ({images}) =>
  images
    .map(({path}) => path)
    .toSorted()
    .join('')

test('shares are even, and the same however the input is ordered', () => {
  assert.equal(shardsOf('abcdefg', 3).map(pathsOf), ['adg', 'be', 'cf'])
  assert.equal(shardsOf('gcafbed', 3).map(pathsOf), ['adg', 'be', 'cf'])
})

test('shares in any order merge to the whole, also when some are empty', () => {
  for (const count of [1, 3, 9]) assert.equal(mergeShards(shardsOf('gcafbed', count).reverse()), manifestOf('gcafbed'))
})

test('a share that is missing, repeated or of other photos is refused', () => {
  const [one, two, three] = shardsOf('abcdefg', 3)
  assert.throws(() => mergeShards([one, three]), /shard 2\/3 is missing/)
  assert.throws(() => mergeShards([one, two]), /shard 3\/3 is missing/)
  assert.throws(() => mergeShards([one, two, two, three]), /shard 2\/3 is repeated/)
  assert.throws(() => mergeShards([one, two, shardsOf('abcdefgh', 3)[2]]), /not shards of one run/)
})

test.run()
