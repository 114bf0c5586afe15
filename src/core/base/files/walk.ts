// Listing the files that a person put in a folder.
import {existsSync} from 'node:fs'
import {readdir, realpath, stat} from 'node:fs/promises'
import {join} from 'node:path'

/** Hidden files, and what macOS, Windows, network drives and npm leave behind. */
const LITTER =
  /^(\..*|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information|lost\+found|node_modules|Thumbs\.db|desktop\.ini)$/i

/** Marks a folder of photos that we made, which are no part of the folder around it. */
export const DERIVED_MARK = '.strawberry-derived'

/** Sorted paths relative to the folder, with `/`. Links are followed, unless they lead back up. */
export async function listFiles(folder: string, depth = Number.POSITIVE_INFINITY): Promise<string[]> {
  const files: string[] = []
  async function visit(prefix: string, ancestors: string[]): Promise<void> {
    const real = await realpath(join(folder, prefix))
    if (ancestors.length >= depth || ancestors.includes(real)) return
    if (prefix && existsSync(join(real, DERIVED_MARK))) return
    for (const entry of await readdir(join(folder, prefix), {withFileTypes: true})) {
      if (LITTER.test(entry.name)) continue
      // A broken link is listed, so that whoever opens it reports it.
      const target = entry.isSymbolicLink() ? await stat(join(real, entry.name)).catch(() => undefined) : entry
      if (target?.isDirectory()) await visit(`${prefix}${entry.name}/`, [...ancestors, real])
      else if (!target || target.isFile()) files.push(prefix + entry.name)
    }
  }
  await visit('', [])
  return files.sort()
}
