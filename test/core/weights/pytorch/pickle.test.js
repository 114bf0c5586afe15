import fc from 'fast-check'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {unpickle} from '#core/weights/pytorch/pickle.js'
import {call, pickle} from '../../../support/pytorch.js'

// Written by Python 3.12's pickle.dumps, with protocols 2 and 4.
const FROM_PYTHON = [
  'gAJ9cQAoWAIAAADDqXEBXXECKEsBSv7///9NLAFKcBEBAIoGAAAAAAABigUAAAAA/kc/+AAAAAAAAE6IiWVYBAAAAHNhbWVxA2gCWAEAAAB0cQQoKUsBhXEFSwFLAoZxBksBSwJLA4dxByhLAUsCSwNLBHRxCHRxCVgBAAAAb3EKY2NvbGxlY3Rpb25zCk9yZGVyZWREaWN0CnELKVJxDFgBAAAAYXENSwFzdS4=',
  'gASVkgAAAAAAAAB9lCiMAsOplF2UKEsBSv7///9NLAFKcBEBAIoGAAAAAAABigUAAAAA/kc/+AAAAAAAAE6IiWWMBHNhbWWUaAKMAXSUKClLAYWUSwFLAoaUSwFLAksDh5QoSwFLAksDSwR0lHSUjAFvlIwLY29sbGVjdGlvbnOUjAtPcmRlcmVkRGljdJSTlClSlIwBYZRLAXN1Lg==',
].map((text) => Buffer.from(text, 'base64'))

test('reads what Python wrote', () => {
  for (const bytes of FROM_PYTHON) {
    const value = unpickle(bytes)
    assert.equal(value.get('é'), [1, -2, 300, 70_000, 2 ** 40, -(2 ** 33), 1.5, null, true, false])
    assert.is(value.get('same'), value.get('é'))
    assert.equal(value.get('t'), [[], [1], [1, 2], [1, 2, 3], [1, 2, 3, 4]])
    assert.equal([...value.get('o')], [['a', 1]])
  }
})

test('a call is only recorded', () => {
  const {type, args} = unpickle(pickle(call('builtins.print', ['hello'])))
  assert.equal([type, args], ['builtins.print', ['hello']])
})

test('an endless supply of objects is refused', () => {
  assert.throws(() => unpickle(Buffer.alloc(2_000_000, '(')), /limit of 1,000,000 steps/)
})

test('a damaged pickle gives a value or a clear error', () => {
  const damage = fc.array(fc.tuple(fc.nat(150), fc.nat(255)), {minLength: 1, maxLength: 4})
  const property = fc.property(fc.constantFrom(...FROM_PYTHON), damage, fc.nat(300), (original, changes, length) => {
    const bytes = Buffer.from(original)
    for (const [at, byte] of changes) bytes[at] = byte
    try {
      unpickle(bytes.subarray(0, length))
    } catch (error) {
      assert.is(error.name, 'InputError', error.stack)
    }
  })
  fc.assert(property, {seed: 1, numRuns: 3000})
})

test.run()
