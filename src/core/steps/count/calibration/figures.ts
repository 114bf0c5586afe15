// Numbers as people and spreadsheets write them: 1,234.5 or 1.234,5 or 1 234,5 kg.
import {InputError} from '../../../base/errors.js'

export interface Cell {
  where: string
  text: string
}

const BLANK = /^([-–—?.]*|#?n\/?a|nan|null|none)$/i
const NUMBER = /^'?\+?([\d.,][\d.,\s'’]*(?:e[+-]?\d+)?)\s*(k?g|lbs?|oz|t|pcs)?\.?$/i
const WITH_POINT = /^(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[+-]?\d+)?$/i

export const isBlank = (text: string) => BLANK.test(text)

function withPoint(digits: string): number {
  return WITH_POINT.test(digits) ? Number(digits.replaceAll(',', '')) : Number.NaN
}

/** What the text means with a decimal point, and with a decimal comma. NaN where it means nothing. */
function readingsOf(text: string) {
  const [, number, unit = ''] = NUMBER.exec(text.normalize('NFKC')) ?? []
  const digits = number?.replace(/[\s'’](?=\d{3}(?!\d))|\s+$/g, '') ?? 'none'
  const swapped = digits.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'))
  return {values: [withPoint(digits), withPoint(swapped)], unit: unit.toLowerCase()}
}

export const isFigure = (text: string) => readingsOf(text).values.some(Number.isFinite)

/** A column's figures, undefined where it is blank. 1,234 is read as the column's other cells show, or else refused. */
export function figuresOf(cells: Cell[], {isCount, hasCommas}: {isCount: boolean; hasCommas: boolean}) {
  const filled = cells.filter(({text}) => !isBlank(text)).map((cell) => ({...cell, ...readingsOf(cell.text)}))
  const units = filled.filter(({unit}) => unit)
  const otherUnit = units.find(({unit}) => unit !== units[0].unit)
  if (otherUnit) {
    const {where, text} = otherUnit
    throw new InputError(`${where}: "${text}" has another unit than "${units[0].text}"\n  Use one unit in a column.`)
  }
  const marks = [0, 1].filter((mark) => filled.every(({values}) => Number.isFinite(values[mark])))
  const read = ({where, text}: Cell) => {
    const {values} = readingsOf(text)
    const [first, second = first] = (marks.length > 0 ? marks.map((mark) => values[mark]) : values).filter(
      Number.isFinite,
    )
    if (first === undefined) {
      throw new InputError(
        `${where}: "${text}" is not a number of 0 or more\n  Leave the cell empty if it is not known.`,
      )
    }
    if (first === second || (hasCommas && !text.includes(','))) return first
    if (isCount) return Math.max(first, second)
    throw new InputError(
      `${where}: "${text}" could be ${first} or ${second}\n  Write it without a thousands separator, or with two decimals.`,
    )
  }
  return cells.map((cell) => (isBlank(cell.text) ? undefined : read(cell)))
}
