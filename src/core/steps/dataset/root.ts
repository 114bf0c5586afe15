import {dirname} from 'node:path'
import {createManifest, type ImageEntry, type Manifest} from '../../base/documents/manifest.js'
import {commonFolder, portableRelative} from '../../base/files/paths.js'

export function mapImagePaths(image: ImageEntry, map: (path: string) => string): ImageEntry {
  return {...image, path: map(image.path), ...(image.original && {original: map(image.original)})}
}

/** A manifest of photos whose paths are absolute. Its root is `folder`, or the nearest above it that holds them all. */
export function rootedManifest(folder: string, classes: string[], images: ImageEntry[]): Manifest {
  const root = commonFolder([folder, ...images.map(({path}) => dirname(path))])
  const relativeImages = images.map((image) => mapImagePaths(image, (path) => portableRelative(root, path)))
  return createManifest({root, classes, images: relativeImages})
}
