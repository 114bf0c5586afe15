// KITTI: a text file for each photo, with a row for each object. Its box in pixels is the fifth to eighth value.
import {InputError} from '../../../base/errors.js'
import {attempt, createEntry, type Entry} from '../annotations.js'
import {rectangle} from '../read/shapes.js'
import {linesOf, numberOf} from '../read/values.js'

export function looksLikeKitti(text: string): boolean {
  return /^\s*[\p{L}_]\S*([ \t]+-?\d[\d.,e+-]*){3}([ \t]+\S+){5}/u.test(text)
}

export function readKitti(file: string, text: string): Entry {
  const entry = createEntry({file, sidecar: true})
  for (const {text: row, at} of linesOf(text)) {
    attempt(entry, at, () => {
      const [name, ...values] = row.split(/\s+/)
      if (values.length !== 14 && values.length !== 15)
        throw new InputError(`the row has ${values.length + 1} values, but KITTI's have 15`)
      const [truncated, occluded] = ['truncated', 'occluded'].map((what, column) => numberOf(values[column], what) > 0)
      const score = values.length === 15 ? numberOf(values[14], 'the score') : 1
      if (score < 0 || score > 1) throw new InputError(`the last value, ${score}, is not a score (0 to 1)`)
      // Datumaro gives every label a score of 1 or 0.
      const scored = Number.isInteger(score) ? {} : {score}
      entry.boxes.push({
        class: name,
        ...rectangle(values.slice(3, 7)),
        attributes: {truncated, occluded},
        ...scored,
        at,
      })
    })
  }
  return entry
}
