/** Left, top, right and bottom, in continuous pixels from the top left corner. */
export type Xyxy = [number, number, number, number]

export type Point = [x: number, y: number]

export interface Size {
  width: number
  height: number
}

export function area([left, top, right, bottom]: Xyxy): number {
  return Math.max(0, right - left) * Math.max(0, bottom - top)
}

export function intersectionArea(a: Xyxy, b: Xyxy): number {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0])
  const height = Math.min(a[3], b[3]) - Math.max(a[1], b[1])
  return width > 0 && height > 0 ? width * height : 0
}

export function iou(a: Xyxy, b: Xyxy): number {
  const shared = intersectionArea(a, b)
  return shared && shared / (area(a) + area(b) - shared)
}

export function fromCentre(x: number, y: number, width: number, height: number): Xyxy {
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2]
}

export function centreOf([left, top, right, bottom]: Xyxy): Point {
  return [(left + right) / 2, (top + bottom) / 2]
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high)
}

export function clip([left, top, right, bottom]: Xyxy, {width, height}: Size): Xyxy {
  return [clamp(left, 0, width), clamp(top, 0, height), clamp(right, 0, width), clamp(bottom, 0, height)]
}

/** To a hundredth of a pixel, which keeps documents short. */
export function rounded(box: Xyxy): Xyxy {
  return box.map((value) => Math.round(value * 100) / 100) as Xyxy
}

export function distanceBetween(from: Point, to: Point): number {
  return Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2)
}

/** Whether a box reaches the frame's edge along an axis, so that its fruit may go on beyond it. */
export function isCutAlong(axis: number, box: Xyxy, {width, height}: Size): boolean {
  const margin = 0.01 * Math.max(width, height)
  return box[axis] < margin || box[axis + 2] > [width, height][axis] - margin
}
