// The command line's entry, which the build bundles with all that it imports.
import {readdirSync, readFileSync} from 'node:fs'
import {basename} from 'node:path'
import {fileURLToPath} from 'node:url'
import {execute, settings} from '@oclif/core'

const inPackage = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** oclif finds the commands here, through bin/bundle.js. */
export const COMMANDS: Record<string, unknown> = {}

/** Loads only the command that is named, or all of them for the general help. */
async function loadCommands(wanted: string): Promise<void> {
  const files = readdirSync(inPackage('dist/commands')).filter((file) => file.endsWith('.js'))
  const names = files.map((file) => basename(file, '.js'))
  for (const name of names.includes(wanted) ? [wanted] : names)
    COMMANDS[name] = (await import(`../commands/${name}.js`)).default
}

export async function main(): Promise<void> {
  // A reader that has left, as `head` does, is no fault. `print` sees to standard output.
  process.stderr.on('error', () => {})

  // Work that waits for something that is gone leaves Node with nothing to do, which it would report as success.
  const abandoned = () => {
    process.stderr.write('strawberry: the work stopped before it was done\n')
    process.exitCode = 1
  }
  process.once('beforeExit', abandoned)

  await loadCommands(process.argv[2])
  const pjson = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'))
  pjson.oclif.commands = {strategy: 'explicit', target: './bin/bundle.js', identifier: 'COMMANDS'}
  // Otherwise oclif looks for TypeScript sources.
  settings.enableAutoTranspile = false
  // Without it, oclif starts PowerShell on Windows just to learn the name of the shell.
  if (process.platform === 'win32') process.env.SHELL ??= process.env.COMSPEC
  await execute({loadOptions: {root: inPackage(''), pjson}}).finally(() => process.off('beforeExit', abandoned))
}
