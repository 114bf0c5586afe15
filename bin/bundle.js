// Loads the bundled command line. Compiling it would be a third of the time that one photo takes, so V8's compiled code
// is kept between runs, in the user's cache folder. Node can do that itself only from version 22.
const {mkdirSync, readFileSync, renameSync, statSync, writeFileSync} = require('node:fs')
const {createRequire} = require('node:module')
const {homedir} = require('node:os')
const {dirname, join} = require('node:path')
const {Script} = require('node:vm')

/** The cache only saves time, so a home that is missing or read-only is no fault. */
function attempt(work) {
  try {
    return work()
  } catch {
    return undefined
  }
}

const file = join(__dirname, '../dist/cli.cjs')
const {XDG_CACHE_HOME, LOCALAPPDATA} = process.env
// Each command has its own, as the cache holds only the functions that have run.
const command = /^[a-z]+$/.exec(process.argv[2] ?? '')?.[0] ?? 'help'
const cache = attempt(() =>
  join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'strawberry/code', command),
)

// V8 itself checks only its version and the source's length.
const {size, ctimeMs} = statSync(file)
const stamp = Buffer.from(`${file} ${size} ${ctimeMs}\n`)
const kept = attempt(() => readFileSync(cache))
const cachedData = kept?.subarray(0, stamp.length).equals(stamp) ? kept.subarray(stamp.length) : undefined

const source = `(function (module, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`
const script = new Script(source, {filename: file, cachedData})

function keepCode() {
  mkdirSync(dirname(cache), {recursive: true})
  writeFileSync(`${cache}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), {flush: true})
  renameSync(`${cache}.${process.pid}`, cache)
}

// A run that failed or only showed its help has compiled little of its command.
if ((!cachedData || script.cachedDataRejected) && (command === 'help' || !process.argv.includes('--help')))
  process.on('exit', (status) => status === 0 && attempt(keepCode))

script.runInThisContext()(module, createRequire(file), file, dirname(file))
