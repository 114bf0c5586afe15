// The files that belong to a source.
import {readdir} from 'node:fs/promises'
import {basename, dirname, join} from 'node:path'
import {listFiles} from '../../../base/files/walk.js'
import {isKindFolder, splitNamed} from '../naming.js'

/** Pascal VOC's and Supervisely's masks have the names of their photos. */
const MASK_FOLDER = /(^|\/)(Segmentation(Class|Object)\w*|masks_(machine|human|instances))\//

/** As absolute paths. */
export async function filesIn(folder: string, depth?: number, onDerived?: (folder: string) => void): Promise<string[]> {
  return (await listFiles(folder, depth, onDerived))
    .filter((file) => !MASK_FOLDER.test(file))
    .map((file) => join(folder, file))
}

/** The dataset that a folder such as `annotations` or `images/val` is one part of. */
function datasetAround(folder: string): string | undefined {
  const part = [folder, dirname(folder)].find((path) => isKindFolder(basename(path)))
  return part && dirname(part)
}

/** The files in the other parts of that dataset. The rest of its folder may be a whole home folder. */
export async function filesAround(folder: string): Promise<string[]> {
  const dataset = datasetAround(folder)
  if (!dataset) return []
  const parts = (await readdir(dataset, {withFileTypes: true})).filter(
    (entry) => !entry.isFile() && (isKindFolder(entry.name) || splitNamed(entry.name)),
  )
  const lists = await Promise.all([filesIn(dataset, 1), ...parts.map(({name}) => filesIn(join(dataset, name)))])
  return lists.flat()
}
