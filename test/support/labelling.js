// Photos for `label`, with predictions that stand for a model's, so that the guesses are known.
import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {drawDataset} from '../../fixtures/field.js'
import {scratchFolder} from './scratch.js'

export const TINY_RUN = fileURLToPath(new URL('../stored/version-1/run', import.meta.url))
export const TINY_MODEL = join(TINY_RUN, 'model.onnx')

/** `guess` gives a photo's scored boxes. The threshold is 0.5. */
export async function predictedPhotos(count, guess) {
  const folder = scratchFolder()
  const truth = await drawDataset(join(folder, 'photos'), count)
  const predicted = {model: 'berry', confidence: 0.01, threshold: 0.5, size: 64, nmsIou: 0.5, nmsPerClass: false}
  const images = truth.images.map((image, index) => ({...image, boxes: guess(image, index)}))
  const [source, out] = [join(folder, 'predictions.json'), join(folder, 'farm.json')]
  writeFileSync(source, JSON.stringify({...truth, predicted, images}))
  return {folder, truth, source, out}
}

export const savedIn = (out) => JSON.parse(readFileSync(out, 'utf8'))
