import type {PathOrJson} from '../../base/documents/document.js'
import {InputError} from '../../base/errors.js'
import {kindOfModel, locateModel} from '../runs/locate-model.js'
import {type Checkpoint, readCheckpoint} from './checkpoint.js'
import {importYolov5} from './yolov5.js'

/** A model that still has its branches and norms: a checkpoint of ours, or one of YOLOv5's. */
export async function readTrainable(input: PathOrJson): Promise<Checkpoint & {path: string}> {
  const path = await locateModel(input, 'checkpoint')
  const kind = kindOfModel(path)
  if (kind === 'onnx') {
    throw new InputError(`${path} is fused already\n  Give the checkpoint or the run that it was made from.`)
  }
  const {spec, facts, weights} = await (kind === 'pytorch' ? importYolov5(path) : readCheckpoint(path))
  return {path, spec, facts, weights}
}
