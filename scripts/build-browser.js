// Bundles each script and style sheet at the top of src/browser into dist/browser. `npm run typecheck` checks their types.
import {readFile, writeFile} from 'node:fs/promises'
import {fileURLToPath} from 'node:url'
import {build} from 'esbuild'

await build({
  absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
  entryPoints: ['src/browser/*.ts', 'src/browser/*.css'],
  outdir: 'dist/browser',
  bundle: true,
  minify: true,
  target: 'es2022',
  logLevel: 'warning',
})

const licenceOf = async (name) =>
  `${name}\n\n${await readFile(new URL(`../node_modules/${name}/LICENSE`, import.meta.url))}`
const licences = await Promise.all(['konva', 'preact'].map(licenceOf))
await writeFile(new URL('../dist/browser/LICENSES.txt', import.meta.url), licences.join('\n'))
