// The files that `label` writes, where a photo's boxes are labels only once a person has confirmed them.
import type {ImageEntry, Manifest} from '../../base/documents/manifest.js'
import {InputError} from '../../base/errors.js'
import {counted} from '../../base/wording.js'

const asLabels = ({prelabelled: _, ...image}: ImageEntry): ImageEntry => ({
  ...image,
  boxes: (image.boxes ?? []).map(({score: _, ...box}) => box),
})

/** If any photo says whether it was reviewed, only those that were, as labels. Other manifests pass whole. */
export function onlyReviewed(manifest: Manifest, name: string): {manifest: Manifest; findings: string[]} {
  if (manifest.images.every(({reviewed}) => reviewed === undefined)) return {manifest, findings: []}
  const images = manifest.images.filter(({reviewed}) => reviewed).map(asLabels)
  if (images.length === 0)
    throw new InputError(`no photo of ${name} is reviewed\n  Confirm their boxes in \`strawberry label\` first.`)
  const {predicted: _, shard: __, ...rest} = manifest
  const others = manifest.images.length - images.length
  return {
    manifest: {...rest, images},
    findings: others > 0 ? [`Left out, as not reviewed yet, ${counted(others, 'photo')} of ${name}.`] : [],
  }
}
