// What the writer of a format is given, and what it returns.
import type {Box, ImageEntry, Manifest} from '../../../base/documents/manifest.js'

export interface Writer {
  /** What the format stores of these photos' boxes, besides their class and corners. */
  fields(images: ImageEntry[]): (keyof Box)[]
  /** The folder of a photo in the export. */
  folderFor(image: ImageEntry): string
  /** Whether a photo's own folders, such as `plot1`, are kept below that one. */
  keepsFolders?: boolean
  /** The label files, as paths and text. The manifest's paths are the export's, where a stem is unique in its folder. */
  files(manifest: Manifest): Iterable<[string, string]>
}

export function textLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('')
}

/** All but `occludedPoints`, which formats store with the points. */
export function attributesOf({attributes = {}}: Box): [string, unknown][] {
  return Object.entries(attributes).filter(([name]) => name !== 'occludedPoints')
}

/** For formats whose attributes are text. */
export function attributeText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
