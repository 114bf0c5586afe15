import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {table} from '#cli/table.js'

const rows = [
  ['file', 'ripe', 'unripe', 'flower'],
  ['north/tunnel-12/row-3/IMG_0042.jpg', 1200, 7, 0],
]

test('a table that fits is left whole', () => {
  assert.is(table(rows, 1, 80).split('\n')[1], 'north/tunnel-12/row-3/IMG_0042.jpg  1,200       7       0')
})

test('a long name gives way first, and then columns go on below', () => {
  assert.is(table(rows, 1, 48).split('\n')[1], 'north/tu…w-3/IMG_0042.jpg  1,200       7       0')
  assert.equal(table(rows, 1, 30).split('\n'), [
    'file              ripe  unripe',
    'nort…G_0042.jpg  1,200       7',
    '',
    'file             flower',
    'nort…G_0042.jpg       0',
  ])
})

test.run()
