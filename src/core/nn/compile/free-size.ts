// A block names sizes as numbers, but an export leaves the height and width free. A size that is an earlier map's is
// therefore read from that map when the graph runs.
import type {Graph, Shape, Value} from './graph.js'

const MAP_OPERATORS = new Set(['Conv', 'MaxPool', 'AveragePool'])

/** The latest NCHW map whose height and width pass `test`. A single pixel is a global mean, whatever the image's size. */
export function latestMap({nodes}: Graph, test: (height: number, width: number) => boolean): Value | undefined {
  const passes = ([, , height, width]: Shape) => height > 1 && width > 1 && test(height, width)
  return nodes.findLast(({operator, outputs}) => MAP_OPERATORS.has(operator) && passes(outputs[0].shape))?.outputs[0]
}

/** The part of a value's shape from `start` to `end`, as it is when the graph runs. */
export function runningShape(graph: Graph, value: Value, start: number, end: number): Value {
  return graph.node('Shape', [value], [end - start], {start, end}, 'int64')
}

/** The height and width of the latest map that was traced with these. */
export function runningSides(graph: Graph, sides: Shape): Value | undefined {
  const map = latestMap(graph, (height, width) => height === sides[0] && width === sides[1])
  return map && runningShape(graph, map, 2, 4)
}
