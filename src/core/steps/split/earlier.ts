// Carrying assignments over from an earlier split of the same photos.
import {existsSync} from 'node:fs'
import {type Json, readDocument} from '../../base/documents/document.js'
import {type ImageEntry, type Manifest, manifestDocument, photoPath} from '../../base/documents/manifest.js'

export function isSplitResult({value}: Json): boolean {
  const manifest = manifestDocument.schema.safeParse(value).data
  return manifest?.splitting !== undefined && !manifest.predicted
}

/** What `split` saved at this path before, if anything. */
export async function readEarlierSplit(path: string): Promise<Manifest | undefined> {
  if (!existsSync(path)) return undefined
  // Whatever else is there is a matter for --force.
  const earlier = await readDocument(manifestDocument, path).catch(() => undefined)
  return earlier?.splitting && earlier
}

/** A photo is known by its full path or, if its folder has moved or been exported again, by a name that is unique.
 * With `overrule`, its earlier split replaces one that the manifest gives it. */
export function withEarlierSplits(manifest: Manifest, earlier: Manifest, overrule: boolean): ImageEntry[] {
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
