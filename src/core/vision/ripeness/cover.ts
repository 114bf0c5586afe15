// Telling pale skin from what covers red skin: the calyx, stalks, leaves and glare. Their colours can be the same.
// But a fruit ripens from one side, and fades into its pale part, while a cover lies anywhere and has an edge.
import {type Grid, ramp, SIDE} from './cells.js'
import {discountUnlessRed, NEXT_CELLS, type Patch, weightedMean} from './surface.js'

const AXES = [1, SIDE, SIDE - 1, SIDE + 1]

/** For each cell, on how many of four lines through it there is red on both sides. */
function countEnclosures(patches: Patch[]): Uint8Array {
  const counts = new Uint8Array(SIDE * SIDE)
  const cells = patches.map(({cell}) => cell).filter(({radius}) => radius < 1.05)
  const reversed = cells.toReversed()
  const redBehind = (ordered: typeof cells, step: number) => {
    const seen = new Uint8Array(SIDE * SIDE)
    for (const {index, redness} of ordered) seen[index + step] = redness >= 0.7 ? 1 : seen[index]
    return seen
  }
  for (const step of AXES) {
    const [before, after] = [redBehind(cells, step), redBehind(reversed, -step)]
    for (const {index} of cells) counts[index] += before[index] & after[index]
  }
  return counts
}

/**
 * The share of the variance in redness that a slope in one direction explains (R²), over √(4p(1 − p)) for a red
 * share p. That is about 0.7 for a disc with a straight border between red and pale, wherever the border lies.
 */
function oneSidedness(patches: Patch[]): number {
  const meanX = weightedMean(patches, ({cell}) => cell.x)
  const meanY = weightedMean(patches, ({cell}) => cell.y)
  const meanRedness = weightedMean(patches, ({cell}) => cell.redness)
  let [xx, xy, yy, xr, yr, rr] = [1e-6, 0, 1e-6, 0, 0, 1e-6]
  for (const {cell, weight} of patches) {
    const x = cell.x - meanX
    const y = cell.y - meanY
    const r = cell.redness - meanRedness
    xx += weight * x * x
    xy += weight * x * y
    yy += weight * y * y
    xr += weight * x * r
    yr += weight * y * r
    rr += weight * r * r
  }
  const explained = (yy * xr * xr - 2 * xy * xr * yr + xx * yr * yr) / (xx * yy - xy * xy) / rr
  return explained / Math.sqrt(4 * meanRedness * (1 - meanRedness) + 1e-6)
}

/** The mean fall in R − G over three cells, where red meets what is not. */
function edgeStep(grid: Grid, patches: Patch[]): number {
  let [sum, count] = [0, 0]
  for (const {cell} of patches) {
    if (cell.redness >= 0.5 || cell.radius > 0.8) continue
    for (const step of NEXT_CELLS) {
      if ((grid[cell.index + step]?.redness ?? 0) < 0.5) continue
      const [inside, outside] = [grid[cell.index + 2 * step], grid[cell.index - step]]
      if (!inside || !outside) continue
      sum += Math.max(0, inside.redGreen - outside.redGreen)
      count++
    }
  }
  return count && sum / count
}

/** Lowers the weight of the patches that are not red and seem to lie on top of the fruit. */
export function discountCover(grid: Grid, patches: Patch[]): void {
  const redShare = weightedMean(patches, ({cell}) => cell.redness)
  if (redShare === 0 || redShare === 1) return
  const deepShare = weightedMean(patches, ({cell}) => ramp(cell.pigment, 0.48, 0.68))
  const redLevel = weightedMean(patches, ({cell}) => cell.redness * cell.red) / redShare
  const paleRoughness = weightedMean(patches, ({cell, roughness}) => (1 - cell.redness) * roughness) / (1 - redShare)

  const scattered = ramp(deepShare, 0.02, 0.2) * ramp(oneSidedness(patches), 0.62, 0.38)
  const jagged = ramp(edgeStep(grid, patches), 0.27, 0.54) * ramp(paleRoughness, 0.07, 0.14)
  const hasRed = ramp(redShare, 0.05, 0.2)
  const enclosures = countEnclosures(patches)
  for (const patch of patches) {
    const {index, red, redGreen} = patch.cell
    const leafy = hasRed * ramp(-redGreen, 0, 0.1) * Math.max(jagged, ramp(red / redLevel, 0.9, 0.65))
    // Each sign of cover, at full strength, leaves between a third and a tenth of the weight.
    discountUnlessRed(patch, Math.exp(-1.9 * scattered - 2.3 * leafy - 1.25 * enclosures[index]))
  }
}
