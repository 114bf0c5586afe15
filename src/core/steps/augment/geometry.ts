// Operations that move pixels, beside what they do to boxes.
import type {Sharp} from 'sharp'
import type {ImageEntry} from '../../base/documents/manifest.js'
import {rounded, type Size, type Xyxy} from '../../base/geometry/box.js'
import type {Operation} from './operations.js'

export function movePixels(photo: Sharp, operation: Operation): Sharp {
  if (operation.kind === 'mirror') return photo.flop()
  return operation.kind === 'rotate' ? photo.rotate(operation.amount) : photo
}

/** The entry with the size and the boxes that its photo has after the operation. */
export function moveLabels(image: ImageEntry, operation: Operation): ImageEntry {
  if (operation.kind === 'mirror') return withBoxes(image, mirrored)
  const turns = operation.kind === 'rotate' ? operation.amount / 90 : 0
  let result = image
  for (let turn = 0; turn < turns; turn++) {
    result = {...withBoxes(result, turnedClockwise), width: result.height, height: result.width}
  }
  return result
}

function withBoxes(image: ImageEntry, move: (box: Xyxy, size: Size) => Xyxy): ImageEntry {
  return {...image, boxes: image.boxes?.map((box) => ({...box, xyxy: rounded(move(box.xyxy, image))}))}
}

function mirrored([left, top, right, bottom]: Xyxy, {width}: Size): Xyxy {
  return [width - right, top, width - left, bottom]
}

function turnedClockwise([left, top, right, bottom]: Xyxy, {height}: Size): Xyxy {
  return [height - bottom, left, height - top, right]
}
