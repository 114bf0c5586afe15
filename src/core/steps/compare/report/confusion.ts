// A model's confusion matrix (the RTF paper's figure 9), with the truth across as the paper has it.
import type {Evaluation} from '../../../base/documents/evaluation.js'
import {sum} from '../../../base/statistics.js'
import {html} from '../../report/html.js'
import {type Model, totalOver} from '../folds.js'
import {type Figure, LETTER_WIDTH, label, svgOf} from './svg.js'

const [CELL_HEIGHT, LONGEST_NAME] = [52, 14]

export function confusionFigure({name, evaluations}: Model, index: number, classes: string[]): Figure {
  // The last of each axis is no box at all. An evaluation that lacks a class has −1 for it, and so no cell.
  const placeOf = (evaluation: Evaluation, at: number) =>
    at < classes.length ? evaluation.classes.findIndex(({name}) => name === classes[at]) : evaluation.classes.length
  const names = [...classes, 'background'].map((each) => label(each, LONGEST_NAME))
  const counts = names.map((_, truth) =>
    names.map((_, predicted) =>
      totalOver(evaluations, (each) => each.confusion[placeOf(each, truth)]?.[placeOf(each, predicted)] ?? 0),
    ),
  )
  const cell = LETTER_WIDTH * Math.max(...names.map(({length}) => length)) + 4
  const [left, top] = [cell + 26, 28]
  const [right, bottom] = [left + cell * names.length, top + CELL_HEIGHT * names.length]
  const cells = counts.flatMap((column, truth) =>
    column.map((count, predicted) => {
      const [share, isEmpty] = [count / sum(column) || 0, truth === classes.length && predicted === truth]
      const figures = html`<text x="${cell / 2}" y="24" font-size="15">${share.toFixed(2)}</text><text x="${cell / 2}" y="41">${Number(count.toFixed(1))}</text>`
      return html`<g transform="translate(${left + truth * cell} ${top + predicted * CELL_HEIGHT})"><rect width="${cell}" height="${CELL_HEIGHT}" fill="#56b4e9" fill-opacity="${share.toFixed(2)}" stroke="#ccc"/>${!isEmpty && figures}</g>`
    }),
  )
  const ticks = names.map(
    (text, at) =>
      html`<text x="${left + (at + 0.5) * cell}" y="${bottom + 16}">${text}</text><text x="${left - 6}" y="${top + (at + 0.5) * CELL_HEIGHT + 4}" text-anchor="end">${text}</text>`,
  )
  const content = html`<g text-anchor="middle">${cells}${ticks}<g font-weight="bold">
    <text x="${right / 2}" y="17">${label(name, Math.floor(right / LETTER_WIDTH))}</text>
    <text x="${(left + right) / 2}" y="${bottom + 36}">True</text>
    <text transform="translate(14 ${(top + bottom) / 2}) rotate(-90)">Predicted</text></g></g>`
  return {
    title: name,
    file: `confusion-${index + 1}`,
    svg: svgOf(`Confusion matrix of ${name}`, right + 4, bottom + 44, content),
  }
}
