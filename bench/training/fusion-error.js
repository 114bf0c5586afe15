// How far fusing moves a checkpoint's raw head outputs, as a share of their largest value.
// Usage: node bench/training/fusion-error.js MODEL PHOTO
import {fileURLToPath} from 'node:url'
import {readPixels} from '#core/media/image/photo.js'
import {forward, layoutOf} from '#core/nn/model/network.js'
import {compile} from '#core/runtime/onnx/compile.js'
import {runOnce} from '#core/runtime/onnx/program.js'
import {readTrainable} from '#core/weights/checkpoint/open.js'

export async function fusionError(model, photo) {
  const {spec, facts, weights} = await readTrainable(model)
  const layout = layoutOf(spec)
  const {data} = await readPixels(photo, {width: facts.size, height: facts.size})
  const computation = {
    inputs: {weights: {shape: [layout.size]}, images: {shape: [1, facts.size, facts.size, 3], type: 'uint8'}},
    compute({weights, images}) {
      const [fused, unfused] = ['fused', 'unfused'].map((mode) =>
        Object.values(forward(spec, layout.store(weights, mode), images.div(255)).outputs).flat(),
      )
      const errors = fused.map((map, index) => map.sub(unfused[index]).abs().max().div(unfused[index].abs().max()))
      return {error: errors.reduce((worst, error) => worst.maximum(error))}
    },
  }
  return (await runOnce(compile(computation), {weights, images: data})).error[0]
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await fusionError(...process.argv.slice(2)))
