// Runs each test file in a process of its own, several at once, and prints the output of those that fail.
// Usage: [JOBS=N] node scripts/test.js [PART_OF_A_PATH...]
import {execFile} from 'node:child_process'
import {availableParallelism} from 'node:os'
import {fileURLToPath} from 'node:url'
import glob from 'fast-glob'
import pMap from 'p-map'

const cwd = fileURLToPath(new URL('..', import.meta.url))
const wanted = process.argv.slice(2)

// In this order the tests of whole commands, which take longest, start first.
const files = (await glob('test/**/*.test.js', {cwd}))
  .filter((file) => wanted.length === 0 || wanted.some((part) => file.includes(part)))
  .sort()

function run(file) {
  const start = performance.now()
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [file], {cwd, maxBuffer: 2 ** 28}, (error, stdout, stderr) => {
      // uvu prints no summary when a file forgets test.run(), or when a test rejects with something that is no Error.
      const [, total, passed] = stdout.match(/Total:\s+(\d+)[\s\S]*Passed:\s+(\d+)/) ?? []
      const ok = !error && total !== undefined && total === passed
      const seconds = ((performance.now() - start) / 1000).toFixed(1)
      console.log(`${ok ? 'ok  ' : 'FAIL'} ${file} (${passed ?? 0} of ${total ?? '?'}, ${seconds} s)`)
      if (!ok) console.log(stdout + stderr)
      resolve({file, ok, passed: Number(passed ?? 0)})
    })
    child.stdin.end()
  })
}

// One more than the cores, since tests also wait: for a browser, a signal or a pipe.
const results = await pMap(files, run, {concurrency: Number(process.env.JOBS ?? availableParallelism() + 1)})
const failed = results.filter(({ok}) => !ok).map(({file}) => file)
console.log(`\n${results.reduce((sum, {passed}) => sum + passed, 0)} passed, ${failed.length} failed`)
if (failed.length > 0) console.log(`Files that failed:\n  ${failed.join('\n  ')}`)
if (failed.length > 0 || files.length === 0) process.exitCode = 1
