// Which evaluations are seeds of one experiment, and what to call each experiment.
import {basename, dirname, extname} from 'node:path'
import type {BenchmarkResult} from '../../base/documents/benchmark.js'
import type {ModelFacts} from '../../base/documents/model.js'
import {commonFolder, portableRelative} from '../../base/files/paths.js'
import {grouped} from '../../base/grouped.js'
import type {Reporter} from '../../base/reporter.js'
import {byFold, crossValidations} from './folds.js'
import type {NamedEvaluation} from './inputs.js'

/** What one row of the table is made from. */
export interface Group {
  facts: Partial<ModelFacts>
  /** Of the models, or else of the predictions. */
  paths: string[]
  evaluations: NamedEvaluation[]
  timings: BenchmarkResult[]
}

/** The size is the one that it was run at, which need not be the model's own. */
function factsOf({model, settings}: NamedEvaluation): Partial<ModelFacts> {
  return {...model, size: settings?.size ?? model?.size}
}

function groupEvaluations(evaluations: NamedEvaluation[], reporter: Reporter): NamedEvaluation[][] {
  const isFolded = byFold(evaluations).length > 1
  const keyOf = (evaluation: NamedEvaluation) => {
    const {arch, width, variant, training, size, precision, seed} = factsOf(evaluation)
    const {confidence, ...settings} = evaluation.settings ?? {}
    // Folds differ by a few photos.
    if (isFolded)
      return JSON.stringify([arch, width, variant, training?.replace(/ photos=\d+/, ''), size, precision, settings])
    // Without a seed, nothing says that two models were trained alike.
    return seed === undefined ? evaluation : JSON.stringify([arch, width, variant, training, size, precision, settings])
  }
  return [...grouped(evaluations, keyOf).values()].flatMap((group) => {
    if (isFolded) return crossValidations(group)
    const twins = [...grouped(group, ({model}) => model?.seed).values()].find((same) => same.length > 1)
    if (!twins) return [group]
    reporter.warn(
      `${twins[0].source} and ${twins[1].source} have the same architecture and seed, so it is not averaged over seeds.`,
    )
    return group.map((evaluation) => [evaluation])
  })
}

/** A run's checkpoint and its ONNX file are one network, so either's timing serves for both. */
function isTimingOf({model, arch, size, precision}: BenchmarkResult, {facts, paths, evaluations}: Group): boolean {
  if (size !== facts.size) return false
  const isOfRun = (path: string) => dirname(path) === dirname(model) && extname(path) !== extname(model)
  const isSameNetwork = evaluations.length > 0 && arch === facts.arch && precision === facts.precision
  return paths.includes(model) || (isSameNetwork && paths.some(isOfRun))
}

/** In the order given. A timing of a model that was not evaluated, or not at that size, gets a row of its own. */
export function formGroups(evaluations: NamedEvaluation[], timings: BenchmarkResult[], reporter: Reporter): Group[] {
  const groups = groupEvaluations(evaluations, reporter).map(
    (members): Group => ({
      facts: factsOf(members[0]),
      paths: members.flatMap(({model, predictions}) => model?.path ?? predictions ?? []),
      evaluations: members,
      timings: [],
    }),
  )
  for (const timing of timings) {
    const owners = groups.filter((group) => isTimingOf(timing, group))
    for (const owner of owners) owner.timings.push(timing)
    const {arch, size, precision, model} = timing
    if (owners.length === 0)
      groups.push({facts: {arch, size, precision}, paths: [model], evaluations: [], timings: [timing]})
  }
  return groups
}

/** Says only what tells the rows apart. */
export function nameGroups(groups: Group[]): string[] {
  const varies = (fact: keyof ModelFacts) => new Set(groups.flatMap(({facts}) => facts[fact] ?? [])).size > 1
  const plain = groups.map(({facts: {arch, width, variant, size, precision}, paths, evaluations}) =>
    [
      arch ?? basename(paths[0] ?? evaluations[0].source),
      varies('width') && width && `width=${width}`,
      variant,
      varies('size') && size && `${size}px`,
      precision === 'int8' && 'int8',
    ]
      .filter(Boolean)
      .join(' '),
  )
  const byPath = ({paths}: Group, namesakes: Group[]) =>
    paths[0] && portableRelative(commonFolder(namesakes.flatMap((each) => each.paths.map(dirname))), paths[0])
  const bySource = ({evaluations}: Group) => evaluations[0]?.source
  return plain.map((name, index) => {
    const namesakes = groups.filter((_, other) => plain[other] === name)
    if (namesakes.length === 1) return name
    const tellsApart = (describe: typeof byPath) =>
      new Set(namesakes.map((each) => describe(each, namesakes))).size === namesakes.length
    const describe = [byPath, bySource].find(tellsApart)
    return `${name} (${describe?.(groups[index], namesakes) ?? `row ${index + 1}`})`
  })
}
