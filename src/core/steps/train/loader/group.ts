// A group of training images with their labels, in the fixed shapes that the gradient graph takes.

export const KNOWN_CELL = 8

export interface GroupShape {
  images: number
  canvas: number
  /** The most boxes in one image. */
  boxes: number
  classes: number
}

/** See `Targets` for what the labels mean. */
export interface Group {
  images: Uint8Array
  boxes: Float32Array
  classes: Float32Array
  known: Float32Array
}

export function groupShapes({images, canvas, boxes, classes}: GroupShape): Record<keyof Group, number[]> {
  return {
    images: [images, canvas, canvas, 3],
    boxes: [images, boxes, 4],
    classes: [images, boxes, classes],
    known: [images, canvas / KNOWN_CELL, canvas / KNOWN_CELL, classes],
  }
}
