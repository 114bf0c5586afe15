// Setting a model beside one that has more classes: every figure is taken again over the classes that all have.
import type {Evaluation} from '../../base/documents/evaluation.js'
import {InputError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import {mean, sum} from '../../base/statistics.js'
import {someOf} from '../../base/wording.js'
import {ratesOf} from '../../vision/metrics/threshold.js'
import {byFold} from './folds.js'
import type {NamedEvaluation} from './inputs.js'

export function labelledClasses(evaluations: Evaluation[]): string[] {
  return [...new Set(evaluations.flatMap(({classes}) => classes.filter(({boxes}) => boxes > 0).map(({name}) => name)))]
}

function meanOfKnown(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null)
  return known.length > 0 ? mean(known) : null
}

function narrowedBootstrap({bootstrap}: NamedEvaluation, names: string[]): NamedEvaluation['bootstrap'] {
  if (!bootstrap?.classes) return undefined
  const kept = bootstrap.classes.filter(({name}) => names.includes(name))
  const drawsOf = (metric: 'ap50' | 'ap') =>
    bootstrap.map.flatMap((_, draw) => meanOfKnown(kept.map((each) => each[metric][draw])) ?? [])
  return {...bootstrap, map50: drawsOf('ap50'), map: drawsOf('ap')}
}

/** What was taken for, or labelled as, a class that is left out then counts as a miss or a false alarm. */
function narrowedConfusion({classes, confusion}: NamedEvaluation, names: string[]): number[][] {
  const kept = classes.flatMap(({name}, index) => (names.includes(name) ? index : []))
  const parts = [...kept.map((index) => [index]), [...confusion.keys()].filter((index) => !kept.includes(index))]
  const cell = (rows: number[], columns: number[]) =>
    sum(rows.flatMap((row) => columns.map((column) => confusion[row][column])))
  return parts.map((rows) =>
    parts.map((columns) => (rows === columns && rows === parts.at(-1) ? 0 : cell(rows, columns))),
  )
}

function narrowed(evaluation: NamedEvaluation, names: string[]): NamedEvaluation {
  if (labelledClasses([evaluation]).every((name) => names.includes(name))) return evaluation
  const classes = evaluation.classes.filter(({name}) => names.includes(name))
  const targets = sum(classes.map(({boxes}) => boxes))
  const found = sum(classes.map(({boxes, recall}) => Math.round(boxes * recall)))
  const [map50, map75, map] = (['ap50', 'ap75', 'ap'] as const).map((ap) => meanOfKnown(classes.map((row) => row[ap])))
  return {
    ...evaluation,
    ...{classes, map50, map75, map},
    ...ratesOf({found, targets, predicted: sum(classes.map(({counting}) => counting.predicted))}),
    labels: {...evaluation.labels, boxes: targets},
    confusion: narrowedConfusion(evaluation, names),
    bootstrap: narrowedBootstrap(evaluation, names),
  }
}

/** `shared` is given only if a class had to be left out. */
export function onSharedClasses(evaluations: NamedEvaluation[], reporter: Reporter) {
  const lists = evaluations.map((evaluation) => labelledClasses([evaluation]))
  const all = [...new Set(lists.flat())]
  // A fold may lack a rare class for every model alike.
  const isShared = (name: string, fold: NamedEvaluation[]) =>
    new Set(fold.map((each) => labelledClasses([each]).includes(name))).size === 1
  const shared = all.filter((name) => byFold(evaluations).every((fold) => isShared(name, fold)))
  if (shared.length === all.length) return {evaluations}
  if (shared.length === 0) {
    const lines = evaluations.map(({source}, index) => `${source}: ${someOf(lists[index], 10)}`)
    throw new InputError(['these evaluations have no class in common', ...lines].join('\n  '))
  }
  const others = all.filter((name) => !shared.includes(name))
  reporter.note(`Comparing on ${someOf(shared, 10)}, as not every model was scored on ${someOf(others, 10)}.`)
  return {evaluations: evaluations.map((evaluation) => narrowed(evaluation, shared)), shared}
}
