// The build's second half, after tsc: it bundles the pages' scripts, TensorFlow.js and the command line.
import {existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {relative} from 'node:path'
import {fileURLToPath} from 'node:url'
import {build} from 'esbuild'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

const packageJson = (folder) => JSON.parse(readFileSync(`${folder}/package.json`))

/** The licence of each package that went into a bundle, which must travel with it. */
function licencesOf({inputs}) {
  const packages = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  )
  const notices = [...packages].sort().map((folder) => {
    const {name, version, license} = packageJson(folder)
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    return [`${name} ${version}: ${license}`, ...files.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
      '\n\n',
    )
  })
  return notices.join(`\n${'-'.repeat(80)}\n`)
}

async function bundle(name, options) {
  const {metafile} = await build({
    absWorkingDir: process.cwd(),
    bundle: true,
    metafile: true,
    logLevel: 'warning',
    ...options,
  })
  writeFileSync(`dist/${name}.licences.txt`, licencesOf(metafile))
}

/** Each script and style sheet at the top of src/browser. `npm run typecheck` checks their types. */
function bundlePages() {
  const entryPoints = ['src/browser/*.ts', 'src/browser/*.css']
  return bundle('browser', {entryPoints, outdir: 'dist/browser', minify: true, target: 'es2022'})
}

const TFJS = 'dist/core/nn/tfjs.js'

/** It changes only with its package, so it is skipped while it is up to date. */
async function bundleTensorflow() {
  const {version} = packageJson('node_modules/@tensorflow/tfjs-core')
  const heading = `// TensorFlow.js ${version}, Copyright Google LLC, under the Apache License 2.0.\n`
  if (existsSync(TFJS) && readFileSync(TFJS, 'utf8').startsWith(heading)) return
  await bundle('tfjs', {
    entryPoints: ['src/core/nn/tfjs.ts'],
    outfile: TFJS,
    platform: 'node',
    format: 'esm',
    // The gradients and chained operations exist only for the ES build of the core.
    mainFields: ['module', 'main'],
    // Only for downloading models.
    external: ['node-fetch'],
    legalComments: 'none',
    banner: {js: `${heading}import {createRequire} from 'node:module'\nconst require = createRequire(import.meta.url)`},
  })
}

/** Packages that open files of their own. Their scripts are bundled, so package.json names the exact versions of the native ones. */
const WITH_FILES = /node_modules.(sharp|onnxruntime-node|open)\b/

/** CommonJS has no top-level await, so in the bundle the registered blocks are loaded with `require`. */
const AWAITS_BLOCKS = /(blocks.registry|architectures.yolov5)\.js$/
const withoutWaiting = (source) => source.replace(/\b(async|await) /g, '').replaceAll('import(', 'require(')

/** In the bundle, each module still finds its workers, its binaries and the package's files from the place that it had. */
const keepLocations = {
  name: 'keep-locations',
  setup({onLoad}) {
    onLoad({filter: /\.m?js$/}, ({path}) => {
      const name = WITH_FILES.exec(path)?.[1]
      if (!name && path.includes('node_modules')) return undefined
      const own = JSON.stringify(relative('dist', path).replaceAll('\\', '/'))
      const url = name ? `packageUrl('${name}')` : `new URL(${own}, bundleUrl).href`
      const contents = readFileSync(path, 'utf8')
        .replaceAll('import.meta.url', url)
        .replace('require(`../bin/', `require('node:module').createRequire(${url})(\`../bin/`)
        // Only this form lets the bundler leave out what is unused, such as zod's fifty languages.
        .replace("import { z } from 'zod'", "import * as z from 'zod'")
      return {contents: AWAITS_BLOCKS.test(path) ? withoutWaiting(contents) : contents}
    })
  },
}

const LOCATIONS = `const {pathToFileURL: toUrl} = require('node:url')
const bundleUrl = toUrl(__filename), packageUrl = (name) => toUrl(require.resolve(name)).href;`

const FOR_DETECTION = ['@bufbuild/protobuf', 'onnx-buf', 'onnxruntime-node', 'sharp', 'zod']
const LARGE = ['@observablehq/plot', 'linkedom']

/** Other packages are loaded when they are used. Small ES modules come along, as `require` loses their default export. */
function staysOut(name) {
  return (
    LARGE.includes(name) || !(FOR_DETECTION.includes(name) || packageJson(`node_modules/${name}`).type === 'module')
  )
}

/** One CommonJS file, since Node takes longer to find and link hundreds of modules than to detect on a photo. */
function bundleCommands() {
  return bundle('cli', {
    entryPoints: ['dist/cli/main.js'],
    outfile: 'dist/cli.cjs',
    platform: 'node',
    supported: {'dynamic-import': false},
    external: ['@img/sharp-*', '#tfjs', 'typescript', ...Object.keys(packageJson('.').dependencies).filter(staysOut)],
    legalComments: 'none',
    banner: {js: LOCATIONS},
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [keepLocations],
  })
}

await Promise.all([bundlePages(), bundleTensorflow(), bundleCommands()])
