// Evaluations and benchmarks as one table, with each row tested against the first.
import type {Comparison, ComparisonRow, Difference, Spread} from '../../base/documents/comparison.js'
import type {PathOrJson} from '../../base/documents/document.js'
import type {Evaluation} from '../../base/documents/evaluation.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {mean, variance} from '../../base/statistics.js'
import {formGroups, type Group, nameGroups} from './groups.js'
import {readInputs} from './inputs.js'
import {onSharedClasses} from './shared-classes.js'
import {testDifference} from './significance.js'

/** Null unless every seed has a value. */
function spreadOf(values: (number | null | undefined)[]): Spread {
  if (!values.every((value) => typeof value === 'number')) return null
  return {mean: mean(values), deviation: values.length > 1 ? Math.sqrt(variance(values)) : null}
}

function meanOfKnown(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined)
  return known.length > 0 ? mean(known) : undefined
}

function differenceOf(row: Evaluation[], baseline: Evaluation[], metric: 'map50' | 'map'): Difference | null {
  const [own, other] = [row, baseline].map((side) => spreadOf(side.map((evaluation) => evaluation[metric])))
  if (!own || !other) return null
  const difference = own.mean - other.mean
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

function rowOf({facts, paths, evaluations, timings}: Group, name: string, baseline: Evaluation[]): ComparisonRow {
  const {arch, width, variant, size, precision, gflops, fusedParameters, parameters} = facts
  const over = (pick: (evaluation: Evaluation) => number | null | undefined) => spreadOf(evaluations.map(pick))
  const overClass = (name: string, metric: 'ap50' | 'ap') =>
    over(({classes}) => classes.find((each) => each.name === name)?.[metric])
  const classes = evaluations[0]?.classes.filter(({boxes}) => boxes > 0) ?? []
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
    seeds: evaluations.flatMap(({model}) => model?.seed ?? []),
    scores: isEvaluated ? scores : undefined,
    classes: classes.map(({name}) => ({name, ap50: overClass(name, 'ap50'), ap: overClass(name, 'ap')})),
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

/** The first evaluation's row is the baseline. */
export async function compare(
  inputs: PathOrJson[],
  {reporter = silent}: {reporter?: Reporter} = {},
): Promise<Comparison> {
  const {evaluations: whole, timings} = await readInputs(inputs, reporter)
  const {evaluations, shared} = onSharedClasses(whole, reporter)
  const groups = formGroups(evaluations, timings, reporter)
  const names = nameGroups(groups)
  const labels = evaluations.slice(0, 1).map(({labels: {split, photos, boxes}}) => {
    return {split, photos, boxes, classes: shared, missing: Math.max(...evaluations.map(({missing}) => missing.length))}
  })
  return {
    format: 'strawberry.comparison',
    version: 1,
    labels: labels[0],
    rows: groups.map((group, index) => rowOf(group, names[index], groups[0].evaluations)),
  }
}
