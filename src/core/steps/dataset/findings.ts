// What is doubtful in a whole dataset, though each file is right.
import {type ImageEntry, type Manifest, photoPath} from '../../base/documents/manifest.js'
import {grouped} from '../../base/grouped.js'
import {counted, someOf} from '../../base/wording.js'
import {type DuplicateOptions, findNearDuplicates, isQuickToCompare} from '../../media/duplicates/find.js'
import {identicalFiles} from './identical.js'

export interface FindingOptions extends DuplicateOptions {
  /** Compare the photos by their looks, however many there are. */
  compareAll?: boolean
}

const crossesSplits = (set: {split?: string}[]) => set.some(({split}) => split !== set[0].split)

async function duplicatesAcrossSplits(manifest: Manifest, options: FindingOptions): Promise<string[]> {
  const images = manifest.images.filter(
    ({split, original, error, frame}) => split && !original && !error && frame === undefined,
  )
  if (!crossesSplits(images)) return []
  const byLooks = options.compareAll || isQuickToCompare(images)
  let sets: ImageEntry[][]
  if (byLooks) {
    const indices = await findNearDuplicates({root: manifest.root, images}, options)
    sets = indices.map((set) => set.map((index) => images[index])).filter(crossesSplits)
  } else {
    options.reporter?.note(
      'This many photos are checked for exact copies only. Pass --compare-all to find near-identical ones.',
    )
    const files = images.map((image) => ({path: photoPath(manifest, image), split: image.split, image}))
    sets = identicalFiles(files, crossesSplits, true).map((set) => set.map(({image}) => image))
  }
  if (sets.length === 0) return []
  const examples = sets.map(
    ([first, ...rest]) => `${first.path} = ${rest.find(({split}) => split !== first.split)?.path}`,
  )
  const found = `${counted(sets.length, 'set')} of ${byLooks ? 'near-identical' : 'identical'} photos`
  const advice = 'They flatter every score. `strawberry split --ratios 70,20,10` splits anew, and keeps them together.'
  return [[`Duplicates across splits: ${found}, such as`, ...examples.slice(0, 5), advice].join('\n  ')]
}

function missingClasses({classes, images}: Manifest): string[] {
  const namesIn = (own: ImageEntry[]) => {
    const names = new Set<string>()
    for (const {boxes = []} of own) for (const box of boxes) if (!box.ignore) names.add(box.class)
    return names
  }
  const used = namesIn(images)
  const unused = classes.filter((name) => !used.has(name))
  const findings = unused.length > 0 ? [`No boxes of ${someOf(unused, 10)}: --classes leaves a class out.`] : []
  for (const [split, own] of grouped(images, (image) => image.split)) {
    const present = namesIn(own)
    const missing = classes.filter((name) => used.has(name) && !present.has(name))
    if (split && missing.length > 0) findings.push(`Missing from ${split}: ${someOf(missing, 10)}.`)
  }
  return findings
}

function boxesOfTwoClasses({images}: Manifest): string[] {
  const hasTwo = ({boxes = []}: ImageEntry) =>
    [
      ...grouped(
        boxes.filter(({ignore}) => !ignore),
        ({xyxy}) => xyxy[0],
      ).values(),
    ].some((near) => near.length > 1 && new Set(near.map(({xyxy}) => xyxy.join())).size < near.length)
  const paths = images.filter(hasTwo).map(({path}) => path)
  return paths.length > 0 ? [`One box has two labels in ${counted(paths.length, 'photo')}: ${someOf(paths)}.`] : []
}

function partlyLabelled({classes, images}: Manifest): string[] {
  return [...grouped(images, ({labelled}) => labelled?.join(', '))].flatMap(([names, own]) => {
    const others = classes.filter((name) => !own[0].labelled?.includes(name))
    return names
      ? `Labelled for ${names} only, and silent on ${others.join(', ')}: ${counted(own.length, 'photo')}.`
      : []
  })
}

export async function findingsOf(manifest: Manifest, options: FindingOptions = {}): Promise<string[]> {
  return [
    ...partlyLabelled(manifest),
    ...boxesOfTwoClasses(manifest),
    ...missingClasses(manifest),
    ...(await duplicatesAcrossSplits(manifest, options)),
  ]
}
