// Sharing a manifest's photos out among machines, and putting the shares together again.

import {InputError} from '../errors.js'
import {shortHash} from '../hash.js'
import type {Listing, Manifest} from './manifest.js'

/** Share `index` of `count`, from 1. */
export interface Shard {
  index: number
  count: number
}

/** Photos are dealt out in the order of their paths, so a share does not depend on how the input was ordered. */
export function takeShard<Whole extends Listing>(manifest: Whole, {index, count}: Shard): Whole {
  const paths = manifest.images.map(({path}) => path)
  const byPath = [...paths.keys()].sort((a, b) => Number(paths[a] > paths[b]) - Number(paths[a] < paths[b]))
  const positions = byPath.filter((_, rank) => rank % count === index - 1).sort((a, b) => a - b)
  const input = shortHash(paths.toSorted().join('\n'))
  return {...manifest, shard: {index, count, input, positions}, images: positions.map((at) => manifest.images[at])}
}

/** What must be the same in every share. The model's path and the root may differ between machines. */
function originOf({shard, classes, predicted}: Manifest): string {
  return JSON.stringify([shard?.count, shard?.input, shard?.model, classes, {...predicted, model: undefined}])
}

/** Refuses a share that is missing, repeated or of another run. */
export function assertWhole(shares: Manifest[]): void {
  const [{shard}] = shares
  if (!shard || shares.some((share) => originOf(share) !== originOf(shares[0]))) {
    throw new InputError('these are not shards of one run\n  Give every shard the same photos, model and flags.')
  }
  const indexes = shares.map((share) => share.shard?.index ?? 0).sort((a, b) => a - b)
  const repeated = indexes.find((index, at) => index === indexes[at - 1])
  if (repeated) throw new InputError(`shard ${repeated}/${shard.count} is repeated\n  Give each shard once.`)
  const missing = [...indexes, shard.count + 1].findIndex((index, at) => index !== at + 1) + 1
  if (missing) throw new InputError(`shard ${missing}/${shard.count} is missing\n  Give all ${shard.count} shards.`)
}

/** The manifest that one run over the whole input gives. */
export function mergeShards(shares: Manifest[]): Manifest {
  assertWhole(shares)
  const [{shard, digest, ...first}] = shares
  const placed = shares.flatMap(({images, shard}) =>
    images.map((image, at) => ({image, at: shard?.positions[at] ?? 0})),
  )
  return {...first, images: placed.sort((a, b) => a.at - b.at).map(({image}) => image)}
}
