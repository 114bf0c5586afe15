// Bundles each script and style sheet at the top of src/browser into dist/browser. `npm run typecheck` checks their types.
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
