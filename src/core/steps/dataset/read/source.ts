// A dataset folder, a config or an annotation file, as a manifest.

import {existsSync} from 'node:fs'
import {dirname, resolve} from 'node:path'
import type {Manifest} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import {readPiece} from '../../../base/files/piece.js'
import {decodeText} from '../../../base/files/text.js'
import {area} from '../../../base/geometry/box.js'
import {grouped} from '../../../base/grouped.js'
import type {Reporter} from '../../../base/reporter.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import type {Entry, Fault} from '../annotations.js'
import {correctedExports} from '../export/staging.js'
import {FORMAT_NAMES} from '../naming.js'
import {prelabelTest} from '../prelabels.js'
import {rootedManifest} from '../root.js'
import {assemble} from './assemble.js'
import {repairFindings} from './boxes.js'
import {classesOf} from './classes.js'
import {collect} from './collect.js'
import {sortPhotos} from './coverage.js'
import {listing} from './faults.js'
import {pair} from './pair.js'
import {literalPath, PhotoIndex} from './photo-index.js'
import {photosNear, survey} from './survey.js'

/** What becomes of photos that nobody labelled: left out, taken to show no fruit, or kept as labelled for no class. */
export type Unlabelled = 'skip' | 'background' | 'keep'

export interface Reading {
  /** Without the photos that have faults. */
  manifest: Manifest
  faults: Fault[]
  /** The photos that the faults cost. */
  invalid: string[]
  findings: string[]
}

/** A sixth value on only some rows is a slip, not a model's output. */
function flagStrayScores(entries: Entry[]): void {
  if (entries.every((entry) => entry.boxes.every(({score}) => score !== undefined))) return
  for (const {file, boxes, faults} of entries)
    for (const {score, at} of boxes)
      if (score !== undefined)
        faults.push({file, at, message: 'the box has a score, as predictions do, but others have none'})
}

/** A box of no size is a click without a drag. If most are, the file's columns are not what they seem. */
function flagEmptyBoxes(entries: Entry[]): void {
  const all = entries.flatMap(({boxes}) => boxes)
  if (all.filter(({xyxy}) => area(xyxy) === 0).length <= all.length / 2) return
  for (const {file, boxes, faults} of entries)
    for (const {xyxy, at} of boxes)
      if (area(xyxy) === 0) faults.push({file, at, message: 'the box has no width or no height'})
}

function findingsOf(entries: Entry[], isNameless: boolean): string[] {
  const boxless = entries.flatMap((entry) => entry.boxless)
  return [
    boxless.length > 0 &&
      `Left out ${counted(boxless.length, 'mark')} without a box: ${someOf([...new Set(boxless)])}.`,
    isNameless &&
      'No classes.txt or data.yaml names the classes, so they go by their numbers. Add one, or pass --rename 0=ripe to `strawberry dataset`.',
  ].filter((finding) => finding !== false)
}

/** Our own documents are never read as part of a folder. `wantsLabels` says whether to point to a manifest. */
function notRead(files: string[], wantsLabels: boolean): string[] {
  const startOf = (file: string) => (/\.jsonl?$/i.test(file) ? decodeText(readPiece(file, 512, () => 0)) : '')
  const kinds = grouped(files, (file) => /"format"\s*:\s*"strawberry\.(\w+)/.exec(startOf(file))?.[1])
  const others = kinds.get(undefined) ?? []
  const advice = others.some((file) => /\.zip$/i.test(file)) ? ' To read a zip file, name it as the source.' : ''
  const manifests = wantsLabels ? (kinds.get('manifest') ?? []) : []
  return [
    ...listing('Not understood as labels,', 'file', others, advice),
    ...listing('Not read with its folder,', 'manifest', manifests, ' To read one, name it as the source.'),
  ]
}

export async function readSource(
  path: string,
  policy: Unlabelled | undefined,
  keepUnreadable: boolean,
  reporter: Reporter,
): Promise<Reading> {
  const found = await survey(resolve(path), reporter)
  const {entries, faults, classes: listed, unread} = await collect(found, reporter)
  if (entries.length + faults.length + found.photos.length + found.sets.faults.length === 0) {
    const lines = [`${path} holds no photos, and no labels in ${FORMAT_NAMES} form`, ...notRead(unread, true)]
    throw new InputError(lines.join('\n  '))
  }
  const isAtHand = ({file, reference, sidecar}: Entry) =>
    !sidecar && reference && existsSync(literalPath(reference, file))
  const isOneFile = found.files[0] === resolve(path)
  const index = isOneFile && !entries.every(isAtHand) ? new PhotoIndex(await photosNear(found.root)) : found.index
  const pairs = pair(entries, index, found.closed === true)
  const {labelled, background, unlabelled, unboxed, outside, suspects} = sortPhotos(found, pairs, unread)
  const used = labelled.flatMap(([, own]) => own)
  flagStrayScores(used)
  flagEmptyBoxes(used)
  const main = labelled.flatMap(([, own]) => own.filter(({supplement}) => !supplement || own[0].supplement))
  const classes = classesOf(main, listed)
  const isNameless = used.some(
    (entry) => entry.fractions && !entry.classes && entry.boxes.length > 0 && /\.txt$/i.test(entry.file),
  )
  const isPrelabelled = await prelabelTest([found.root, dirname(found.root), dirname(resolve(path))])

  const fate = policy ?? (labelled.length === 0 ? 'keep' : 'skip')
  const bare = fate === 'skip' ? background : [...background, ...unlabelled, ...(fate === 'keep' ? unboxed : [])]
  const photos = [...labelled, ...bare.map((photo): [string, Entry[]] => [photo, []])].sort(([a], [b]) =>
    a < b ? -1 : 1,
  )
  const checked = (await assemble(photos, {survey: found, classes, isPrelabelled}, reporter)).map((result) =>
    keepUnreadable && result.unreadable ? {...result, image: result.unreadable, faults: []} : result,
  )
  const kept = new Set(fate === 'keep' ? [...unlabelled, ...unboxed] : [])
  const images = checked.flatMap(({photo, image}) =>
    image && kept.has(photo) ? {...image, labelled: []} : (image ?? []),
  )
  // Where labels were lost on the way, taking their photos as background would teach a model to miss fruit.
  const mayHaveLabels = suspects.length + pairs.orphans.length + pairs.faults.length + faults.length > 0
  const override = mayHaveLabels ? '' : ' Pass --unlabelled background to `strawberry dataset` if they show no fruit.'
  return {
    manifest: rootedManifest(found.photoRoot ?? found.root, classes.names, images),
    faults: [found.sets.faults, faults, pairs.faults, checked.flatMap((result) => result.faults)].flat(),
    invalid: [...checked.flatMap(({photo, image}) => (image ? [] : photo)), ...pairs.doubtful, ...pairs.missing],
    findings: [
      ...found.sets.warnings,
      ...listing('No labels, so taken as background, for', 'photo', fate === 'background' ? bare : background),
      ...listing('Left out, as unlabelled,', 'photo', fate === 'skip' ? unlabelled : [], override),
      ...listing('Only points, lines or unknown shapes, so no boxes to learn from, in', 'photo', unboxed),
      ...notRead(suspects, policy !== 'keep'),
      ...listing(`Left out, as ${shown(found.config?.file ?? path)} does not list them,`, 'labelled photo', outside),
      ...listing(
        'Left out, as an export that was changed since,',
        'folder',
        await correctedExports(found.derived),
        ' Name it as a source to read it.',
      ),
      ...listing('No photo for', 'label file', pairs.orphans, " A label file needs its photo's name: a.txt for a.jpg."),
      ...repairFindings(checked),
      ...findingsOf(used, isNameless),
      ...classes.findings,
    ],
  }
}
