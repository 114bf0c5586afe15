// Which row of the counts a line of the table names. A spreadsheet rewrites what it takes for a date or a number.
import {InputError} from '../../../base/errors.js'
import {folded} from '../../../base/files/sheet.js'
import {grouped} from '../../../base/grouped.js'
import {someOf} from '../../../base/wording.js'
import type {Cell} from './figures.js'

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
/** The day that spreadsheets count from. */
const DAY_ZERO = Date.UTC(1899, 11, 30)
/** Where the year, the month and the day stand. */
const DATE_ORDERS = [
  [2, 1, 0],
  [2, 0, 1],
  [0, 1, 2],
]

function dateIn(text: string, order: number[]): string | undefined {
  if (/^[3-6]\d{4}(\.\d+)?$/.test(text)) return new Date(DAY_ZERO + 864e5 * Number(text)).toISOString().slice(0, 10)
  const words = text.replace(/[t ]\d+:\d\d.*/, '').replace(/^(20\d\d)(\d\d)(\d\d)$/, '$1-$2-$3')
  const monthOf = (word: string) => MONTHS.indexOf(word.slice(0, 3)) + 1
  const names = words.match(/\p{L}{3,}/gu)?.filter((word) => !/^(mon|tue|wed|thu|fri|sat|sun)/.test(word)) ?? []
  const parts = (words.match(/\d+|\p{L}{3,}/gu) ?? []).filter((word) => /\d/.test(word) || names.includes(word))
  if (parts.length !== 3 || !names.every(monthOf)) return undefined
  const [year, month, day] = (parts[0].length === 4 && !monthOf(parts[0]) ? [0, 1, 2] : order).map((at) => parts[at])
  if (!/^\d+ \d+$/.test(`${year} ${day}`)) return undefined
  return [year.padStart(4, '20'), String(monthOf(month) || month).padStart(2, '0'), day.padStart(2, '0')].join('-')
}

/** Each is a form in which two spellings of one name agree, from the strictest to the loosest. */
function formsFor(order: number[]): ((text: string) => string | undefined)[] {
  const asPath = (text: string) =>
    folded(text)
      .replaceAll('\\', '/')
      .replace(/^\.\/|\/$/g, '')
  const asNumber = (text: string) => (/^\d+(\.\d+)?$/.test(text) ? String(Number(text)) : undefined)
  return [(text) => text, asPath, asNumber, (text) => dateIn(folded(text), order)]
}

/** For each cell, the one of `names` that it stands for. One order of day and month must serve the whole column. */
export function matchNames(cells: Cell[], names: string[], header: string): string[] {
  const readings = DATE_ORDERS.map((order) => {
    const forms = formsFor(order).map((form) => ({form, names: grouped(names, form)}))
    return cells.map(({text}) => {
      const matches = forms.map(({form, names}) => (form(text) === undefined ? [] : (names.get(form(text)) ?? [])))
      return matches.find(({length}) => length === 1)?.[0]
    })
  })
  const unmatched = (reading: (string | undefined)[]) => reading.filter((name) => name === undefined).length
  const [best, ...others] = readings.toSorted((a, b) => unmatched(a) - unmatched(b))
  const stray = cells[best.indexOf(undefined)]
  if (stray) {
    const advice = stray.text.includes('\ufffd') ? 'Save the sheet as "CSV UTF-8".' : `There are ${someOf(names, 6)}.`
    throw new InputError(`${stray.where}: the counts have no ${header} "${stray.text}"\n  ${advice}`)
  }
  for (const other of others.filter((reading) => unmatched(reading) === 0)) {
    const at = other.findIndex((name, index) => name !== best[index])
    if (at < 0) continue
    const {where, text} = cells[at]
    throw new InputError(`${where}: "${text}" could be ${best[at]} or ${other[at]}\n  Write dates with the year first.`)
  }
  return best as string[]
}
