// Any source, as a manifest.
import {existsSync} from 'node:fs'
import {stat} from 'node:fs/promises'
import {join} from 'node:path'
import {type Json, type PathOrJson, readJson} from '../../base/documents/document.js'
import type {Manifest} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {readPiece} from '../../base/files/piece.js'
import {decodeText, readText} from '../../base/files/text.js'
import {listFiles} from '../../base/files/walk.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {counted, shown} from '../../base/wording.js'
import {RUN_FILES} from '../../weights/runs/run-files.js'
import {doubtsAbout} from './doubts.js'
import {FORMAT_NAMES} from './naming.js'
import {describeFaults, refusal} from './read/faults.js'
import {readManifest} from './read/manifest.js'
import type {Reading, Unlabelled} from './read/source.js'
import {onlyReviewed} from './reviewed.js'

export interface LoadOptions {
  /** Leave out the photos that have faults, and warn of each, in place of refusing the source. */
  skipInvalid?: boolean
  /** By default they are left out, unless the source has no labels at all: then they are kept. */
  unlabelled?: Unlabelled
  /** A photo that cannot be opened gets an `error`, and is no fault of the source. */
  keepUnreadable?: boolean
  /** Also open the photos of a manifest. Those of any other source always are. */
  checkPhotos?: boolean
  /** Of a file that `label` wrote, take only the photos that a person has confirmed. */
  reviewedOnly?: boolean
  threads?: number
  reporter?: Reporter
}

export function sourceName(input: PathOrJson): string {
  return typeof input === 'string' ? input : input.name
}

/** By its start if that will do, as a label file may be hundreds of megabytes. A script may put `format` anywhere. */
async function isDocument(path: string): Promise<boolean> {
  const saysSo = (text: string) => /"format"\s*:\s*"strawberry\./.test(text)
  const start = decodeText(readPiece(path, 512, () => 0))
  return saysSo(start) || (/^\s*\{/.test(start) && saysSo(await readText(path)))
}

/** The document that the input is, or that a folder such as `augmented` holds as its only labels. */
async function documentOf(input: PathOrJson): Promise<Json | undefined> {
  if (typeof input !== 'string') return input
  const stats = await stat(input)
  // A pipe such as /dev/stdin can be read only once.
  if (!stats.isDirectory()) return !stats.isFile() || (await isDocument(input)) ? readJson(input) : undefined
  if (!existsSync(join(input, RUN_FILES.manifest))) return undefined
  const others = (await listFiles(input)).filter((file) => file !== RUN_FILES.manifest && file !== RUN_FILES.settings)
  const hasLabels = others.some((file) => /\.(txt|xml|json|ya?ml)$/i.test(file))
  return hasLabels ? undefined : documentOf(join(input, RUN_FILES.manifest))
}

async function read(
  input: PathOrJson,
  {checkPhotos = false, unlabelled, keepUnreadable = false, reporter = silent}: LoadOptions,
): Promise<Reading> {
  const json = await documentOf(input)
  if (json) return readManifest(json, checkPhotos, reporter)
  const {readSource} = await import('./read/source.js')
  return readSource(sourceName(input), unlabelled, keepUnreadable, reporter)
}

/** A source with what is doubtful in it. */
export async function examineSource(input: PathOrJson, options: LoadOptions = {}) {
  const {manifest, faults, invalid, findings} = await read(input, options)
  if (faults.length > 0) {
    if (!options.skipInvalid) throw await refusal(sourceName(input), faults)
    const skipped = `Skipped ${counted(faults.length, 'fault')} and left out ${counted(invalid.length, 'photo')}:`
    const lines = [...(await describeFaults(faults)), ...invalid.map((photo) => `left out ${shown(photo)}`)]
    options.reporter?.warn([skipped, ...lines].join('\n  '))
  }
  if (!options.reviewedOnly) return {manifest, findings}
  const reviewed = onlyReviewed(manifest, sourceName(input))
  return {manifest: reviewed.manifest, findings: [...findings, ...reviewed.findings]}
}

/** Reads a manifest, a dataset folder, a data.yaml or an annotation file. It may hold predictions. */
export async function loadSource(input: PathOrJson, options: LoadOptions = {}): Promise<Manifest> {
  const {manifest, findings} = await examineSource(input, options)
  for (const finding of findings) options.reporter?.warn(finding)
  return manifest
}

export function isPredicted({predicted, images}: Manifest): boolean {
  return predicted !== undefined || images.some((image) => image.boxes?.some((box) => box.score !== undefined))
}

export function noLabels(name: string): InputError {
  return new InputError(
    `${name} holds no labelled photos\n  Labels can be ${FORMAT_NAMES} files, in the same folder or below it.`,
  )
}

/** A source that can serve as the truth. */
export async function loadLabels(input: PathOrJson, options: LoadOptions = {}): Promise<Manifest> {
  const manifest = await loadSource(input, {reviewedOnly: true, ...options})
  if (isPredicted(manifest)) {
    throw new InputError(
      `${sourceName(input)} holds predictions (boxes with scores), but labels are needed\n  To use them as labels, export them with \`strawberry dataset --to\` and correct them.`,
    )
  }
  if (manifest.images.length > 0 && manifest.images.every((image) => image.labelled?.length === 0))
    throw noLabels(sourceName(input))
  for (const doubt of doubtsAbout(manifest, options.unlabelled === 'background')) options.reporter?.warn(doubt)
  return manifest
}
