// Evaluations of the folds of a cross-validation: which belong to one model, and which are paired.
import type {Evaluation} from '../../base/documents/evaluation.js'
import {InputError} from '../../base/errors.js'
import {grouped} from '../../base/grouped.js'
import type {Reporter} from '../../base/reporter.js'
import {mean, sum} from '../../base/statistics.js'

/** A row of the comparison that has scores. */
export interface Model {
  name: string
  evaluations: Evaluation[]
}

/** 0 for an evaluation that is not of a fold's test photos. */
const foldOf = ({labels: {fold, split}}: Evaluation) => (split === 'test' ? (fold?.index ?? 0) : 0)

/** In the order of the folds. Unless every evaluation is of a fold, they all stay together. */
export function byFold<T extends Evaluation>(evaluations: T[]): T[][] {
  const keyOf = evaluations.every(foldOf) ? foldOf : () => 0
  return [...grouped(evaluations, keyOf)].sort(([a], [b]) => a - b).map(([, fold]) => fold)
}

/** A count over all of the folds, and for the mean seed. */
export function totalOver(evaluations: Evaluation[], pick: (evaluation: Evaluation) => number): number {
  return sum(byFold(evaluations).map((fold) => mean(fold.map(pick))))
}

export function checkFolds(evaluations: Evaluation[]): void {
  const counts = new Set(evaluations.filter(foldOf).map(({labels}) => labels.fold?.count))
  if (counts.size > 1) {
    throw new InputError(
      `these evaluations are of ${[...counts].join(' and of ')} folds\n  Use the same --folds for every model.`,
    )
  }
}

/** Where nothing else tells models apart, the first evaluation of each fold is the first model's, and so on. */
export function crossValidations<T extends Evaluation>(evaluations: T[]): T[][] {
  const repeats = grouped(evaluations, (evaluation) => `${foldOf(evaluation)} ${evaluation.model?.seed}`)
  const turns = new Map([...repeats.values()].flatMap((same) => same.map((evaluation, turn) => [evaluation, turn])))
  return [...grouped(evaluations, (evaluation) => turns.get(evaluation)).values()]
}

export function assertSameFolds(models: Model[], reporter: Reporter): void {
  const all = byFold(models.flatMap(({evaluations}) => evaluations))
  if (all.length < 2) return
  for (const {name, evaluations} of models) {
    const lacking = all.filter((fold) => !fold.some((each) => evaluations.includes(each))).map(([each]) => foldOf(each))
    if (lacking.length === 0) continue
    throw new InputError(
      `${name} has no evaluation of fold ${lacking.join(', ')}\n  Give every model the same folds, and train each fold with the same flags.`,
    )
  }
  const count = all[0][0].labels.fold?.count
  if (all.length !== count) reporter.note(`Comparing on ${all.length} of the ${count} folds.`)
}
