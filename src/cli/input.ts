// A command's argument: a path, or the document that the step before it printed.

import {fstatSync} from 'node:fs'
import {type Json, type PathOrJson, parseJson} from '../core/base/documents/document.js'
import {InputError, UsageError} from '../core/base/errors.js'
import {assertWithin, MAX_TEXT_BYTES} from '../core/base/files/limit.js'
import {decodeText} from '../core/base/files/text.js'
import type {Reporter} from '../core/base/reporter.js'
import {BUNDLED_NAME} from '../core/weights/runs/bundled.js'
import {newestRun} from '../core/weights/runs/run-files.js'

/** False for a terminal and for /dev/null. */
export function isPiped(): boolean {
  return !fstatSync(0).isCharacterDevice()
}

async function pipedText(): Promise<string> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of process.stdin) {
    bytes += chunk.length
    assertWithin(MAX_TEXT_BYTES, bytes, 'standard input')
    chunks.push(chunk)
  }
  const text = decodeText(Buffer.concat(chunks))
  if (text.trim() === '') throw new InputError('no input')
  return text
}

export async function readStandardInput(): Promise<Json> {
  return parseJson(await pipedText(), 'standard input', process.cwd())
}

/** The arguments, where `-` or none at all stands for the documents piped in, each starting a line. */
export async function documentInputs(argv: unknown[]): Promise<PathOrJson[]> {
  const names = argv.length === 0 && isPiped() ? ['-'] : argv.map(String)
  if (names.length === 0) throw new UsageError('no documents given\n  Name their files, or pipe them in.')
  const texts = names.includes('-') ? (await pipedText()).trim().split(/\n(?=\{)/) : []
  const piped = texts.map((text, index) => parseJson(text, `document ${index + 1} of standard input`, process.cwd()))
  return names.flatMap((name): PathOrJson[] => (name === '-' ? piped : [name]))
}

/** The arguments, where `-` or none at all stands for standard input, which is left unread. */
export function pathsOrPiped(argv: unknown[]): (string | typeof process.stdin)[] {
  if (argv.length === 0 && !isPiped()) throw new UsageError('no predictions given\n  Name their file, or pipe them in.')
  return [...new Set(argv.length > 0 ? argv.map(String) : ['-'])].map((name) => (name === '-' ? process.stdin : name))
}

/** The argument; else what is piped in; else undefined. */
export async function argumentOrPiped(argument?: string): Promise<PathOrJson | undefined> {
  if (argument === '-' || (argument === undefined && isPiped())) return readStandardInput()
  return argument
}

export async function sourceInput(argument: string | undefined, reporter: Reporter): Promise<PathOrJson> {
  const input = await argumentOrPiped(argument)
  if (input === undefined) reporter.note('No source given: reading the current folder.')
  return input ?? '.'
}

export async function modelInput(argument: string | undefined, reporter: Reporter): Promise<PathOrJson> {
  return (await argumentOrPiped(argument)) ?? defaultModel(reporter)
}

/** For commands that take several: `one` reads each argument, and stands in when there is none. */
export async function inputsFrom(argv: unknown[], one: typeof sourceInput, reporter: Reporter): Promise<PathOrJson[]> {
  const inputs: PathOrJson[] = []
  for (const argument of argv.length > 0 ? argv.map(String) : [undefined]) inputs.push(await one(argument, reporter))
  return inputs
}

/** The value of --data, for a command whose argument may be piped in too. */
export async function dataInput(data: string | undefined, argument = '-'): Promise<PathOrJson | undefined> {
  if (data !== '-') return data
  if (argument === '-') throw new UsageError('only one input can be piped in\n  With --data -, name the other.')
  return readStandardInput()
}

export async function defaultModel(reporter: Reporter): Promise<string> {
  const run = await newestRun()
  reporter.note(`No model given: using ${run ?? `the bundled ${BUNDLED_NAME}`}.`)
  return run ?? BUNDLED_NAME
}

/** For commands that convert the user's own model, where the bundled one is no use as a default. */
export async function ownModelInput(argument: string | undefined, reporter: Reporter): Promise<PathOrJson> {
  const input = await argumentOrPiped(argument)
  if (input !== undefined) return input
  if (await newestRun()) return defaultModel(reporter)
  throw new InputError('no model given, and runs/ holds none\n  Name a model, or train one first.')
}
