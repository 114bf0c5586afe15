// Copies what `detect`, `count` and the library's detector need on this platform into a folder of under 100 MB.
// Run it on the kind of machine that you deploy to. Usage: node examples/deploy.js FOLDER
import {cpSync, existsSync, readFileSync, realpathSync} from 'node:fs'
import {createRequire} from 'node:module'
import {basename, dirname, join, relative, resolve, sep} from 'node:path'
import {fileURLToPath} from 'node:url'

const [folder] = process.argv.slice(2)
if (!folder || existsSync(folder)) {
  console.error('Name a folder that does not exist yet: node examples/deploy.js FOLDER')
  process.exit(2)
}

/** They draw the reports' charts. */
const LEFT_OUT = ['@observablehq/plot', 'linkedom']

/** Types, sources, source maps, manuals, and the builds of libheif that are not for Node. */
const NOT_RUN = /\.([cm]?ts|map)$|(^|\/)(readme|changelog|history)[^/]*\.md$|^libheif\/|^libheif-wasm\/.*\.(mjs|wasm)$/i

function isNeeded(path) {
  const [, platform, arch] = /^bin\/napi-v\d+\/(\w+)\/(\w+)/.exec(path) ?? []
  return platform ? platform === process.platform && arch === process.arch : !NOT_RUN.test(path)
}

function copy(from, to, parts = ['']) {
  const filter = (path) => basename(path) !== 'node_modules' && isNeeded(relative(from, path).replaceAll(sep, '/'))
  for (const part of parts) cpSync(join(from, part), join(to, part), {recursive: true, dereference: true, filter})
}

const modules = resolve(folder, 'node_modules')
/** The folder that each package in `modules` came from. */
const copied = new Map()

/** Each package goes to the top, unless another version of it is there. Optional ones may not be installed. */
function copyDependencies(from, to) {
  const {dependencies, optionalDependencies} = JSON.parse(readFileSync(join(from, 'package.json')))
  const places = createRequire(join(from, 'package.json')).resolve.paths('a-package')
  const added = []
  for (const name of Object.keys({...dependencies, ...optionalDependencies})) {
    const found = places.map((place) => join(place, name)).find((path) => existsSync(path))
    if (!found || LEFT_OUT.includes(name) || name.startsWith('@types/')) continue
    const source = realpathSync(found)
    if (copied.get(name) === source) continue
    const target = copied.has(name) ? join(to, 'node_modules', name) : join(modules, name)
    if (!copied.has(name)) copied.set(name, source)
    copy(source, target)
    added.push([source, target])
  }
  for (const [source, target] of added) copyDependencies(source, target)
}

const [own, target] = [dirname(dirname(fileURLToPath(import.meta.url))), join(modules, 'strawberry')]
copy(own, target, ['bin', 'dist', 'models/berry.int8.onnx', 'package.json', 'LICENSE', 'NOTICE'])
copyDependencies(own, target)
console.log(`Run: node ${join(folder, 'node_modules/strawberry/bin/run.js')} detect PHOTO --model MODEL.onnx`)
