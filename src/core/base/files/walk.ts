// Listing the files that a person put in a folder.
import {readdir, realpath, stat} from 'node:fs/promises'
import {join} from 'node:path'
import {type Derived, derivedIn} from './derived.js'

/** Hidden files, and what macOS, Windows, network drives and npm leave behind. */
const LITTER =
  /^(\..*|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information|lost\+found|node_modules|Thumbs\.db|desktop\.ini)$/i

/**
 * Sorted paths relative to the folder, with `/`. Links are followed, unless they lead back up.
 * What we made in a marked folder below it is left out. `onDerived` hears of each folder that is left out whole.
 */
export async function listFiles(
  folder: string,
  depth = Number.POSITIVE_INFINITY,
  onDerived?: (folder: string) => void,
): Promise<string[]> {
  const files: string[] = []
  async function visit(prefix: string, ancestors: string[], around?: Derived): Promise<void> {
    const real = await realpath(join(folder, prefix))
    if (ancestors.length >= depth || ancestors.includes(real)) return
    const derived = prefix ? (derivedIn(real) ?? around) : undefined
    if (derived === 'all') return onDerived?.(join(folder, prefix))
    for (const entry of await readdir(join(folder, prefix), {withFileTypes: true})) {
      if (LITTER.test(entry.name)) continue
      // A broken link is listed, so that whoever opens it reports it.
      const target = entry.isSymbolicLink() ? await stat(join(real, entry.name)).catch(() => undefined) : entry
      if (target?.isDirectory()) await visit(`${prefix}${entry.name}/`, [...ancestors, real], derived)
      else if ((!target || target.isFile()) && !derived?.(join(real, entry.name))) files.push(prefix + entry.name)
    }
  }
  await visit('', [])
  return files.sort()
}
