// Reads what is to be compared, and refuses what cannot be.

import {type Benchmark, benchmarkDocument} from '../../base/documents/benchmark.js'
import {comparisonDocument} from '../../base/documents/comparison.js'
import {asDocument, formatOf, type PathOrJson, readJson} from '../../base/documents/document.js'
import {type Evaluation, evaluationDocument} from '../../base/documents/evaluation.js'
import {InputError} from '../../base/errors.js'
import type {Reporter} from '../../base/reporter.js'
import {counted} from '../../base/wording.js'
import {describeLabels} from '../../vision/metrics/wording.js'
import {expandArguments} from '../detect/arguments.js'
import {byFold, checkFolds} from './folds.js'

/** `source` is what messages call it. */
export type NamedEvaluation = Evaluation & {source: string}

function checkSameLabels([first, ...others]: NamedEvaluation[]): void {
  const other = others.find(({labels}) => labels.fingerprint !== first.labels.fingerprint)
  if (!other) return
  const describe = (evaluation: NamedEvaluation) => {
    const {source, labels, missing} = evaluation
    const notes = [labels.path && `from ${labels.path}`, missing.length > 0 && `${missing.length} more missing`]
    return [`${source}: ${describeLabels(labels)}`, ...notes].filter(Boolean).join(', ')
  }
  throw new InputError(
    [
      'these evaluations are of different test sets: their photos or their boxes differ',
      describe(first),
      describe(other),
      first.labels.fold && other.labels.fold && first.labels.split === 'test'
        ? 'Make the folds of every model from the same photos, with the same --folds, --seed and --group-by.'
        : `Evaluate every model with the same --data and --split${first.labels.fold ? ', and folds with --split test' : ''}.`,
    ].join('\n  '),
  )
}

export async function readInputs(inputs: PathOrJson[], reporter: Reporter) {
  const evaluations: NamedEvaluation[] = []
  const benchmarks: Benchmark[] = []
  for (const {input} of await expandArguments(inputs, reporter)) {
    const json = await readJson(input)
    const format = formatOf(json)
    if (format === benchmarkDocument.format) benchmarks.push(asDocument(benchmarkDocument, json))
    // `results/*.json` also names the result of the last time.
    else if (format === comparisonDocument.format) reporter.note(`Left out ${json.name}, an earlier comparison.`)
    else evaluations.push({...asDocument(evaluationDocument, json), source: json.name})
  }
  if (evaluations.length + benchmarks.length === 0)
    throw new InputError('there is no evaluation or benchmark to compare')
  checkFolds(evaluations)
  for (const fold of byFold(evaluations)) checkSameLabels(fold)
  for (const {source, seenInTraining: seen} of evaluations) {
    if (seen)
      reporter.warn(`${source} is flattered, as its model was trained on ${counted(seen.length, 'photo')} of these.`)
  }
  if (new Set(benchmarks.map(({hardware: {cpu, threads}}) => `${cpu} ${threads}`)).size > 1) {
    reporter.warn('the benchmarks come from different processors or thread counts, so their rates do not compare.')
  }
  if (
    new Set(evaluations.flatMap(({settings}) => (settings ? `${settings.nmsIou} ${settings.nmsPerClass}` : []))).size >
    1
  ) {
    reporter.warn('the evaluations differ in --nms-iou or --nms-per-class, which alone changes mAP.')
  }
  return {evaluations, timings: benchmarks.flatMap(({results}) => results)}
}
