// Carrying assignments over from an earlier split of the same photos.
import {existsSync, statSync} from 'node:fs'
import {readDocument} from '../../base/documents/document.js'
import {type ImageEntry, type Manifest, manifestDocument, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {shown} from '../../base/wording.js'

/** What `split` saved at this path before, if it is of the same dataset. Another dataset's is replaced only by force. */
export async function readEarlierSplit(path: string, source: Manifest, force = false): Promise<Manifest | undefined> {
  if (!existsSync(path)) return undefined
  // Whatever else is there is a matter for --force.
  const earlier = await readDocument(manifestDocument, path).catch(() => undefined)
  if (!earlier?.splitting) return undefined
  if (isSameDataset(source, earlier)) return earlier
  if (force) return undefined
  throw new InputError(
    `${path} is the split of other photos, in ${shown(earlier.root)}\n  Choose another --out, or pass --force to replace it.`,
  )
}

/**
 * Datasets grow and shrink, so it is enough that half of the smaller one is in both. A name such as 0001.jpg proves
 * nothing alone: a photo that has moved must also have its earlier size in bytes, or its earlier boxes.
 */
function isSameDataset(manifest: Manifest, earlier: Manifest): boolean {
  const bytesOf = (path: string) => statSync(path, {throwIfNoEntry: false})?.size
  const cornersOf = ({boxes = []}: ImageEntry) => String(boxes.flatMap(({xyxy}) => xyxy.map(Math.round)))
  const same = [...earlierEntries(manifest, earlier)].filter(([image, before]) => {
    const [path, earlierPath] = [photoPath(manifest, image), photoPath(earlier, before)]
    return path === earlierPath || bytesOf(path) === bytesOf(earlierPath) || cornersOf(image) === cornersOf(before)
  })
  return 2 * same.length >= Math.min(manifest.images.length, earlier.images.length)
}

/** A photo is known by its full path or, if its folder has moved or been exported again, by a name that is unique. */
function earlierEntries(manifest: Manifest, earlier: Manifest): Map<ImageEntry, ImageEntry> {
  const keyings = [
    photoPath,
    (_: Manifest, {path}: ImageEntry) => path,
    (_: Manifest, {path}: ImageEntry) => path.slice(path.lastIndexOf('/') + 1),
  ]
  const known = new Map<ImageEntry, ImageEntry>()
  const claimed = new Set<ImageEntry>()
  for (const keyOf of keyings) {
    const before = byUniqueKey(earlier, (image) => keyOf(earlier, image))
    for (const [key, image] of byUniqueKey(manifest, (image) => keyOf(manifest, image))) {
      const match = before.get(key)
      if (!image || !match || known.has(image) || claimed.has(match)) continue
      known.set(image, match)
      claimed.add(match)
    }
  }
  return known
}

/** With `overrule`, a photo's earlier split replaces one that the manifest gives it. */
export function withEarlierSplits(manifest: Manifest, earlier: Manifest, overrule: boolean): ImageEntry[] {
  const known = earlierEntries(manifest, earlier)
  return manifest.images.map((image) => {
    const before = known.get(image)
    const split = overrule ? (before?.split ?? image.split) : (image.split ?? before?.split)
    const group = image.group ?? before?.group
    return {...image, ...(split && {split}), ...(group && {group})}
  })
}

/** A key that several photos share leads to none of them. */
function byUniqueKey({images}: Manifest, keyOf: (image: ImageEntry) => string): Map<string, ImageEntry | undefined> {
  const found = new Map<string, ImageEntry | undefined>()
  for (const image of images) {
    const key = keyOf(image).normalize()
    found.set(key, found.has(key) ? undefined : image)
  }
  return found
}
