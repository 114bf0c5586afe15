import {Readable} from 'node:stream'
import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {parseJson} from '#core/base/documents/document.js'
import {toLines} from '#core/base/documents/stream.js'
import {InputError} from '#core/base/errors.js'
import {countFruit} from '#core/steps/count/count.js'

const images = ['a.jpg', 'é.jpg', 'c.jpg'].map((path) => ({
  path,
  width: 9,
  height: 9,
  boxes: [{class: 'ripe', xyxy: [0, 0, 4, 4], score: 0.5}],
}))
const manifest = {format: 'strawberry.manifest', version: 1, root: '/farm', classes: ['ripe'], images}
const lines = await Readable.from(toLines({head: manifest, images}))
  .map(JSON.stringify)
  .toArray()
const text = lines.join('\n')

const count = (bytes) => countFruit([Readable.from([bytes.subarray(0, 101), bytes.subarray(101)])])

test('a stream has a line for each image, and stands for its manifest', async () => {
  assert.is(lines.length, 3)
  assert.equal(JSON.parse(JSON.stringify(parseJson(text, 'a.jsonl', '/').value)), manifest)
  const fromPowerShell = Buffer.from(`\ufeff${lines.join('\r\n')}\r\n`, 'utf16le')
  assert.equal(
    (await count(fromPowerShell)).images.map(({path}) => path),
    ['a.jpg', 'é.jpg', 'c.jpg'],
  )
})

test('a stream that is cut anywhere is never taken for a whole one', async () => {
  for (let length = 1; length < text.length; length++) {
    const cut = text.slice(0, length)
    assert.throws(
      () => parseJson(cut, 'a.jsonl', '/'),
      (error) => error instanceof InputError,
    )
    const counts = await count(Buffer.from(cut)).catch((error) => assert.instance(error, InputError))
    if (counts) assert.is(counts.missing, 1)
  }
})

test('a damaged stream gives counts or a clear error', async () => {
  const junk = fc.oneof(
    fc.string(),
    fc.json().map((json) => `\n${json}\n`),
  )
  const property = fc.asyncProperty(fc.nat(text.length), fc.nat(20), junk, async (at, length, piece) => {
    const damaged = text.slice(0, at) + piece + text.slice(at + length)
    await count(Buffer.from(damaged)).catch((error) => assert.instance(error, InputError, error.stack))
  })
  await fc.assert(property, {seed: 1, numRuns: 300})
})

test.run()
