// What a model argument is, and where its weights lie.
import {existsSync, statSync} from 'node:fs'
import {stat} from 'node:fs/promises'
import {extname, join, resolve} from 'node:path'
import {type PathOrJson, readDocument} from '../../base/documents/document.js'
import {modelDocument} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {BUNDLED_MODELS, type BundledModel} from './bundled.js'
import {RUN_FILES} from './run-files.js'

export type ModelKind = 'bundled' | 'document' | 'run' | 'onnx' | 'pytorch' | 'checkpoint'

const BY_EXTENSION: Record<string, ModelKind> = {
  '.json': 'document',
  '.onnx': 'onnx',
  '.pt': 'pytorch',
  '.pth': 'pytorch',
}

/** A run's folder wins over a bundled model of the same name. */
export function kindOfModel(input: PathOrJson): ModelKind {
  if (typeof input !== 'string') return 'document'
  if (Object.hasOwn(BUNDLED_MODELS, input) && !existsSync(join(input, RUN_FILES.best))) return 'bundled'
  if (statSync(input, {throwIfNoEntry: false})?.isDirectory()) return 'run'
  return BY_EXTENSION[extname(input).toLowerCase()] ?? 'checkpoint'
}

/** The absolute path of the weights' file. `form` chooses among a bundled model's files. */
export async function locateModel(input: PathOrJson, form: keyof BundledModel = 'int8'): Promise<string> {
  const kind = kindOfModel(input)
  if (typeof input !== 'string' || kind === 'document') {
    const {path, arch} = await readDocument(modelDocument, input)
    if (!path) throw new InputError(`this ${arch} has no weights\n  Train it first.`)
    return locateModel(path)
  }
  if (kind === 'bundled') return BUNDLED_MODELS[input][form]
  const path = kind === 'run' ? join(input, RUN_FILES.best) : input
  if (kind === 'run' && !existsSync(path)) throw new InputError(`${input} is not a run: it holds no ${RUN_FILES.best}`)
  // A missing file is named as the user typed it.
  await stat(path)
  return resolve(path)
}

export function isOnnxPath(path: string): boolean {
  return kindOfModel(path) === 'onnx'
}
