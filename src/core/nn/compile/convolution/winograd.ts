// 3×3 convolutions in a quarter of the multiplications (Lavin and Gray, 2016). A tile of 4×4 outputs reads a patch of 6×6
// inputs. Taken as polynomials and evaluated at 36 points, tile, kernel and patch meet in one matrix product at each point:
//   tile = Tᵀ · (K·kernel ⊙ P·patch)
// The three take equal parts in that sum, so the same matrices give the kernel's gradient.
import type {Graph, Shape, Value} from '../graph.js'
import {axesUpTo} from '../traced.js'
import {asRows, type Geometry} from './geometry.js'
import {type Shifts, shiftedSources} from './shifts.js'

const [TILE, TAPS, PATCH] = [4, 3, 6]
/** The sixth is infinity. These round less than the usual 0, ±1 and ±2. */
const POINTS = [0, 1, -1, 0.5, -2]

/** With fewer channels the transforms cost more than they save, and with fewer pixels the kernel's transform does. */
const LEAST_CHANNELS = 64
const LEAST_PIXELS = 1600

type Matrix = number[][]

/** From a polynomial's coefficients to its values. At infinity, that is the last coefficient. */
function evaluation(terms: number): Matrix {
  const powers = axesUpTo(terms)
  return [
    ...POINTS.map((point) => powers.map((power) => point ** power)),
    powers.map((power) => +(power === terms - 1)),
  ]
}

/** The coefficients of Π (x − root). */
function withRoots(roots: number[]): number[] {
  const timesFactor = (terms: number[], root: number) => terms.map((term, at) => (terms[at - 1] ?? 0) - root * term)
  return roots.reduce(timesFactor, Array(PATCH).fill(0).with(0, 1))
}

/** For each point, Lagrange's polynomial: 1 there, and 0 at the others. */
function interpolation(): Matrix {
  const finite = POINTS.map((point) => {
    const others = POINTS.filter((other) => other !== point)
    const height = others.reduce((product, other) => product * (point - other), 1)
    return withRoots(others).map((term) => term / height)
  })
  return [...finite, withRoots(POINTS)]
}

const transposed = (matrix: Matrix) => matrix[0].map((_, column) => matrix.map((row) => row[column]))

/** Applies `matrix` down and across the squares whose positions are the first axis of `squares`. */
function transform(graph: Graph, matrix: Matrix, squares: Value): Value {
  const both = matrix.flatMap((down) => matrix.map((across) => down.flatMap((a) => across.map((b) => a * b))))
  const [positions, rows, columns] = squares.shape
  const factors = graph.constant('float32', [both.length, positions], Float32Array.from(both.flat()))
  const flat = graph.reshape(squares, [positions, rows * columns])
  return graph.reshape(graph.node('Gemm', [factors, flat], [both.length, rows * columns]), [both.length, rows, columns])
}

/** The tiles that cover NHWC images: how many in all, down and across. */
function tilesOf([batch, height, width]: Shape) {
  const [down, across] = [height, width].map((length) => Math.ceil(length / TILE))
  return {count: batch * down * across, down, across}
}

/** `[side², tiles, channels]`: the square of `x` at each tile of `tiled`, moved up and left by `before`. */
function squaresOf(graph: Graph, x: Value, tiled: Shape, side: number, before = [0, 0]): Value {
  const [batch, height, width, channels] = x.shape
  const {count, down, across} = tilesOf(tiled)
  const zeroRow = batch * height * width
  const along = (tiles: number, axis: number): Shifts => ({
    count: tiles,
    taps: side,
    stride: TILE,
    first: -before[axis],
    step: 1,
  })
  const byTile = shiftedSources(x.shape, along(down, 0), along(across, 1))
  const sources = byTile.map((_, at) => byTile[(at % count) * side * side + Math.floor(at / count)])
  const rows = graph.pad(asRows(graph, x), [0, 0], [Number(sources.includes(zeroRow)), 0])
  return graph.reshape(graph.gather(rows, sources), [side * side, count, channels])
}

/** The reverse of `squaresOf` for whole tiles. */
function imagesOf(graph: Graph, tiles: Value, shape: Shape): Value {
  const [batch, height, width, channels] = shape
  const {count, down, across} = tilesOf(shape)
  const sources = new Int32Array(batch * height * width).map((_, pixel) => {
    const [image, row, column] = [
      Math.floor(pixel / (height * width)),
      Math.floor(pixel / width) % height,
      pixel % width,
    ]
    const tile = (image * down + Math.floor(row / TILE)) * across + Math.floor(column / TILE)
    return ((row % TILE) * TILE + (column % TILE)) * count + tile
  })
  return graph.reshape(graph.gather(graph.reshape(tiles, [TILE * TILE * count, channels]), sources), shape)
}

export function suitsWinograd(geometry: Geometry, batch: number, channels: number[]): boolean {
  return (
    geometry.every(({taps, stride}) => taps === TAPS && stride === 1) &&
    Math.min(...channels) >= LEAST_CHANNELS &&
    batch * geometry[0].output * geometry[1].output >= LEAST_PIXELS
  )
}

export function winogradConvolution(graph: Graph, x: Value, kernel: Value, geometry: Geometry): Value {
  const [, , inputs, outputs] = kernel.shape
  const shape = [x.shape[0], ...geometry.map(({output}) => output), outputs]
  const before = geometry.map((axis) => axis.before)
  const patches = transform(graph, interpolation(), squaresOf(graph, x, shape, PATCH, before))
  const kernels = transform(graph, evaluation(TAPS), graph.reshape(kernel, [TAPS * TAPS, inputs, outputs]))
  const products = graph.node('MatMul', [patches, kernels], patches.shape.with(2, outputs))
  return imagesOf(graph, transform(graph, transposed(evaluation(TILE)), products), shape)
}

/** The patches are cut from `dy`, as the input's gradient needs the same ones. The taps then come out in reverse. */
export function winogradKernelGradient(graph: Graph, x: Value, dy: Value, geometry: Geometry): Value {
  const channels = [x.shape[3], dy.shape[3]]
  const before = geometry.map((axis) => TAPS - 1 - axis.before)
  const patches = transform(graph, interpolation(), squaresOf(graph, dy, x.shape, PATCH, before))
  const tiles = transform(graph, evaluation(TILE), squaresOf(graph, x, x.shape, TILE))
  const products = graph.node('com.microsoft:FusedMatMul', [tiles, patches], [PATCH * PATCH, ...channels], {transA: 1})
  return graph.reshape(transform(graph, transposed(evaluation(TAPS)).reverse(), products), [TAPS, TAPS, ...channels])
}
