import {existsSync} from 'node:fs'
import {stat} from 'node:fs/promises'
import {extname, join, resolve} from 'node:path'
import {type PathOrJson, readDocument} from '../../base/documents/document.js'
import {modelDocument} from '../../base/documents/model.js'
import {InputError} from '../../base/errors.js'
import {BUNDLED, BUNDLED_NAME} from './bundled.js'
import {RUN_FILES} from './run-files.js'

/**
 * The absolute path of the weights that a checkpoint, an ONNX file, a run folder or a model document stands for.
 * The bundled model's name stands for that one of its forms.
 */
export async function locateModel(input: PathOrJson, bundled: keyof typeof BUNDLED = 'int8'): Promise<string> {
  if (input === BUNDLED_NAME && !existsSync(join(input, RUN_FILES.best))) return BUNDLED[bundled]
  if (typeof input !== 'string' || extname(input).toLowerCase() === '.json') {
    const {path, arch} = await readDocument(modelDocument, input)
    if (!path) throw new InputError(`this ${arch} has no weights\n  Train it first.`)
    return locateModel(path)
  }
  if (!(await stat(input)).isDirectory()) return resolve(input)
  const best = join(input, RUN_FILES.best)
  if (!existsSync(best)) throw new InputError(`${input} is not a run: it holds no ${RUN_FILES.best}`)
  return resolve(best)
}

export function isOnnxPath(path: string): boolean {
  return extname(path).toLowerCase() === '.onnx'
}
