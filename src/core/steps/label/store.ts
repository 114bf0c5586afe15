// The file at --out: every photo of the source, with what a person has done to it. Nothing else is written.
import {existsSync} from 'node:fs'
import {stat} from 'node:fs/promises'
import {folded} from '../../base/documents/classes.js'
import {asDocument, readJson, writeDocument} from '../../base/documents/document.js'
import {type ImageEntry, type Manifest, manifestDocument, photoPath} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {shown} from '../../base/wording.js'
import {classSpellings} from '../dataset/naming.js'
import {mapImagePaths, rootedManifest} from '../dataset/root.js'

export interface Labels {
  manifest: Manifest
  /** The manifest's own entries for the source's photos, by their paths in the source. */
  photos: Map<string, ImageEntry>
}

/** What `label` saved at this path before, if anything. Any other file is refused. */
export async function readSaved(out: string): Promise<Manifest | undefined> {
  if (!existsSync(out)) return undefined
  const json = (await stat(out)).isFile() ? await readJson(out) : undefined
  const images = (json?.value as Partial<Manifest> | null | undefined)?.images
  if (json && Array.isArray(images) && images.some((image) => image?.reviewed !== undefined))
    return asDocument(manifestDocument, json)
  throw new InputError(`${out} already exists, and \`label\` did not write it\n  Choose another --out.`)
}

const absolute = (manifest: Manifest, image: ImageEntry) => mapImagePaths(image, (path) => photoPath(manifest, {path}))

/** The source's photos with what was saved of them. Saved work on any other photo is kept after them. */
function joined(source: Manifest, saved: Manifest | undefined): Labels {
  const worked = saved?.images.filter(({boxes}) => boxes) ?? []
  const unclaimed = new Map(saved && worked.map((image) => [photoPath(saved, image), image]))
  const earlierOf = (image: ImageEntry) => {
    if (!saved) return undefined
    // If the folder has moved, the photo is gone from the same place under the old root.
    const [here, before] = [photoPath(source, image), photoPath(saved, image)]
    const place = unclaimed.has(here) || existsSync(before) ? here : before
    const earlier = unclaimed.get(place)
    unclaimed.delete(place)
    if (earlier && (earlier.width !== image.width || earlier.height !== image.height)) {
      throw new InputError(
        `${shown(here)} was labelled at ${earlier.width}×${earlier.height}, but is now ${image.width}×${image.height}\n  Put the earlier photo back, or rename this one to label it afresh.`,
      )
    }
    return earlier && {...absolute(saved, earlier), path: here}
  }
  const own = source.images.map((image) => earlierOf(image) ?? absolute(source, image))
  const others = saved ? [...unclaimed.values()].map((image) => absolute(saved, image)) : []
  const all = [...own, ...others]

  const used = all.flatMap(({boxes = []}) => boxes.map((box) => box.class))
  const spellings = classSpellings([...(saved ?? source).classes, ...used])
  const images = all.map(({boxes, reviewed = false, ...image}) => ({
    ...image,
    reviewed,
    boxes: boxes?.map((box) => ({...box, class: spellings.get(folded(box.class)) ?? box.class})),
  }))
  const manifest = rootedManifest(source.root, [...spellings.values()], images)
  return {manifest, photos: new Map(source.images.map(({path}, index) => [path, manifest.images[index]]))}
}

async function stampOf(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined)
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`
}

export interface Store {
  labels(): Labels
  /** Resolves once the change is on the disk. `change` replaces fields and never alters a list in place. */
  update(change: (labels: Labels) => void): Promise<void>
}

export async function openStore(source: Manifest, out: string): Promise<Store> {
  let stamp = await stampOf(out)
  let labels = joined(source, await readSaved(out))
  let last: Promise<unknown> = Promise.resolve()

  async function update(change: (labels: Labels) => void): Promise<void> {
    // A second `label`, or an editor, may have saved the file since.
    const current = await stampOf(out)
    if (current && current !== stamp) labels = joined(source, await readSaved(out))
    // On a copy, so that what could not be saved is never shown as saved.
    const copies = new Map(labels.manifest.images.map((image) => [image, {...image}]))
    const changed = {
      manifest: {...labels.manifest, images: [...copies.values()]},
      photos: new Map([...labels.photos].map(([path, image]) => [path, copies.get(image) as ImageEntry])),
    }
    change(changed)
    await writeDocument(manifestDocument, changed.manifest, out)
    labels = changed
    stamp = await stampOf(out)
  }

  return {
    labels: () => labels,
    update(change) {
      const done = last.then(() => update(change))
      last = done.catch(() => {})
      return done
    },
  }
}
