// What share of a core's speed at multiplying matrices a training step reaches. It uses one thread and counts CPU time.
// A step's arithmetic is taken as three times the fused network's: forward, and the gradients by input and by kernel.
// Usage: node bench/speed/train-share.js
import {sizeOf} from '#core/nn/compile/graph.js'
import {measureNetwork} from '#core/nn/model/inference.js'
import {layoutOf, networkSpec} from '#core/nn/model/network.js'
import {compile, cpuTarget} from '#core/runtime/onnx/compile.js'
import {start} from '#core/runtime/onnx/program.js'
import {gradientComputation} from '#core/steps/train/gradient.js'
import {blankMicroBatch} from '#core/steps/train/loader/micro-batch.js'
import {recipeFor} from '#core/steps/train/recipe.js'

async function bestSeconds(computation, inputs, runs) {
  const program = await start(compile(computation, await cpuTarget()), 1)
  const times = []
  for (let run = 0; run < runs; run++) {
    const before = process.cpuUsage()
    await program.run(inputs)
    const {user, system} = process.cpuUsage(before)
    times.push((user + system) / 1e6)
  }
  await program.release()
  return Math.min(...times)
}

const square = {shape: [1024, 1024]}
const x = new Float32Array(sizeOf(square.shape)).fill(0.5)
const product = {inputs: {a: square, b: square}, compute: ({a, b}) => ({c: a.matMul(b)})}
const peak = (2 * 1024 ** 3) / 1e9 / (await bestSeconds(product, {a: x, b: x}, 20))

console.log(
  `| one core | ms for 4 images | GFLOPS | share |\n| --- | --- | --- | --- |\n| a matrix product | | ${peak.toFixed(0)} | |`,
)
for (const arch of ['berry', 'rtf-yolo', 'yolov8s']) {
  const network = networkSpec(arch, ['ripe', 'unripe'])
  const shape = {images: 4, canvas: 384, boxes: 24, classes: 2}
  const inputs = {...blankMicroBatch(shape), weights: layoutOf(network).initial(0)}
  inputs.images = inputs.images.map((_, at) => (at * at) % 251)
  const seconds = await bestSeconds(gradientComputation({network, recipe: recipeFor(arch, 16, {})}, shape), inputs, 4)
  const gflops = (3 * shape.images * measureNetwork(network).gflops * (shape.canvas / 640) ** 2) / seconds
  console.log(
    `| \`${arch}\` | ${Math.round(1000 * seconds)} | ${gflops.toFixed(0)} | ${Math.round((100 * gflops) / peak)}% |`,
  )
}
