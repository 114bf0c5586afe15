import {readFile} from 'node:fs/promises'

/** A script or a style sheet of `src/browser`, as the build bundled it. */
export function readBrowserFile(name: string): Promise<string> {
  return readFile(new URL(`../../../browser/${name}`, import.meta.url), 'utf8')
}
