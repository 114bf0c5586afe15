// The `dataset` step: read, rename, merge, check, and then grade, draw or export.

import {existsSync, realpathSync, statSync} from 'node:fs'
import {basename, dirname, resolve} from 'node:path'
import {isUnchangedResult} from '../../base/documents/digest.js'
import type {Json, PathOrJson} from '../../base/documents/document.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {mergeShards} from '../../base/documents/shard.js'
import {InputError} from '../../base/errors.js'
import {isWithin} from '../../base/files/paths.js'
import {counted, someOf} from '../../base/wording.js'
import {doubtsAbout} from './doubts.js'
import type {ExportFormat} from './export/formats.js'
import {type FindingOptions, findingsOf} from './findings.js'
import {examineSource, isPredicted, type LoadOptions, noLabels, sourceName} from './load.js'
import {mergeSources} from './merge.js'
import {splitNamed} from './naming.js'
import {type Droppable, type Selection, selectClasses, withoutFields} from './select.js'

export interface DatasetOptions extends Selection, LoadOptions, FindingOptions {
  /** What to leave out of every box. */
  drop?: Droppable[]
  /** Grade each fruit by its colour. */
  stages?: boolean
  /** A folder for pictures of the photos with their boxes. */
  draw?: string
  /** Write the photos and their labels in this format. The manifest is then the copy's. */
  to?: ExportFormat
  /** The folder for `to`. */
  out?: string
  force?: boolean
}

export interface Dataset {
  manifest: Manifest
  /** What is doubtful, and what was left out or put right, as sentences. */
  findings: string[]
}

/** Whether this step may replace a file: one that it saved, that nobody has changed, and that is not a source. */
export function isDatasetResult(json: Json, inputs: PathOrJson[]): boolean {
  const isSource = (path: string) => existsSync(path) && realpathSync(path) === realpathSync(json.name)
  if (inputs.map(sourceName).some(isSource)) return false
  return isUnchangedResult(json, 'dataset')
}

/** `dataset train valid` keeps the two apart. */
function splitByFolder(input: PathOrJson, manifest: Manifest): Manifest {
  if (typeof input !== 'string' || manifest.images.some(({split}) => split)) return manifest
  const split = splitNamed(basename(resolve(statSync(input).isDirectory() ? input : dirname(input))))
  return split ? {...manifest, images: manifest.images.map((image) => ({...image, split}))} : manifest
}

async function readAll(inputs: PathOrJson[], options: DatasetOptions): Promise<Dataset[]> {
  const datasets: Dataset[] = []
  const refusals: string[] = []
  for (const input of inputs) {
    try {
      const {manifest, findings} = await examineSource(input, {
        checkPhotos: true,
        reviewedOnly: true,
        unlabelled: 'skip',
        ...options,
      })
      datasets.push({manifest: inputs.length > 1 ? splitByFolder(input, manifest) : manifest, findings})
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      refusals.push(error.message)
    }
  }
  if (refusals.length > 0) throw new InputError(refusals.join('\n'))
  const [predictions, labels] = [true, false].map((kind) =>
    inputs.filter((_, index) => isPredicted(datasets[index].manifest) === kind).map(sourceName),
  )
  if (predictions.length > 0 && labels.length > 0) {
    const advice = 'Export the predictions with --to, correct them, and merge that.'
    throw new InputError(`${predictions[0]} holds predictions, but ${labels[0]} holds labels\n  ${advice}`)
  }
  if (!datasets.some(({manifest}) => manifest.shard)) return datasets
  const whole = mergeShards(datasets.map(({manifest}) => manifest))
  return [{manifest: whole, findings: datasets.flatMap(({findings}) => findings)}]
}

function withoutUnlabelled(manifest: Manifest): Dataset {
  const paths = manifest.images.filter(({labelled}) => labelled?.length === 0).map(({path}) => path)
  if (paths.length === 0) return {manifest, findings: []}
  return {
    manifest: {...manifest, shard: undefined, images: manifest.images.filter(({labelled}) => labelled?.length !== 0)},
    findings: [`Left out, as labelled for none of the classes, ${counted(paths.length, 'photo')}: ${someOf(paths)}.`],
  }
}

/** The export's files could take the place of the labels that they are made from. */
function assertOutsideExport(inputs: PathOrJson[], folder: string): void {
  if (!existsSync(folder)) return
  const inside = inputs
    .map(sourceName)
    .find((path) => existsSync(path) && isWithin(realpathSync(folder), realpathSync(path)))
  if (inside) throw new InputError(`${folder} holds ${inside}, which is being exported\n  Choose another --out.`)
}

/** `source` is the manifest before any export. */
export async function buildDataset(
  inputs: PathOrJson[],
  options: DatasetOptions = {},
): Promise<Dataset & {source: Manifest}> {
  const {stages, draw, to, unlabelled = 'skip'} = options
  if (to) assertOutsideExport(inputs, options.out ?? to)
  const sources = await readAll(inputs, {...options, unlabelled})
  const merged = mergeSources(
    selectClasses(
      sources.map((source) => source.manifest),
      options,
    ),
  )
  const kept = unlabelled === 'keep' ? {...merged, findings: []} : withoutUnlabelled(merged.manifest)
  const findings = [...sources, merged, kept].flatMap((step) => step.findings)
  let {manifest} = kept
  if (manifest.images.length === 0)
    throw new InputError([noLabels(inputs.map(sourceName).join(', ')).message, ...findings].join('\n  '))
  if (stages) manifest = await (await import('../../vision/ripeness/stages.js')).gradeManifest(manifest, options)
  if (options.drop) manifest = withoutFields(manifest, options.drop)
  const source = manifest
  if (to) manifest = await (await import('./export/export.js')).exportDataset(source, to, options)
  if (draw) await (await import('../../media/image/draw.js')).drawManifest(source, draw, {...options, force: false})
  return {
    manifest,
    source,
    findings: isPredicted(source)
      ? findings
      : [...findings, ...doubtsAbout(source, unlabelled === 'background'), ...(await findingsOf(source, options))],
  }
}
