// count --report: the counts and estimates as one page. It shows what was counted, and forecasts nothing.
import pMap from 'p-map'
import {readBrowserFile} from '../../../base/files/browser.js'
import type {Reporter} from '../../../base/reporter.js'
import {defaultThreads} from '../../../base/system/threads.js'
import {counted} from '../../../base/wording.js'
import {type Content, card, html, htmlTable, type Markup, section} from '../../report/html.js'
import {writePage} from '../../report/page.js'
import {UNKNOWN} from '../groups.js'
import {estimateText} from '../wording.js'
import {calibrationCard, countsCard, estimatesCard, strokeLegend, trendCards, videoCard} from './charts.js'
import {mapCard} from './map.js'
import {chooseSamples, drawSample} from './samples.js'
import {type Counted, type Part, type Week, weekOf} from './week.js'

const PICTURES_OF_A_PLOT = 3
/** At about 50 kB each, the page can still be sent by mail. */
const MOST_PICTURES = 240
const MOST_MISSING = 20

const whole = (count?: number) => count?.toLocaleString('en') ?? '–'

const wide = (table: Markup) => html`<div class="card wide">${table}</div>`
const DATES = new Intl.DateTimeFormat('en-GB', {dateStyle: 'long', timeZone: 'UTC'})

function estimateIn({classes}: Week, {estimate}: Part, name: string) {
  return estimate?.[name] && estimateText(estimate[name], classes.includes(name))
}

function tableOf(week: Week, heading: string, parts: Part[]): Markup {
  const classes = week.classes.filter((name) => week.all.total?.[name] || week.shown.some((each) => each.name === name))
  const columns = week.calibrations.map(({name}) => name).filter((name) => parts.some(({estimate}) => estimate?.[name]))
  const estimateCell = (part: Part, name: string) => {
    const {value = '–', interval} = estimateIn(week, part, name) ?? {}
    return html`<b>${value}</b> <small>${interval}</small>`
  }
  const row = (part: Part): Content[] => {
    const read = part.files.filter(({item}) => !item.error).length
    return [
      heading === 'date' ? html`<time>${part.name}</time>` : part.name,
      read < part.files.length ? `${read} of ${part.files.length}` : whole(read),
      ...classes.map((name) => whole(part.total?.[name])),
      ...columns.map((name) => estimateCell(part, name)),
    ]
  }
  const headings = [heading, 'files', ...classes, ...columns.map((name) => `estimated ${name}`)]
  // On a phone a very long word may break anywhere, but a short one must not.
  const breakable = (text: string) => (/[^\s-]{11}/.test(text) ? html`<span class="long">${text}</span>` : text)
  return htmlTable([headings.map(breakable), ...parts.map(row)])
}

function header(week: Week, title: string, plots: Part[], dates: string[]): Markup {
  const {all, calibrations, shown} = week
  const missing = all.files.filter(({item}) => item.error)
  const videos = all.files.filter(({item}) => !item.error && item.frames).length
  const photos = all.files.length - missing.length - videos
  const files = [photos > 0 && counted(photos, 'photo'), videos > 0 && counted(videos, 'video')].filter(Boolean)
  const estimates = calibrations.map(({name}) => {
    const {value, interval} = estimateIn(week, all, name) ?? {}
    return html`<div class="headline">Estimated ${name}<b>${value}</b><small>${interval}</small></div>`
  })
  const counts = shown.map(
    ({name}) => html`<div class="headline">Counted ${name}<b>${whole(all.total?.[name])}</b></div>`,
  )
  return html`<header><h1>${title}</h1>
    <p>From ${files.join(' and ') || 'no files'} of ${counted(plots.length, 'plot')}.
    ${calibrations.length > 0 && 'Beside each estimate is its 95% interval.'}
    ${dates.length > 1 && `Totals add up ${dates.length} dates, so fruit that stayed on the plant is in them more than once.`}
    ${calibrations.length === 0 && html`A camera never sees every fruit: count or weigh a few plots by hand, and <code>--calibrate</code> estimates the rest.`}</p>
    ${
      missing.length > 0 &&
      html`<div class="warning">${counted(missing.length, 'file')} could not be read, so the totals are too low.
      ${calibrations.length > 0 && 'A row with such a file is left out of the estimates, unless its figure is known.'}
      <ul>${missing.slice(0, MOST_MISSING).map(({path}) => html`<li>${path}</li>`)}</ul></div>`
    }
    <div class="headlines">${estimates}${counts}</div></header>`
}

async function plotsSection(week: Week, plots: Part[], reporter: Reporter): Promise<Markup> {
  const each = Math.max(1, Math.min(PICTURES_OF_A_PLOT, Math.floor(MOST_PICTURES / plots.length)))
  const samples = plots.map((plot, index) => (index < MOST_PICTURES ? chooseSamples(plot, each) : []))
  const all = samples.flat()
  const pictures = await pMap(all, (sample) => drawSample(week, sample), {concurrency: defaultThreads()})
  const unread = all.find((_, index) => !pictures[index])
  if (unread) reporter.warn(`the report lacks some pictures, as files such as ${unread.file.item.path} cannot be read.`)
  const cards = plots.flatMap((plot, index) => {
    const days = week.split(plot.files, 'date')
    const figures = samples[index].flatMap((sample) => pictures[all.indexOf(sample)] ?? [])
    if (days.length < 2 && figures.length === 0) return []
    return card(plot.name, [
      days.length > 1 && tableOf(week, 'date', days),
      html`<div class="pictures">${figures}</div>`,
    ])
  })
  if (cards.length === 0) return html``
  const which =
    each > 1 ? "A plot's pictures run from its fullest to its emptiest." : 'Each picture is typical of its plot.'
  return html`<section><h2>Each plot</h2><p>Look for fruit without a box, and for boxes without fruit. ${which}</p>
    ${strokeLegend(week)}<div class="plots">${cards}</div></section>`
}

export async function writeReport(folder: string, counts: Counted, reporter: Reporter): Promise<void> {
  const week = await weekOf(counts)
  const {all, calibrations} = week
  const [plots, days] = [week.split(all.files, 'plot'), week.split(all.files, 'date')]
  const dates = days.map(({name}) => name).filter((name) => name !== UNKNOWN)
  const times = dates.map((date) => Date.parse(date)).filter(Number.isFinite)
  const title = `Fruit count${times.length > 0 ? `, ${DATES.formatRange(times[0], times[times.length - 1])}` : ''}`
  const videos = all.files.filter(({item}) => item.frames && !item.error)
  const body = [
    header(week, title, plots, dates),
    section('By plot', [
      wide(tableOf(week, 'plot', plots.length > 1 ? [...plots, all] : plots)),
      plots.length > 1 && [countsCard(week, plots), calibrations.map((each) => estimatesCard(plots, each))],
      mapCard(week, plots),
    ]),
    dates.length > 1 && section('By date', [wide(tableOf(week, 'date', days)), trendCards(week, days)]),
    videos.length > 0 &&
      section(
        'Along each video',
        videos.map((video) => videoCard(week, video)),
      ),
    calibrations.length > 0 && section('What the estimates rest on', calibrations.map(calibrationCard)),
    await plotsSection(week, plots, reporter),
  ]
  await writePage(folder, {command: 'count', title, body, style: await readBrowserFile('counts.css')}, reporter)
}
