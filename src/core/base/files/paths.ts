import {dirname, isAbsolute, relative, sep} from 'node:path'

/** The way from a folder to a file, with `/` on every platform, as documents store it. */
export function portableRelative(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/') || '.'
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** The deepest folder that is or holds each of these absolute ones. */
export function commonFolder(folders: Iterable<string>): string {
  return [...new Set(folders)].reduce((common, folder) => {
    while (!isWithin(common, folder) && dirname(common) !== common) common = dirname(common)
    return common
  })
}
