// What `npm pack` and an install from git run first. A fresh clone has no compiler yet, so that is installed if need be.
import {execSync} from 'node:child_process'
import {existsSync} from 'node:fs'

const run = (line) => execSync(line, {stdio: ['ignore', process.stderr, process.stderr]})

// The flags undo those that npm hands down from its own command line.
if (!['typescript', 'esbuild'].every((name) => existsSync(`node_modules/${name}`)))
  run('npm ci --ignore-scripts --include=dev --no-audit --no-fund --global=false --dry-run=false')
run('npm run build')
