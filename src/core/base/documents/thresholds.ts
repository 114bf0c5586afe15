// The score from which a box counts, class by class.
import {UsageError} from '../errors.js'
import {classNamed} from './classes.js'

/** As a model, predictions and an evaluation state them. `threshold` serves the classes that have none of their own. */
export interface Thresholds {
  threshold: number
  thresholds?: Record<string, number>
}

/** What a user asks for: one number for every class, or numbers for some classes by name. */
export type Confidence = number | Record<string, number>

export function thresholdOf(given: Thresholds | number, className: string): number {
  if (typeof given === 'number') return given
  const {threshold, thresholds} = given
  return thresholds && Object.hasOwn(thresholds, className) ? thresholds[className] : threshold
}

/** The classes that `confidence` does not name keep the thresholds that they have. */
export function withConfidence(own: Thresholds, confidence: Confidence | undefined, classes: string[]): Thresholds {
  for (const value of typeof confidence === 'object' ? Object.values(confidence ?? {}) : [confidence ?? 0]) {
    if (typeof value !== 'number' || !(value >= 0 && value <= 1)) {
      throw new UsageError(
        `confidence is a score from 0 to 1, such as 0.5, not ${typeof value === 'string' ? `the text "${value}"` : value}`,
      )
    }
  }
  if (typeof confidence === 'number') return {threshold: confidence}
  const asked = Object.entries(confidence ?? {}).map(([name, value]) => [
    classNamed(name, classes, '--confidence'),
    value,
  ])
  const thresholds = {...own.thresholds, ...Object.fromEntries(asked)}
  return {threshold: own.threshold, ...(Object.keys(thresholds).length > 0 && {thresholds})}
}

/** "0.4", or "ripe 0.5, unripe 0.3". */
export function showThresholds(given: Thresholds, classes: string[]): string {
  const values = classes.map((name) => Number(thresholdOf(given, name).toPrecision(3)))
  if (new Set(values).size < 2) return String(values[0] ?? given.threshold)
  return classes.map((name, index) => `${name} ${values[index]}`).join(', ')
}
