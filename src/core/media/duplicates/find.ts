// Finding near-identical photos, in time that grows linearly with their number.

import pMap from 'p-map'
import {type Manifest, photoPath} from '../../base/documents/manifest.js'
import {messageOf} from '../../base/errors.js'
import {orderByName} from '../../base/files/order.js'
import type {Size} from '../../base/geometry/box.js'
import {type Reporter, silent} from '../../base/reporter.js'
import {sum} from '../../base/statistics.js'
import {defaultThreads} from '../../base/system/threads.js'
import {type Candidate, forEachCandidate} from './candidates.js'
import {DisjointSets} from './disjoint-sets.js'
import {type Fingerprint, fingerprintPhoto, orientedDetail} from './fingerprint.js'
import {matchesInPlace, matchesMoved} from './match.js'

export interface DuplicateOptions {
  threads?: number
  reporter?: Reporter
}

type View = Fingerprint & {photo: number}
type Pair = Omit<Candidate, 'distance'>

/** Hashes that differ in no more bits than this may be of plain copies, which are quick to confirm. */
const COPY_DISTANCE = 14
/** How many of a view's likeliest matches are searched for movement. */
const SHORTLIST = 3

/** Roboflow names every augmented copy of IMG_1.jpg `IMG_1_jpg.rf.<hash>.jpg`. */
const ROBOFLOW_NAME = /([^/]+)\.rf\.[0-9a-z]{20,}\.\w+$/i

/**
 * Sets of two or more indices into `manifest.images`: bursts, neighbouring video frames, and copies that were
 * re-saved, resized, brightened, mirrored, turned or slightly cropped. Every photo is decoded, at a small size.
 */
export async function findNearDuplicates(
  manifest: Pick<Manifest, 'root' | 'images'>,
  {threads = defaultThreads(), reporter = silent}: DuplicateOptions = {},
): Promise<number[][]> {
  const {images} = manifest
  const sets = new DisjointSets(images.length)
  sets.joinByKey(images.map(({path}) => ROBOFLOW_NAME.exec(path)?.[1]))

  let done = 0
  const read = async (index: number) => {
    const prints = await fingerprintPhoto(photoPath(manifest, images[index])).catch((error) => {
      reporter.warn(`${messageOf(error)}\n  It is not checked for duplicates.`)
      return []
    })
    reporter.progress('Reading photos', ++done, images.length)
    return prints.map((print) => ({...print, photo: index}))
  }
  const views = await pMap(orderByName(images.map(({path}) => path)), read, {concurrency: threads})
  joinMatches(views.flat(), sets, reporter)
  return sets.sets().filter((set) => set.length > 1)
}

/** Looks for movement, which is slow, only towards a view's likeliest matches and the photo before it by name. */
function joinMatches(views: readonly View[], sets: DisjointSets, reporter: Reporter): void {
  const areJoined = ({a, b}: Pair) => sets.areJoined(views[a].photo, views[b].photo)
  const joinIf = (matches: typeof matchesInPlace, pair: Pair) => {
    if (areJoined(pair)) return
    const [first, second] = [views[pair.a], views[pair.b]]
    if (matches(orientedDetail(first, pair.orientations[0]), orientedDetail(second, pair.orientations[1])))
      sets.join(first.photo, second.photo)
  }
  const likeliest = views.map((): Candidate[] => [])
  forEachCandidate(views, (candidate) => {
    const {a, b, distance} = candidate
    if (distance <= COPY_DISTANCE) joinIf(matchesInPlace, candidate)
    if (areJoined(candidate)) return
    for (const view of [a, b]) shortlist(likeliest[view], candidate)
  })
  let previous: number | undefined
  likeliest.forEach((candidates, view) => {
    for (const candidate of candidates) joinIf(matchesMoved, candidate)
    const isInnermost = views[view + 1]?.photo !== views[view].photo
    if (isInnermost && previous !== undefined) joinIf(matchesMoved, {a: previous, b: view, orientations: [0, 0]})
    if (isInnermost) previous = view
    reporter.progress('Comparing photos', view + 1, views.length)
  })
}

/** Keeps the nearest candidates, each pair of views once. */
function shortlist(list: Candidate[], candidate: Candidate): void {
  if (list.length === SHORTLIST && candidate.distance >= list[SHORTLIST - 1].distance) return
  // Every pair in a list holds the list's own view, so the sum tells the other.
  const same = list.findIndex(({a, b}) => a + b === candidate.a + candidate.b)
  if (same >= 0 && list[same].distance <= candidate.distance) return
  list[same >= 0 ? same : Math.min(list.length, SHORTLIST - 1)] = candidate
  list.sort((first, second) => first.distance - second.distance)
}

/** Comparing by looks decodes every photo. Past this, a check that nobody asked for would take far longer than the rest. */
export function isQuickToCompare(photos: Size[]): boolean {
  return photos.length <= 3000 && sum(photos.map(({width, height}) => width * height)) <= 6e9
}
