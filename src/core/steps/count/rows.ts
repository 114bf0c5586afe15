import type {Counts} from '../../base/documents/counts.js'

/** A heading, then a row for each group, or else for each photo and video. A number that is not known is left out. */
export function countRows({classes, images, groups}: Counts): (string | number | undefined)[][] {
  const numbers = (byClass?: Record<string, number>) => classes.map((name) => byClass?.[name])
  if (!groups) {
    const rows = images.map(({path, total, error}) => [path, ...numbers(total), error?.split('\n')[0]])
    return [['file', ...classes, 'error'], ...rows]
  }
  return [
    [
      ...Object.keys(groups[0]?.key ?? {}),
      'photos',
      'missing',
      ...classes,
      ...classes.map((name) => `${name} per photo`),
    ],
    ...groups.map(({key, photos, missing, total, mean}) => [
      ...Object.values(key),
      photos,
      missing,
      ...numbers(total),
      ...numbers(mean),
    ]),
  ]
}
