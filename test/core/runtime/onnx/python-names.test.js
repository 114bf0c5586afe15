import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {parseClassNames} from '#core/runtime/onnx/python-names.js'

test('names as Python and JSON print them', () => {
  const cases = [
    ["{0: 'ripe', 1: 'half ripe, red'}", ['ripe', 'half ripe, red']],
    ["{1: 'b', 0: 'a'}", ['a', 'b']],
    ["['kypsä', '草莓']", ['kypsä', '草莓']],
    [String.raw`{0: "farmer's", 1: 'a\'b"c', 2: 'no\xa0break\\'}`, ["farmer's", 'a\'b"c', 'no\u00a0break\\']],
    [String.raw`{"0": "\ud83c\udf53"}`, ['🍓']],
  ]
  for (const [text, names] of cases) assert.equal(parseClassNames(text), names)
  for (const text of ['', '{}', 'ripe', "{0: 'a', 2: 'b'}", "{0: 'a', 0: 'b'}", "{0: 'a' 1: 'b'}", "{0: 'a', run()}"]) {
    assert.is(parseClassNames(text), undefined, text)
  }
})

test('any names come back, and damaged text never throws', () => {
  const names = fc.array(fc.string({unit: 'binary'}), {minLength: 1})
  const property = fc.property(names, fc.nat(40), fc.string(), (list, cut, noise) => {
    const text = `{${list.map((name, number) => `${number}: ${JSON.stringify(name)}`).join(', ')}}`
    assert.equal(parseClassNames(text), list)
    parseClassNames(text.slice(0, cut) + noise + text.slice(cut + 1))
  })
  fc.assert(property, {seed: 1})
})

test.run()
