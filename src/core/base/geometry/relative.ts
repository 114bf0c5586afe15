// A fruit's outline and points relative to its box, which is how a network learns and predicts them.
import {area, centreOf, type Point, type Xyxy} from './box.js'

/** Ray k of `count` leaves the box's centre at an angle of 2πk / count, and has length 1 on the inscribed ellipse. */
function ray([left, top, right, bottom]: Xyxy, k: number, count: number): Point {
  const angle = (2 * Math.PI * k) / count
  return [((right - left) / 2) * Math.cos(angle), ((bottom - top) / 2) * Math.sin(angle)]
}

/** How far along each ray it last crosses the outline, or 0 if it never does. */
export function radiiOf(outline: number[][], box: Xyxy, count: number): number[] {
  const [centreX, centreY] = centreOf(box)
  return Array.from({length: count}, (_, k) => {
    const [rayX, rayY] = ray(box, k, count)
    let farthest = 0
    for (const ring of outline) {
      for (let at = 0, before = ring.length - 2; at < ring.length; before = at, at += 2) {
        const x0 = ring[before] - centreX
        const y0 = ring[before + 1] - centreY
        const x1 = ring[at] - centreX
        const y1 = ring[at + 1] - centreY
        // An edge crosses the ray's line if its ends lie on either side of it.
        const side0 = rayX * y0 - rayY * x0
        const side1 = rayX * y1 - rayY * x1
        if (side0 * side1 <= 0 && side0 !== side1) farthest = Math.max(farthest, (x0 * y1 - x1 * y0) / (side1 - side0))
      }
    }
    return farthest
  })
}

/** One ring, with a corner on each ray. A radius below 0 counts as 0. */
export function outlineFrom(radii: ArrayLike<number>, box: Xyxy): number[][] {
  const centre = centreOf(box)
  const corners = Array.from(radii, (radius, k) =>
    ray(box, k, radii.length).map((step, axis) => centre[axis] + Math.max(0, radius) * step),
  )
  return [corners.flat()]
}

/** From the box's centre, in units of √(width · height). */
export function offsetOf([x, y]: Point, box: Xyxy): Point {
  const [[centreX, centreY], unit] = [centreOf(box), Math.sqrt(area(box))]
  return [(x - centreX) / unit, (y - centreY) / unit]
}

export function pointFrom([across, down]: Point, box: Xyxy): Point {
  const [[centreX, centreY], unit] = [centreOf(box), Math.sqrt(area(box))]
  return [centreX + across * unit, centreY + down * unit]
}
