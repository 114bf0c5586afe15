import {stringify} from 'csv-stringify/sync'

/** For spreadsheets: the byte order mark tells Excel the encoding, and no text is taken for a formula. */
export function csvOf(records: (string | number | null | undefined)[][]): string {
  const cast = {number: (value: number) => String(Number(value.toFixed(5)))}
  return stringify(records, {bom: true, escape_formulas: true, cast})
}
