// A dataset folder, a config or an annotation file, as a manifest.

import {existsSync} from 'node:fs'
import {resolve} from 'node:path'
import type {Manifest} from '../../../base/documents/manifest.js'
import {InputError} from '../../../base/errors.js'
import type {Reporter} from '../../../base/reporter.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import type {Entry, Fault} from '../annotations.js'
import {correctedExportsIn} from '../export/staging.js'
import {rootedManifest} from '../root.js'
import {assemble, type Checked} from './assemble.js'
import type {Repair} from './boxes.js'
import {classesOf} from './classes.js'
import {collect} from './collect.js'
import {backgroundAmong} from './coverage.js'
import {type Pairs, pair} from './pair.js'
import {literalPath} from './photo-index.js'
import {photosNear, type Survey, survey} from './survey.js'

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

const REPAIRS: Record<Repair, string> = {
  repeated: 'Repeated boxes, kept once, in',
  scaled: 'Labels made at another size, and scaled to fit, in',
  turned: 'Labels made without the EXIF rotation, and turned upright, in',
}

function listing(words: string, noun: string, paths: string[], advice = ''): string[] {
  return paths.length === 0 ? [] : [`${words} ${counted(paths.length, noun)}: ${someOf(paths.map(shown))}.${advice}`]
}

/** Sorts the photos into those with labels, background, and those that nobody labelled. */
function sortPhotos({photos, closed}: Survey, pairs: Pairs) {
  const own = new Set(photos)
  const outside = [...pairs.entries.keys()].filter((photo) => closed && !own.has(photo))
  const labelled = [...pairs.entries]
    .map(([photo, entries]): [string, Entry[]] => [photo, entries.filter((entry) => !entry.unsubmitted)])
    .filter(([photo, entries]) => entries.length > 0 && (!closed || own.has(photo)))
  const unsubmitted = [...pairs.entries].filter(([, entries]) => entries.every((entry) => entry.unsubmitted))
  const bare = photos.filter((photo) => !pairs.entries.has(photo) && !pairs.doubtful.has(photo))
  // A file that lists its photos lists its backgrounds too.
  const hasSidecars = labelled.every(([, entries]) => entries.some((entry) => entry.sidecar))
  const background = new Set(
    hasSidecars
      ? backgroundAmong(
          bare,
          labelled.map(([photo]) => photo),
        )
      : [],
  )
  const unlabelled = [...bare.filter((photo) => !background.has(photo)), ...unsubmitted.map(([photo]) => photo)]
  return {labelled, background: [...background], unlabelled, outside}
}

/** A sixth value on only some rows is a slip, not a model's output. */
function flagStrayScores(entries: Entry[]): void {
  if (entries.every((entry) => entry.shapes.every(({score}) => score !== undefined))) return
  for (const {file, shapes, faults} of entries)
    for (const {score, at} of shapes)
      if (score !== undefined)
        faults.push({file, at, message: 'the box has a score, as predictions do, but others have none'})
}

function findingsOf(entries: Entry[], checked: Checked[]): string[] {
  const boxless = entries.flatMap((entry) => entry.boxless)
  const isNameless = entries.some(({file, classes}) => /\.txt$/i.test(file) && !classes)
  return [
    ...Object.entries(REPAIRS).flatMap(([repair, words]) =>
      listing(
        words,
        'photo',
        checked.filter(({repairs}) => repairs.includes(repair as Repair)).map(({photo}) => photo),
      ),
    ),
    ...(boxless.length > 0
      ? [`Left out ${counted(boxless.length, 'mark')} without a box: ${someOf([...new Set(boxless)])}.`]
      : []),
    ...(isNameless
      ? [
          'No classes.txt or data.yaml names the classes, so they go by their numbers. Add one, or pass --rename 0=ripe to `strawberry dataset`.',
        ]
      : []),
  ]
}

export async function readSource(
  path: string,
  policy: Unlabelled | undefined,
  keepUnreadable: boolean,
  reporter: Reporter,
): Promise<Reading> {
  const found = await survey(resolve(path))
  const {entries, faults, classes: listed} = await collect(found, reporter)
  if (entries.length + faults.length + found.photos.length + found.sets.faults.length === 0)
    throw new InputError(
      `${path} holds no photos, and no labels in YOLO, VOC, COCO, CVAT, LabelMe or Label Studio form`,
    )
  const isAtHand = ({file, reference, sidecar}: Entry) =>
    !sidecar && reference && existsSync(literalPath(reference, file))
  const isOneFile = found.files[0] === resolve(path)
  const index = isOneFile && !entries.every(isAtHand) ? await photosNear(found.root) : found.index
  const pairs = pair(entries, index, found.closed === true)
  const {labelled, background, unlabelled, outside} = sortPhotos(found, pairs)
  const used = labelled.flatMap(([, own]) => own)
  flagStrayScores(used)
  const classes = classesOf(used, listed)

  const fate = policy ?? (labelled.length === 0 ? 'keep' : 'skip')
  const bare = fate === 'skip' ? background : [...background, ...unlabelled]
  const photos = [...labelled, ...bare.map((photo): [string, Entry[]] => [photo, []])].sort(([a], [b]) =>
    a < b ? -1 : 1,
  )
  const checked = (await assemble(photos, found, classes, reporter)).map((result) =>
    keepUnreadable && result.unreadable ? {...result, image: result.unreadable, faults: []} : result,
  )
  const kept = new Set(fate === 'keep' ? unlabelled : [])
  const images = checked.flatMap(({photo, image}) =>
    image && kept.has(photo) ? {...image, labelled: []} : (image ?? []),
  )
  const override = ' Pass --unlabelled background to `strawberry dataset` if they show no fruit.'
  return {
    manifest: rootedManifest(found.root, classes.names, images),
    faults: [found.sets.faults, faults, pairs.faults, checked.flatMap((result) => result.faults)].flat(),
    invalid: [...checked.flatMap(({photo, image}) => (image ? [] : photo)), ...pairs.doubtful, ...pairs.missing],
    findings: [
      ...found.sets.warnings,
      ...listing('No labels, so taken as background, for', 'photo', fate === 'background' ? bare : background),
      ...listing('Left out, as unlabelled,', 'photo', fate === 'skip' ? unlabelled : [], override),
      ...listing(`Left out, as ${shown(found.config?.file ?? path)} does not list them,`, 'labelled photo', outside),
      ...listing(
        'Left out, as an export that was changed since,',
        'folder',
        await correctedExportsIn(path),
        ' Name it as a source to read it.',
      ),
      ...listing('No photo for', 'label file', pairs.orphans),
      ...findingsOf(used, checked),
      ...(classes.respelt.length > 0 ? [`Read ${someOf(classes.respelt, 10)}.`] : []),
    ],
  }
}
