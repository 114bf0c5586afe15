// A convolution's gradient by its input is a convolution of the output's gradient with the kernel turned round.
// At stride s, the inputs at each of the s×s phases meet different taps, so each phase is a convolution of its own.
import type {Graph, Value} from '../graph.js'
import {axesUpTo, type Context, plain, shapeOf, stored, type Traced} from '../traced.js'
import {convolve} from './forward.js'
import {type Axis, asRows, type Geometry, withinWindow} from './geometry.js'

interface Phase {
  axis: Axis
  /** The taps of the original kernel, in the order of this phase's. */
  taps: number[]
}

/** Input `phase + stride·j` got tap `t` from output `j + (phase + before − t) / stride`. */
function phasesOf({input, output, taps: count, stride, before}: Axis): Phase[] {
  if (count < stride) throw new Error(`the gradient of a ${count}-tap convolution at stride ${stride} cannot be traced`)
  return axesUpTo(stride).map((phase) => {
    const taps = axesUpTo(count).filter((tap) => (phase + before - tap) % stride === 0)
    taps.reverse()
    const offset = (taps[0] - phase - before) / stride
    const length = Math.ceil((input - phase) / stride)
    return {taps, axis: {input: output, output: length, taps: taps.length, stride: 1, before: offset}}
  })
}

/** ONNX has no negative padding, so the rows and columns that a phase does not read are cut off. */
function cropped(graph: Graph, dy: Traced, geometry: Geometry): [Traced, Geometry] {
  const begin = geometry.map(({before}) => Math.max(0, -before))
  const end = geometry.map(({input, output, taps, before}) => Math.min(input, output + taps - 1 - before))
  const shape = shapeOf(dy).toSpliced(1, 2, end[0] - begin[0], end[1] - begin[1])
  if (String(shape) === String(shapeOf(dy))) return [dy, geometry]
  const lists = [begin, end, [1, 2]].map((list) => graph.integers(list))
  return [
    plain(graph.node('Slice', [stored(graph, dy), ...lists], shape)),
    withinWindow(geometry, [0, ...begin], shape),
  ]
}

export function inputGradient(context: Context, dy: Traced, kernel: Value, geometry: Geometry): Traced {
  const {graph} = context
  const [kernelHeight, kernelWidth, inputs, outputs] = kernel.shape
  const turned = graph.transpose(graph.reshape(kernel, [kernelHeight * kernelWidth, inputs, outputs]), [0, 2, 1])
  const [downs, acrosses] = geometry.map(phasesOf)
  const phases = downs.flatMap((down) =>
    acrosses.map((across) => {
      const taps = Int32Array.from(down.taps.flatMap((row) => across.taps.map((column) => row * kernelWidth + column)))
      const picked = turned.shape[0] === 1 ? turned : graph.gather(turned, taps)
      const phaseKernel = graph.reshape(picked, [down.taps.length, across.taps.length, outputs, inputs])
      const [read, within] = cropped(graph, dy, [down.axis, across.axis])
      return convolve(context, read, phaseKernel, within)
    }),
  )
  if (phases.length === 1) return phases[0]
  const values = phases.map((phase) => stored(graph, phase))
  return plain(interleave(graph, values, shapeOf(dy)[0], geometry))
}

function interleave(graph: Graph, phases: Value[], batch: number, [down, across]: Geometry): Value {
  const sources = new Int32Array(batch * down.input * across.input)
  let source = 0
  phases.forEach(({shape: [, height, width]}, phase) => {
    const [top, left] = [Math.floor(phase / across.stride), phase % across.stride]
    for (let image = 0; image < batch; image++) {
      for (let y = 0; y < height; y++) {
        const start = (image * down.input + top + y * down.stride) * across.input + left
        for (let x = 0; x < width; x++) sources[start + x * across.stride] = source++
      }
    }
  })
  const rows = phases.map((phase) => asRows(graph, phase))
  return graph.reshape(graph.gather(graph.concat(rows, 0), sources), [
    batch,
    down.input,
    across.input,
    phases[0].shape[3],
  ])
}
