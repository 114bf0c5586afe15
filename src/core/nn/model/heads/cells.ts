// The cells of a map as one axis. Nothing here reads a map's height or width, so they stay free in an export.
import * as tf from '#tfjs'
import {channelsOf, detach, join} from '../layers.js'

/** `[batch, channels, cells]` */
export function flattened(map: tf.Tensor4D): tf.Tensor3D {
  return map.transpose([0, 3, 1, 2]).reshape([map.shape[0], channelsOf(map), -1])
}

export function joinCells(parts: tf.Tensor[]): tf.Tensor3D {
  return tf.concat(parts, 2) as tf.Tensor3D
}

/**
 * As it loads a graph, OpenCV 4 takes a free length to be 1 once a scalar has been applied, and refuses to join parts that
 * then differ. So every part gets a scalar. Other runtimes drop a factor of 1.
 */
export function joinChannels(parts: tf.Tensor[]): tf.Tensor3D {
  return tf.concat(
    parts.map((part) => part.mul(1)),
    1,
  ) as tf.Tensor3D
}

/** The cells of every level's map, finest first. */
export function allCells(maps: tf.Tensor4D[]): tf.Tensor3D {
  return joinCells(maps.map(flattened))
}

/** Each cell's centre `[1, 2, cells]` and side `[1, 1, cells]`, in pixels. */
export function cellsOf(map: tf.Tensor4D, stride: number): {centres: tf.Tensor3D; strides: tf.Tensor3D} {
  // Not tf.onesLike, which would ask for the map's shape. OpenCV 4 cannot do that when the size is free.
  const strides = detach(map).slice([0, 0, 0, 0], [1, -1, -1, 1]).mul(0).add<tf.Tensor4D>(stride)
  const farEdges = join([tf.cumsum(strides, 2), tf.cumsum(strides, 1)])
  return {centres: flattened(farEdges.sub(stride / 2)), strides: flattened(strides)}
}
