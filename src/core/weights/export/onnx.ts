// A checkpoint as a standard ONNX model.
import type {ModelProto} from 'onnx-buf'
import type {Size} from '../../base/geometry/box.js'
import {partition} from '../../nn/compile/partition.js'
import {toModel} from '../../nn/compile/serialise.js'
import {freeShapes, traceInference} from '../../nn/model/inference.js'
import {compileGraph} from '../../runtime/onnx/compile.js'
import {runOnce} from '../../runtime/onnx/program.js'
import type {Checkpoint} from '../checkpoint/checkpoint.js'

/** All that does not depend on the image, which is the fusing of branches and norms, is computed now and stored. */
export async function toOnnx(
  {spec, weights}: Pick<Checkpoint, 'spec' | 'weights'>,
  fixedSize?: Size,
): Promise<ModelProto> {
  const {once, handover, varying} = partition(traceInference(spec, fixedSize), 'images')
  const values = await runOnce(compileGraph(once), {weights})
  const folded = new Map(handover.map((value) => [value, values[value.name]]))
  const inputs = varying.inputs.filter((input) => !folded.has(input))
  return toModel({...varying, inputs}, {folded, declaredShapes: fixedSize ? {} : freeShapes(varying)})
}
