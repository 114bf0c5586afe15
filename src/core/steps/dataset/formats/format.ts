// What the writer of a format is given, and what it returns.
import type {ImageEntry, Manifest} from '../../../base/documents/manifest.js'

export interface Writer {
  /** Whether the format can mark a box as neither a target nor a miss. */
  keepsIgnore: boolean
  /** The folder of a photo in the export. */
  folderFor(image: ImageEntry): string
  /** The label files, as paths and text. The manifest's paths are the export's, and no two photos share a stem. */
  files(manifest: Manifest): Iterable<[string, string]>
}

export function textLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('')
}
