// Student's t distribution.
import {sum} from './statistics.js'

/** P(|T| > t) for Student's t. With x = √ν·tan θ its density is proportional to cos^(ν−1) θ, summed here at midpoints. */
export function twoSidedTail(t: number, degreesOfFreedom: number): number {
  const steps = 2000
  // Beyond this it is the normal distribution, and too narrow for the steps.
  const freedom = Math.min(degreesOfFreedom, 5000)
  const massFrom = (start: number) => {
    const step = (Math.PI / 2 - start) / steps
    const density = (index: number) => Math.cos(start + (index + 0.5) * step) ** (freedom - 1)
    return step * sum(Array.from({length: steps}, (_, index) => density(index)))
  }
  return Math.min(1, massFrom(Math.atan(Math.abs(t) / Math.sqrt(freedom))) / massFrom(0))
}

const criticalValues = new Map<number, number>()

/** The standard errors on each side of a 95% interval, by bisection. */
export function criticalValue(degreesOfFreedom: number): number {
  const known = criticalValues.get(degreesOfFreedom)
  if (known) return known
  let [low, high] = [1.9, 13]
  while (high - low > 1e-4) {
    const middle = (low + high) / 2
    if (twoSidedTail(middle, degreesOfFreedom) > 0.05) low = middle
    else high = middle
  }
  criticalValues.set(degreesOfFreedom, high)
  return high
}
