// Counts as tables: a heading, then the rows. A number that is not known is left out.
import type {CountedFruit, Counts, Estimates} from '../../base/documents/counts.js'
import {centreOf} from '../../base/geometry/box.js'

type Cell = string | number | undefined

/** A row for each group, or else for each photo and video. */
export function countRows({classes, images, groups, calibration = []}: Counts): Cell[][] {
  const numbers = (byClass?: Record<string, number>) => classes.map((name) => byClass?.[name])
  const estimated = calibration.flatMap(({column}) => ['estimate', 'low', 'high'].map((part) => `${column} ${part}`))
  const estimates = (estimate?: Estimates) =>
    calibration.map(({column}) => estimate?.[column]).flatMap((each) => [each?.value, each?.low, each?.high])
  if (!groups) {
    return [
      ['file', ...classes, ...estimated, 'error'],
      ...images.map(({path, total, estimate, error}) => [
        path,
        ...numbers(total),
        ...estimates(estimate),
        error?.split('\n')[0],
      ]),
    ]
  }
  const means = classes.map((name) => `${name} per photo`)
  return [
    [...Object.keys(groups[0]?.key ?? {}), 'photos', 'missing', ...classes, ...means, ...estimated],
    ...groups.map(({key, photos, missing, total, mean, estimate}) => [
      ...Object.values(key),
      photos,
      missing,
      ...numbers(total),
      ...numbers(mean),
      ...estimates(estimate),
    ]),
  ]
}

const FRUIT_COLUMNS: Record<string, (fruit: CountedFruit) => Cell> = {
  taken: ({taken}) => taken,
  time: ({time}) => time,
  id: ({id}) => id,
  class: (fruit) => fruit.class,
  score: ({score}) => score,
  ripeness: ({ripeness}) => ripeness,
  'x px': ({xyxy}) => centreOf(xyxy)[0],
  'y px': ({xyxy}) => centreOf(xyxy)[1],
  'width px': ({xyxy}) => xyxy[2] - xyxy[0],
  'height px': ({xyxy}) => xyxy[3] - xyxy[1],
  'diameter mm': ({diameterMm}) => diameterMm,
  'x m': ({xyz}) => xyz?.[0],
  'y m': ({xyz}) => xyz?.[1],
  'z m': ({xyz}) => xyz?.[2],
  latitude: ({gps}) => gps?.[0],
  longitude: ({gps}) => gps?.[1],
}

/** A row for each fruit. */
export function fruitRows({fruit = [], groups}: Counts): Cell[][] {
  const cells = Object.values(FRUIT_COLUMNS)
  return [
    ['file', ...Object.keys(groups?.[0]?.key ?? {}), ...Object.keys(FRUIT_COLUMNS)],
    ...fruit.map((each) => [each.path, ...Object.values(each.key ?? {}), ...cells.map((cell) => cell(each))]),
  ]
}
