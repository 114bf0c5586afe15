import {existsSync} from 'node:fs'
import {readdir, readFile} from 'node:fs/promises'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {commands, referenceFiles} from '../../scripts/reference.js'

const ROOT = new URL('../..', import.meta.url)
const pages = [
  'README.md',
  ...(await readdir(new URL('docs', ROOT))).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`),
]
const textOf = (page) => readFile(new URL(page, ROOT), 'utf8')

test('the command reference and the schemas are up to date', async () => {
  for (const [url, text] of await referenceFiles()) {
    assert.is((await readFile(url, 'utf8')).replaceAll('\r\n', '\n'), text, `${url}: run \`npm run reference\``)
  }
})

test('every command has examples, and the manual uses only commands and flags that exist', async () => {
  const known = new Map((await commands()).map((command) => [command.id, command]))
  for (const {id, examples} of known.values()) assert.ok(examples.length > 0, id)
  for (const page of pages) {
    const code = (await textOf(page)).match(/```sh[\s\S]*?```/g) ?? []
    for (const [line, id, rest] of code.join('\n').matchAll(/\bstrawberry ([a-z]+)([^|&\n#]*)/g)) {
      assert.ok(known.has(id), `${page}: ${line}`)
      for (const [, flag] of rest.matchAll(/ --(?:no-)?([a-z0-9-]+)/g))
        assert.ok(flag in known.get(id).flags, `${page}: ${line}`)
    }
  }
})

test('every link in the manual leads to a file', async () => {
  for (const page of pages) {
    for (const [, target] of (await textOf(page)).matchAll(/\]\((?!https?:)([^)#]+)/g)) {
      assert.ok(existsSync(new URL(target, new URL(page, ROOT))), `${page}: ${target}`)
    }
  }
})

test.run()
