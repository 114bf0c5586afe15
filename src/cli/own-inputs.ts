// What --out never replaces, even with --force: photos, videos, models, and the files that the command reads.
import {fstatSync, realpathSync, statSync} from 'node:fs'
import {dirname} from 'node:path'
import {formatOf, type Json} from '../core/base/documents/document.js'
import {InputError} from '../core/base/errors.js'
import {isWithin} from '../core/base/files/paths.js'
import {isVideoName} from '../core/base/files/video-names.js'
import {isCameraRawName, isPhotoName} from '../core/media/image/find.js'
import {isPiped} from './input.js'

interface CommandLine {
  id?: string
  argv: string[]
}

/** These name no input, but for --keep, which may well name the split that is being renewed. */
const OUTPUT_FLAG = /^--(out|draw|report|keep)(=|$)/
const MODEL_NAME = /\.(onnx|safetensors|pt)$/i
const LABEL_NAME = /\.(txt|xml|(nd)?json|ya?ml|csv|names|labels|data)$/i
const CONFIG_NAME = /\.(ya?ml|data)$/i

function statsOf(path: string) {
  try {
    return statSync(path, {bigint: true})
  } catch {
    // Most words of a command line are no path.
    return undefined
  }
}

/** The files and folders that a command line reads. */
function inputsOf({id = '', argv}: CommandLine): string[] {
  const isOutput = (word: string, before = '') => OUTPUT_FLAG.test(word) || OUTPUT_FLAG.exec(before)?.[2] === ''
  const words = argv.filter((word, at) => !isOutput(word, argv[at - 1]))
  const paths = words.map((word) => word.replace(/^--[\w-]+=/, '')).filter(statsOf)
  return paths.length === 0 && ['dataset', 'split', 'detect'].includes(id) && !isPiped() ? ['.'] : paths
}

/** Labels are in no format of ours, or in a manifest. The commands that save labels may replace such a manifest by force. */
function mayBeLabels(path: string, existing: Json | undefined, {id = ''}: CommandLine): boolean {
  if (!LABEL_NAME.test(path) || statSync(path).size === 0) return false
  const format = existing && formatOf(existing)
  if (!format) return true
  return format === 'strawberry.manifest' && !Object(existing.value).predicted && !['dataset', 'split'].includes(id)
}

/** `out` exists, and `existing` is its JSON, if it is JSON. */
export function assertNoInput(out: string, existing: Json | undefined, command: CommandLine): void {
  const real = realpathSync(out)
  const refuse = (what: string) => new InputError(`${out} is ${what}, and is never replaced\n  Choose another --out.`)
  if (isPhotoName(real) || isCameraRawName(real)) throw refuse('a photo')
  if (isVideoName(real)) throw refuse('a video')
  if (MODEL_NAME.test(real)) throw refuse('a model')

  const inputs = inputsOf(command)
  const {dev, ino} = statSync(out, {bigint: true})
  const read = [...inputs.map(statsOf), fstatSync(0, {bigint: true})]
  if (read.some((stats) => stats?.dev === dev && stats.ino === ino)) throw refuse('an input of this command')
  if (!mayBeLabels(real, existing, command)) return
  for (const input of inputs) {
    const folder = statSync(input).isDirectory() ? input : CONFIG_NAME.test(input) && dirname(input)
    if (folder && isWithin(realpathSync(folder), real)) throw refuse(`among the files that are read from ${input}`)
  }
}
