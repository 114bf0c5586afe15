import {existsSync, writeFileSync} from 'node:fs'
import files from 'node:fs/promises'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {moveFile} from '#core/base/files/write.js'
import {assertRejects} from '../../../support/assert.js'
import {scratchFolder} from '../../../support/scratch.js'

const {rename} = files
const {platform} = process

/** As Windows, where another program holds the file for that many tries. */
function holdFor(tries) {
  Object.defineProperty(process, 'platform', {value: 'win32'})
  files.rename = (from, to) =>
    tries-- > 0 ? Promise.reject(Object.assign(new Error(), {code: 'EPERM', syscall: 'rename'})) : rename(from, to)
}

test.after(() => {
  Object.defineProperty(process, 'platform', {value: platform})
  files.rename = rename
})

test('a rename outlasts a virus scanner, and names a file that stays open', async () => {
  const [from, to] = ['a', 'b'].map((name) => join(scratchFolder(), name))
  writeFileSync(from, '')
  holdFor(Infinity)
  await assertRejects(moveFile(from, to, [0, 0]), /b is open in another program/)
  holdFor(2)
  await moveFile(from, to)
  assert.ok(existsSync(to))
})

test.run()
