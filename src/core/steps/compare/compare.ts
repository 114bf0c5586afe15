// Evaluations and benchmarks as one table, with each row tested against the first.
import type {Comparison, ComparisonRow, Difference, Spread} from '../../base/documents/comparison.js'
import type {PathOrJson} from '../../base/documents/document.js'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {mean, sum, variance} from '../../base/statistics.js'
import {checkReportFolder} from '../report/destination.js'
import {assertSameFolds, byFold, totalOver} from './folds.js'
import {formGroups, type Group, nameGroups} from './groups.js'
import {readInputs} from './inputs.js'
import {labelledClasses, onSharedClasses} from './shared-classes.js'
import {testDifference, testOverFolds} from './significance.js'

/** Null unless every seed has a value. */
function spreadOf(values: (number | null | undefined)[]): Spread {
  if (!values.every((value) => typeof value === 'number')) return null
  return {mean: mean(values), deviation: values.length > 1 ? Math.sqrt(variance(values)) : null}
}

function meanOfKnown(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined)
  return known.length > 0 ? mean(known) : undefined
}

/** Over seeds; or in a cross-validation over folds, each being the mean of its seeds. */
function spreadOver(evaluations: Evaluation[], pick: (evaluation: Evaluation) => number | null | undefined): Spread {
  const folds = byFold(evaluations)
  return spreadOf(folds.length > 1 ? folds.map((fold) => spreadOf(fold.map(pick))?.mean) : evaluations.map(pick))
}

function differenceOf(row: Evaluation[], baseline: Evaluation[], metric: 'map50' | 'map'): Difference | null {
  const [own, other] = [row, baseline].map((side) => spreadOver(side, (evaluation) => evaluation[metric]))
  if (!own || !other) return null
  const difference = own.mean - other.mean
  const [folds, others] = [row, baseline].map((side) =>
    byFold(side).map((fold) => mean(fold.map((each) => each[metric] ?? 0))),
  )
  if (folds.length > 1) {
    const differences = folds.map((value, fold) => value - others[fold])
    return {
      difference,
      models: null,
      architectures: testOverFolds(differences, row[0].labels.fold?.count ?? folds.length),
    }
  }
  const untested = (reason: string) => ({difference, models: null, architectures: null, reason})
  const bootstraps = [...row, ...baseline].map(({bootstrap}) => bootstrap)
  if (!bootstraps.every((each) => each !== undefined)) return untested('too few photos or groups')
  if (new Set(bootstraps.map((each) => `${each.pairing} ${each[metric].length}`)).size > 1) {
    return untested('the photos are grouped differently; evaluate with the same --data')
  }
  const samplesOf = (side: Evaluation[]) =>
    side.map((evaluation) => ({value: evaluation[metric] ?? 0, draws: evaluation.bootstrap?.[metric] ?? []}))
  return {difference, ...testDifference(samplesOf(row), samplesOf(baseline), bootstraps[0].units)}
}

/** A fold that lacks the class has no say in its figures. */
function classOf(evaluations: Evaluation[], name: string): ComparisonRow['classes'][number] {
  const own = ({classes}: Evaluation) => classes.find((each) => each.name === name)
  const present = evaluations.filter((evaluation) => own(evaluation)?.boxes)
  const over = (metric: 'ap50' | 'ap' | 'precision' | 'recall') => spreadOver(present, (each) => own(each)?.[metric])
  return {
    ...{name, ap50: over('ap50'), ap: over('ap'), precision: over('precision'), recall: over('recall')},
    boxes: totalOver(evaluations, (each) => own(each)?.boxes ?? 0),
    predicted: totalOver(evaluations, (each) => own(each)?.counting.predicted ?? 0),
  }
}

function rowOf({facts, paths, evaluations, timings}: Group, name: string, baseline: Evaluation[]): ComparisonRow {
  const {arch, width, variant, size, precision, gflops, layers, fusedParameters, parameters} = facts
  const over = (pick: (evaluation: Evaluation) => number | null | undefined) => spreadOver(evaluations, pick)
  const scores = {
    precision: over((each) => each.precision),
    recall: over((each) => each.recall),
    map50: over((each) => each.map50),
    map75: over((each) => each.map75),
    map: over((each) => each.map),
  }
  const isEvaluated = evaluations.length > 0
  return {
    ...{name, arch, width, variant, size, precision, gflops},
    models: paths,
    seeds: (byFold(evaluations)[0] ?? []).flatMap(({model}) => model?.seed ?? []),
    scores: isEvaluated ? scores : undefined,
    classes: labelledClasses(evaluations).map((name) => classOf(evaluations, name)),
    layers,
    parameters: fusedParameters ?? parameters,
    bytes: meanOfKnown(evaluations.map(({model}) => model?.bytes)),
    networkFps: meanOfKnown(timings.map(({networkFps}) => networkFps)),
    fps: meanOfKnown(timings.map(({fps}) => fps)),
    againstBaseline:
      isEvaluated && evaluations !== baseline
        ? {map50: differenceOf(evaluations, baseline, 'map50'), map: differenceOf(evaluations, baseline, 'map')}
        : undefined,
  }
}

export interface CompareOptions {
  /** A folder for a page of curves, confusion matrices and photos, and for each as an SVG file. */
  report?: string
  /** Replace files there that are not ours. */
  force?: boolean
  reporter?: Reporter
}

function labelsOf(evaluations: Evaluation[], classes?: string[]): Comparison['labels'] {
  const folds = byFold(evaluations)
  if (folds.length === 0) return undefined
  const total = (pick: (fold: Evaluation[]) => number) => sum(folds.map(pick))
  return {
    split: evaluations[0].labels.split,
    folds: folds.length > 1 ? folds.length : undefined,
    photos: total(([{labels}]) => labels.photos),
    boxes: total(([{labels}]) => labels.boxes),
    classes,
    missing: total((fold) => Math.max(...fold.map(({missing}) => missing.length))),
  }
}

/** The first evaluation's row is the baseline. */
export async function compare(inputs: PathOrJson[], options: CompareOptions = {}): Promise<Comparison> {
  const {report, force = false, reporter = silent} = options
  if (report !== undefined && !force) await checkReportFolder(report, 'compare')
  const {evaluations: whole, timings} = await readInputs(inputs, reporter)
  const {evaluations, shared} = onSharedClasses(whole, reporter)
  const groups = formGroups(evaluations, timings, reporter)
  const names = nameGroups(groups)
  const models = groups.flatMap(({evaluations}, index) =>
    evaluations.length > 0 ? {name: names[index], evaluations} : [],
  )
  assertSameFolds(models, reporter)
  const comparison: Comparison = {
    format: 'strawberry.comparison',
    version: 1,
    labels: labelsOf(evaluations, shared),
    rows: groups.map((group, index) => rowOf(group, names[index], groups[0].evaluations)),
  }
  if (report !== undefined) {
    const {writeReport} = await import('./report/report.js')
    await writeReport(report, comparison, models, {force, reporter})
  }
  return comparison
}
