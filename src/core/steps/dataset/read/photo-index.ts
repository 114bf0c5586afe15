// Finding the photo that a label file means, though its path is another computer's or its name is spelt another way.
import {existsSync} from 'node:fs'
import {basename, dirname, resolve} from 'node:path'
import {unescape as percentDecoded} from 'node:querystring'
import type {Split} from '../../../base/documents/manifest.js'
import {grouped} from '../../../base/grouped.js'
import {isPhotoName} from '../../../media/image/find.js'
import {folded, isKindFolder, segmentsOf, splitNamed, stemOf} from '../naming.js'

export interface Match {
  /** More than one if nothing tells them apart. */
  photos: string[]
  /** Found where the label file says, and not by its name alone. */
  certain: boolean
}

const UPLOAD_PREFIX = /^[0-9a-f]{8}(-|__)/

const stemKey = (name: string) => folded(isPhotoName(name) ? stemOf(name) : name)
/** What is left of a name once Label Studio has put a prefix before it and replaced its spaces and brackets. */
const uploadKey = (name: string) => stemKey(name.replace(UPLOAD_PREFIX, '')).replace(/[^\p{L}\p{N}]/gu, '')
const folderKeys = (names: string[]) =>
  names.flatMap((name) => (isKindFolder(name) ? [] : (splitNamed(name) ?? folded(name))))

/** The path in a reference, which may be a server's address. */
function pathIn(reference: string): string {
  const address = /^(?:[a-z][a-z0-9+]+:\/\/|\/data\/(?:upload|local-files)\/)(?:.*?[?&]d=([^&]*)|([^?]*))/i.exec(
    reference,
  )
  return (address ? percentDecoded(address[1] ?? address[2]) : reference).replaceAll('\\', '/')
}

/** The file that a reference leads to as it stands. */
export function literalPath(reference: string, labelFile: string): string {
  return resolve(dirname(labelFile), pathIn(reference))
}

/** Narrows the photos by each score in turn. */
function best(photos: string[], ...scores: ((photo: string) => number | boolean)[]): string[] {
  return scores.reduce((left, score) => {
    if (left.length < 2) return left
    const values = left.map((photo) => Number(score(photo)))
    const top = values.reduce((a, b) => Math.max(a, b))
    return left.filter((_, index) => values[index] === top)
  }, photos)
}

function sharedLength(a: string[], b: string[]): number {
  const differs = a.findIndex((name, index) => folded(name) !== folded(b[index] ?? ''))
  return differs < 0 ? a.length : differs
}

export class PhotoIndex {
  private readonly places = new Map<string, string[]>()
  private readonly paths: Set<string>
  private readonly byPlace: Map<string, string[]>
  private names?: {folders: Set<string>; byParent: Map<string, string[]>; byName: Map<string, string[]>}

  constructor(photos: string[]) {
    this.paths = new Set(photos)
    this.byPlace = grouped(this.paths, (photo) => this.placeKey(dirname(photo), stemKey(basename(photo))))
  }

  /** The photos with a label file's own name, beside it or in the matching folder: `labels/val` for `images/val`. */
  twinsOf(labelFile: string, reference = ''): string[] {
    const [folder, stem] = [dirname(labelFile), stemOf(labelFile)]
    const [plain, named] = [folded(stem), stemKey(stem)].map((key) => this.byPlace.get(this.placeKey(folder, key)))
    // `a.jpg.json` is for `a.jpg`, unless there is an `a.jpg.png`.
    const twins = plain ?? named?.filter((photo) => folded(basename(photo)) === folded(stem)) ?? []
    return best(
      twins,
      (photo) => stemOf(photo) === stem,
      (photo) => folded(basename(photo)) === folded(basename(pathIn(reference))),
      (photo) => dirname(photo) === folder,
    )
  }

  find(reference: string, labelFile: string, split?: Split): Match {
    const literal = literalPath(reference, labelFile)
    if (this.paths.has(literal) || (isPhotoName(literal) && existsSync(literal)))
      return {photos: [literal], certain: true}
    const parts = segmentsOf(pathIn(reference))
    const name = parts.at(-1) ?? ''
    const placed = this.byPlace.get(this.placeKey(dirname(literal), stemKey(name)))
    const beside = () => this.byPlace.get(this.placeKey(dirname(labelFile), stemKey(name)))
    const photos = best(
      placed ?? this.named(parts, labelFile, split) ?? beside() ?? [],
      (photo) => sharedLength(parts.slice(0, -1).reverse(), segmentsOf(dirname(photo)).reverse()),
      (photo) => folded(basename(photo)) === folded(name),
      (photo) => basename(photo) === name,
      (photo) => stemOf(photo) === name,
      (photo) => sharedLength(segmentsOf(labelFile), segmentsOf(photo)),
      (photo) => this.placeOf(dirname(photo)).includes(folded(stemOf(labelFile))),
    )
    const [parent] = folderKeys(parts.slice(-2, -1))
    const isInParent = (photo: string) => parent !== undefined && this.placeOf(dirname(photo)).at(-1) === parent
    return {photos, certain: placed !== undefined || photos.some(isInParent)}
  }

  /** By name alone. A photo in `row2` or `val` is never taken for one that belongs in `row1` or `train`. */
  private named(parts: string[], labelFile: string, split?: Split): string[] | undefined {
    this.names ??= {
      folders: new Set([...this.paths].flatMap((photo) => this.placeOf(dirname(photo)))),
      byParent: grouped(this.paths, (photo) => `${this.placeOf(dirname(photo)).at(-1)}/${uploadKey(basename(photo))}`),
      byName: grouped(this.paths, (photo) => uploadKey(basename(photo))),
    }
    const {folders, byParent, byName} = this.names
    const name = parts.at(-1) ?? ''
    const stated = folderKeys(parts.slice(-2, -1)).filter((folder) => folders.has(folder))
    const own = [...this.placeOf(dirname(labelFile)), ...(split && stated.length === 0 ? [split] : [])]
    const needed = [...own.filter((folder) => folders.has(folder)), ...stated]
    const candidates = byParent.get(`${needed.at(-1)}/${uploadKey(name)}`) ?? byName.get(uploadKey(name)) ?? []
    const isSame = (photo: string, wanted: string) => stemKey(basename(photo)) === stemKey(wanted)
    const found = best(
      candidates
        .filter((photo) => UPLOAD_PREFIX.test(name) || isSame(photo, name))
        .filter((photo) => needed.every((folder) => this.placeOf(dirname(photo)).includes(folder))),
      (photo) => isSame(photo, name),
      (photo) => isSame(photo, name.replace(UPLOAD_PREFIX, '')),
    )
    return found.length > 0 ? found : undefined
  }

  private placeOf(folder: string): string[] {
    const place = this.places.get(folder) ?? folderKeys(segmentsOf(folder))
    this.places.set(folder, place)
    return place
  }

  private placeKey(folder: string, stem: string): string {
    return `${this.placeOf(folder).join('/')}/${stem}`
  }
}
