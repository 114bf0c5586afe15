// compare --report: the tables and the papers' figures as one page, and each figure as an SVG file beside it.
import {existsSync} from 'node:fs'
import {readdir, rm} from 'node:fs/promises'
import {join} from 'node:path'
import type {Comparison} from '../../../base/documents/comparison.js'
import {InputError} from '../../../base/errors.js'
import {readBrowserFile} from '../../../base/files/browser.js'
import {readText} from '../../../base/files/text.js'
import {writeAtomically} from '../../../base/files/write.js'
import type {Reporter} from '../../../base/reporter.js'
import {someOf} from '../../../base/wording.js'
import {card, html, htmlTable} from '../../report/html.js'
import {writePage} from '../../report/page.js'
import type {Model} from '../folds.js'
import {classNames, tablesOf} from '../tables.js'
import {confusionFigure} from './confusion.js'
import {curveFigures} from './curves.js'
import {photosFigure} from './photos.js'
import {type Figure, MARK} from './svg.js'

/** The names that figures get. A copy that someone keeps under another name is theirs. */
const FIGURE_FILE = /^(precision-recall(-(class|model)-\d+)?|confusion-\d+|photos)\.svg$/

async function writeFigures(folder: string, figures: Figure[], force: boolean): Promise<void> {
  const pathOf = ({file}: Figure) => join(folder, `${file}.svg`)
  for (const path of force ? [] : figures.map(pathOf).filter(existsSync)) {
    if ((await readText(path)).includes(MARK)) continue
    throw new InputError(`${path} already exists\n  Choose another folder for --report, or pass --force to replace it.`)
  }
  for (const figure of figures) await writeAtomically(pathOf(figure), `${figure.svg.source}\n`)
  // An earlier comparison's figures would pass for this one's.
  for (const name of await readdir(folder)) {
    const path = join(folder, name)
    const isLeftOver = FIGURE_FILE.test(name) && !figures.some((figure) => pathOf(figure) === path)
    if (isLeftOver && (await readText(path)).includes(MARK)) await rm(path)
  }
}

const linkTo = ({file}: Figure) => html`<figcaption><a href="${file}.svg">${file}.svg</a></figcaption>`

export async function writeReport(
  folder: string,
  comparison: Comparison,
  models: Model[],
  {force, reporter}: {force: boolean; reporter: Reporter},
): Promise<void> {
  const classes = classNames(comparison)
  const curves = curveFigures(models, comparison, classes)
  const matrices = models.map((model, index) => confusionFigure(model, index, classes))
  const photos = await photosFigure(models, reporter)
  await writeFigures(folder, [...curves, ...matrices, ...(photos ? [photos] : [])], force)

  const old = models.filter(({evaluations}) => evaluations.some(({examples}) => !examples)).map(({name}) => name)
  const lack = old.length > 0 && `Evaluate ${someOf(old)} again for curves and photos, which its evaluation lacks.`
  if (lack) reporter.warn(lack)
  const sectionOf = (title: string, about: string, figures: Figure[], isTitled: boolean) => {
    const cards = figures.map((each) =>
      isTitled
        ? card(each.title, [each.svg, linkTo(each)])
        : html`<figure class="card">${each.svg}${linkTo(each)}</figure>`,
    )
    return (
      cards.length > 0 && html`<section><h2>${title}</h2><p>${about}</p><div class="cards">${cards}</div></section>`
    )
  }
  const title = `Comparison of ${someOf(
    comparison.rows.map(({name}) => name),
    5,
  )}`
  const body = [
    html`<h1>${title}</h1>${lack && html`<p class="warning">${lack}</p>`}`,
    tablesOf(comparison).map(({caption, rows}) => card(caption, htmlTable(rows))),
    sectionOf(
      'Precision and recall',
      'At IoU 0.5. After each name is the area below its curve, which is AP50.',
      curves,
      true,
    ),
    sectionOf(
      'Confusion',
      "At each model's own thresholds. A cell has its share of the column, and below that its boxes, summed over any folds and averaged over seeds.",
      matrices,
      false,
    ),
    photos &&
      html`<section><h2>${photos.title}</h2><p>The labels alone chose these photos. Each column is a model's first seed.</p>
      <figure class="card"><div class="scroll photos">${photos.svg}</div>${linkTo(photos)}</figure></section>`,
  ]
  await writePage(folder, {command: 'compare', title, body, style: await readBrowserFile('comparison.css')}, reporter)
}
