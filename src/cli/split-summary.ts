import {type Manifest, onlySplit, SPLITS} from '../core/base/documents/manifest.js'
import {table} from './table.js'

/** Photos and boxes in each split. */
export function splitSummary(manifest: Manifest): string {
  const parts = SPLITS.map((split) => ({name: split as string, images: onlySplit(manifest, split).images}))
  parts.push({name: 'no split', images: manifest.images.filter(({split}) => !split)})
  const rows = parts
    .filter(({images}) => images.length > 0)
    .map(({name, images}) => {
      const boxes = images.flatMap((image) => image.boxes ?? []).filter((box) => !box.ignore)
      const share = `${Math.round((100 * images.length) / manifest.images.length)}%`
      const counts = manifest.classes.map((className) => boxes.filter((box) => box.class === className).length)
      return [name, images.length, share, ...counts]
    })
  return table([['', 'photos', 'share', ...manifest.classes], ...rows])
}
