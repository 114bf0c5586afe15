// Operations that move pixels, beside what they do to boxes.
import type {Sharp} from 'sharp'
import type {ImageEntry} from '../../base/documents/manifest.js'
import {moveBox, roundedBox, type Transform, withSidesSwapped} from '../../base/geometry/move.js'
import type {Operation} from './operations.js'

export function movePixels(photo: Sharp, operation: Operation): Sharp {
  if (operation.kind === 'mirror') return photo.flop()
  return operation.kind === 'rotate' ? photo.rotate(operation.amount) : photo
}

/** The entry with the size and the boxes that its photo has after the operation. */
export function moveLabels(image: ImageEntry, operation: Operation): ImageEntry {
  if (operation.kind === 'mirror') {
    const boxes = image.boxes?.map((box) => (box.points ? {...box, points: withSidesSwapped(box.points)} : box))
    return withBoxes({...image, boxes}, (x, y) => [image.width - x, y])
  }
  const turns = operation.kind === 'rotate' ? operation.amount / 90 : 0
  let result = image
  for (let turn = 0; turn < turns; turn++) {
    const {width, height} = result
    result = {...withBoxes(result, (x, y) => [height - y, x]), width: height, height: width}
  }
  return result
}

/** A place in metres is from a camera that the changed photo no longer has, so it is left out. */
function withBoxes(image: ImageEntry, transform: Transform): ImageEntry {
  const boxes = image.boxes?.map(({xyz: _, cutXyz: __, ...box}) => roundedBox(moveBox(box, transform)))
  return {...image, boxes}
}
