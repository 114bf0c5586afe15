// Where an ONNX model is written, and what it may replace.
import {existsSync, realpathSync} from 'node:fs'
import {dirname, join, parse, resolve} from 'node:path'
import type {ModelFacts} from '../../base/documents/model.js'
import {InputError, UsageError} from '../../base/errors.js'
import {assertWritable} from '../../base/files/write.js'
import {storedFacts} from '../../runtime/onnx/metadata.js'
import {readOnnx} from '../../runtime/onnx/read.js'
import {isBundled} from './bundled.js'
import {isOnnxPath} from './locate-model.js'
import {RUN_FILES} from './run-files.js'

type Precision = ModelFacts['precision']

function beside(source: string, precision: Precision): string {
  const {base, name} = parse(source)
  // Nothing is written into the package.
  const dir = isBundled(source) ? '.' : dirname(source)
  if (base === RUN_FILES.best) return join(dir, precision === 'int8' ? RUN_FILES.int8 : RUN_FILES.onnx)
  return join(dir, precision === 'int8' ? `${name}.int8.onnx` : `${name}.onnx`)
}

async function isOurs(path: string, precision: Precision): Promise<boolean> {
  const facts = await readOnnx(path)
    .then((model) => storedFacts(model, path))
    .catch(() => undefined)
  return facts?.precision === precision
}

export async function destinationFor(
  source: string,
  precision: Precision,
  {out, force}: {out?: string; force?: boolean},
): Promise<string> {
  const path = out ?? beside(source, precision)
  if (!isOnnxPath(path)) throw new UsageError(`--out names the model's file, so ${path} must end in .onnx`)
  await assertWritable(path)
  if (existsSync(path) && realpathSync(path) === realpathSync(source))
    throw new InputError(`${path} is the model that is being converted, and is never replaced\n  Choose another --out.`)
  if (!force && existsSync(path) && !(await isOurs(path, precision))) {
    throw new InputError(`${path} already exists\n  Choose another --out, or pass --force to replace it.`)
  }
  return resolve(path)
}
