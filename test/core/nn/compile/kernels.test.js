import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {sizeOf} from '#core/nn/compile/graph.js'
import {KERNELS, trace} from '#core/nn/compile/trace.js'
import * as tf from '#tfjs'
import {assertClose} from '../../../support/assert.js'
import {assertCompilesRight, mapValues, randomTensor, randomValues} from '../../../support/tensors.js'
import {CASES, LINEAR} from './kernel-cases.js'

/** The order in which an input's axes are stored. The second differs between inputs, and is NCHW for the first. */
const LAYOUTS = {
  plain: (axes) => axes,
  permuted: (axes, input) =>
    input % 2 ? axes.toReversed() : [...axes.slice(0, 1), ...axes.slice(1).slice(-1), ...axes.slice(1, -1)],
  reversed: (axes, input) => (input % 2 ? axes : axes.toReversed()),
}

/** All of a kernel's cases as one computation: each result, and each input's gradient of a random mix of them. */
function computationOf(cases, layout) {
  const orderOf = (shape, input) => layout([...shape.keys()], input)
  const inputs = cases.flatMap(([shapes, , {range} = {}], index) =>
    shapes.map((shape, input) => [
      `${index}.${input}`,
      {shape: orderOf(shape, input).map((axis) => shape[axis]), range},
    ]),
  )
  const outputsOf = ([shapes, apply, {gradient = true} = {}], index, given) => {
    const operands = shapes.map((shape, input) =>
      given[`${index}.${input}`].transpose([...shape.keys()].map((axis) => orderOf(shape, input).indexOf(axis))),
    )
    const results = (...values) => [apply(...values)].flat()
    const mix = (...values) =>
      tf.addN(results(...values).map((result, at) => result.mul(randomTensor(at, result.shape)).sum()))
    const named = (kind, tensors) => tensors.map((tensor, at) => [`case ${index}, ${kind} ${at}`, tensor])
    return [...named('result', results(...operands)), ...named('gradient', gradient ? tf.grads(mix)(operands) : [])]
  }
  return {
    inputs: Object.fromEntries(inputs),
    compute: (given) => Object.fromEntries(cases.flatMap((each, index) => outputsOf(each, index, given))),
  }
}

for (const [kernel, cases] of Object.entries(CASES)) {
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    test(`${kernel} and its gradient match the pure-JS backend, on ${name} inputs`, async () => {
      const computation = computationOf(cases, layout)
      const values = mapValues(computation.inputs, ({shape, range}, input) => randomValues(input, sizeOf(shape), range))
      await assertCompilesRight(computation, values)
    })
  }
}

test('our own gradients give the exact slope of the pure-JS forward pass', () => {
  for (const [shapes, apply] of Object.values(LINEAR).flat()) {
    const inputs = shapes.map((shape, input) => randomTensor(input, shape))
    const mix = (...values) =>
      apply(...values)
        .mul(randomTensor('mix', apply(...inputs).shape))
        .sum()
    for (const [input, gradient] of tf.grads(mix)(inputs).entries()) {
      const direction = randomTensor('direction', shapes[input])
      assertClose(gradient.mul(direction).sum().arraySync(), mix(...inputs.with(input, direction)).arraySync(), 1e-4)
    }
  }
})

function kernelsTracedBy(cases) {
  const traced = new Set()
  const watched = tf.getKernelsForBackend('onnx-tracer').map((config) => [config, config.kernelFunc])
  for (const [config, kernelFunc] of watched)
    config.kernelFunc = (call) => traced.add(config.kernelName) && kernelFunc(call)
  trace(computationOf(cases, LAYOUTS.plain))
  for (const [config, kernelFunc] of watched) config.kernelFunc = kernelFunc
  return traced
}

test('every kernel has a case, or is the gradient in one', () => {
  const covered = new Set()
  for (const [kernel, cases] of Object.entries(CASES)) {
    const traced = kernelsTracedBy(cases)
    assert.ok(traced.has(kernel), `the cases of ${kernel} do not use it`)
    for (const name of traced) if (name === kernel || /Grad$|Backprop/.test(name)) covered.add(name)
  }
  assert.equal([...covered].sort(), Object.keys(KERNELS).sort())
})

test('what cannot be traced is refused by name, and leaves the pure-JS backend in place', () => {
  const filter = (side) => tf.ones([side, side, 3, 2])
  const refusals = [
    [tf.grad((x) => tf.conv2d(x, filter(1), 2, 'valid')), /1-tap convolution at stride 2/],
    [(x) => tf.image.resizeNearestNeighbor(x, [6, 6]), /whole factors only, not 1.5×1.5/],
    [(x) => tf.tensor(x.dataSync()), /no values while it is traced/],
    [(x) => x.cosh(), /Cosh/],
  ]
  for (const [apply, message] of refusals) {
    assert.throws(() => trace({inputs: {x: {shape: [1, 4, 4, 3]}}, compute: ({x}) => ({y: apply(x)})}), message)
    assert.is(tf.getBackend(), 'cpu')
  }
})

test.run()
