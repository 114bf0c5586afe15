// Fuses a checkpoint's branches and norms into an ONNX file, and goes on to INT8 if asked to.

import type {PathOrJson} from '../base/documents/document.js'
import {describeModel, type ModelDocument} from '../base/documents/model.js'
import type {Size} from '../base/geometry/box.js'
import {writeOnnx} from '../runtime/onnx/metadata.js'
import {readTrainable} from '../weights/checkpoint/open.js'
import {toOnnx} from '../weights/export/onnx.js'
import {destinationFor} from '../weights/runs/destination.js'
import type {QuantizeOptions} from './quantize/quantize.js'

/** `out` names the last file that is written: with `int8`, the FP32 model goes beside the checkpoint, or at a fixed size beside `out`. */
export interface ReparamOptions extends QuantizeOptions {
  int8?: boolean
  /** The one size of input that the file takes, for runtimes that need it fixed. */
  fixedSize?: Size
}

export async function reparamModel(input: PathOrJson, options: ReparamOptions = {}): Promise<ModelDocument> {
  const {int8, fixedSize, out, force} = options
  const checkpoint = await readTrainable(input)
  // A fixed size that is meant for another file must not replace the run's own model.onnx.
  const between = fixedSize && out ? out.replace(/(\.int8)?\.onnx$/i, '.fp32.onnx') : undefined
  const path = await destinationFor(checkpoint.path, 'fp32', {out: int8 ? between : out, force})
  const facts = {
    ...checkpoint.facts,
    size: fixedSize ? Math.max(fixedSize.width, fixedSize.height) : checkpoint.facts.size,
  }
  await writeOnnx(await toOnnx(checkpoint, fixedSize), facts, path)
  if (!int8) return describeModel(path, facts)
  const {quantizeModel} = await import('./quantize/quantize.js')
  return quantizeModel(path, options)
}
