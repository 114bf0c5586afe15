import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {splitNames, splitNumbers, splitPairs} from '#core/base/lists.js'

test('numbers are parted by commas or spaces, and a gap is no number', () => {
  for (const text of ['70,20,10', '70 20 10', ' 70, 20 ,10 ']) assert.equal(splitNumbers(text), [70, 20, 10])
  assert.ok(Number.isNaN(splitNumbers('70,,10')[1]))
})

test('names are cut at spaces only where that has one reading', () => {
  const among =
    (...known) =>
    (name) =>
      known.includes(name)
  assert.equal(splitNames(['ripe unripe'], among('ripe', 'unripe')), ['ripe', 'unripe'])
  assert.equal(splitNames(['half ripe green'], among('half ripe', 'green', 'ripe')), ['half ripe', 'green'])
  assert.equal(splitNames(['half ripe'], among('half', 'ripe', 'half ripe')), ['half ripe'])
  assert.equal(splitNames(['a b c'], among('a', 'b c', 'a b', 'c')), ['a b c'])
  assert.equal(splitNames(['ripe rotten'], among('ripe')), ['ripe rotten'])
})

test('so are pairs', () => {
  assert.equal(splitPairs('red=ripe green=unripe'), ['red=ripe', 'green=unripe'])
  assert.equal(splitPairs('dark red=half ripe,green=unripe'), ['dark red=half ripe', 'green=unripe'])
  assert.equal(splitPairs('red=half ripe green=unripe'), ['red=half ripe green=unripe'])
})

test.run()
