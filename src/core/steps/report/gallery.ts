// The worst mistakes as pictures, and a slider that shows which are mistakes at another threshold.
import pMap from 'p-map'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {showThresholds, type Thresholds, thresholdOf} from '../../base/documents/thresholds.js'
import {grouped} from '../../base/grouped.js'
import type {ScoredPhoto} from '../../vision/metrics/photo.js'
import type {Ranking} from '../../vision/metrics/ranking.js'
import {ratesOf, tallyAt} from '../../vision/metrics/threshold.js'
import {decimal} from '../../vision/metrics/wording.js'
import {THRESHOLD_STEPS} from './curves.js'
import {html, type Markup} from './html.js'
import {findMistakes, type Mistake, type Mistakes} from './mistakes.js'
import {drawMistakes} from './pictures.js'
import {legend} from './plot.js'

const KINDS: {kind: keyof Mistakes; title: string; about: string}[] = [
  {kind: 'misses', title: 'Worst misses', about: 'Labelled fruit with the lowest scores, then a sample of the others.'},
  {
    kind: 'falseAlarms',
    title: 'Worst false alarms',
    about: 'Boxes that match no label: those with the highest scores, then a sample of the others.',
  },
  {
    kind: 'suspects',
    title: 'Likely label mistakes',
    about: 'Labels that are doubled or tiny, whatever the model says. The figures take them as right.',
  },
]

function figuresAt(rankings: Ranking[], thresholds: Thresholds): string {
  const tally = tallyAt(rankings, thresholds)
  const {precision, recall} = ratesOf(tally)
  const shown = showThresholds(
    thresholds,
    rankings.map(({name}) => name),
  )
  const errors = `${tally.targets - tally.found} missed, ${tally.predicted - tally.found} false`
  return `Threshold ${shown}: ${errors}; precision ${decimal(precision)}, recall ${decimal(recall)}`
}

/** It starts at the thresholds in use, which may differ by class. Every other step is one threshold for all. */
function slider(evaluation: Evaluation, rankings: Ranking[]): Markup {
  const possible = THRESHOLD_STEPS.filter((step) => step >= (evaluation.settings?.confidence ?? 0))
  const options = possible.map(
    (threshold) => html`<option value="${threshold}">${figuresAt(rankings, {threshold})}</option>`,
  )
  const start = possible.filter((step) => step < evaluation.threshold).length
  const own = html`<option value="own">${figuresAt(rankings, evaluation)}</option>`
  return html`<div class="slider">
    <label id="figures" for="threshold">${figuresAt(rankings, evaluation)}</label>
    <input id="threshold" type="range" min="0" max="${options.length}" value="${start}">
    <datalist id="steps">${options.toSpliced(start, 0, own)}</datalist>
  </div>`
}

export interface GalleryInput {
  evaluation: Evaluation
  photos: ScoredPhoto[]
  rankings: Ranking[]
  root: string
  threads: number
}

export async function gallerySection({evaluation, photos, rankings, root, threads}: GalleryInput): Promise<Markup> {
  const mistakes = findMistakes(photos)
  const byPhoto = grouped(Object.values(mistakes).flat(), ({photo}) => photo).values()
  const pictures = new Map((await pMap(byPhoto, (each) => drawMistakes(root, each), {concurrency: threads})).flat())
  const figure = (mistake: Mistake) => {
    const {photo, text, above, upTo} = mistake
    const own = thresholdOf(evaluation, mistake.box.class)
    const hidden = own <= above || own > upTo
    return html`<figure class="mistake" data-own="${own}" data-above="${above}" data-up-to="${upTo}" ${hidden && 'hidden'}>
      ${pictures.get(mistake)}<figcaption><b>${text}</b><br>${photo.image.path}</figcaption></figure>`
  }
  const gallery = ({kind, title, about}: (typeof KINDS)[number]) =>
    html`<h3>${title}</h3><p>${about}</p>
    <div class="gallery" id="${kind}">${mistakes[kind].map(figure)}<p class="none">None.</p></div>`
  const key = ['label', 'prediction'].map((name) => ({
    name,
    sample: html`<path class="edge" d="M1 6H29"/><path class="${name}" d="M2 6H28"/>`,
  }))
  return html`<section><h2>Mistakes</h2>${legend(key)}${slider(evaluation, rankings)}${KINDS.map(gallery)}</section>`
}
