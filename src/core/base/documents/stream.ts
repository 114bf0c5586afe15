// A manifest as JSON Lines: one image to a line, and nothing else, so that line n answers frame n.
import {InputError, messageOf} from '../errors.js'
import type {ImageEntry, Manifest} from './manifest.js'

export const STREAM_FORMAT = 'strawberry.stream'

export interface ManifestStream {
  /** Everything but the images. */
  head: Manifest
  images: AsyncIterable<ImageEntry>
  /** Whether nobody knows that an image is the last until later. */
  isLive?: boolean
}

/**
 * The first line also has the manifest's own fields. Each line but the last says `more`, which shows a reader that a
 * stream was cut short. A live source has no end to fall short of, and its lines wait for nothing.
 */
export async function* toLines({
  head: {images: _, ...head},
  images,
  isLive,
}: ManifestStream): AsyncGenerator<ImageEntry & {more?: true}> {
  let opening: object = {...head, format: STREAM_FORMAT}
  let held: ImageEntry | undefined
  for await (const image of images) {
    if (held) yield {...held, more: true}
    const line = {...opening, ...image}
    opening = {}
    if (isLive) yield line
    else held = line
  }
  if (held) yield held
}

/** By its first line, whatever the order of its keys. */
export function isStream(text: string): boolean {
  const first = /^\s*(\{.*)/.exec(text)?.[1] ?? ''
  return /"format"\s*:\s*"strawberry\.stream"/.test(first)
}

export function cutShort(name: string): string {
  return `${name} was cut short, so it lacks photos or frames\n  The step that wrote it failed or was stopped.`
}

/** Takes a stream's lines in turn. What it gives is not yet checked against the schemas. */
export function lineReader(name: string) {
  let [number, isComplete] = [0, false]
  let broken: string | undefined
  return {
    /** Undefined for a blank line, and for a broken one, which is forgiven only if it is the last. */
    read(line: string): {head?: object; image: object; where: string} | undefined {
      const where = `${name}:${++number}`
      if (line.trim() === '') return undefined
      if (broken) throw new InputError(broken)
      isComplete = false
      try {
        const {format, version, root, classes, predicted, more, ...image} = JSON.parse(line)
        isComplete = !more
        return {image, where, head: format && {format: 'strawberry.manifest', version, root, classes, predicted}}
      } catch (error) {
        broken = `${where} is not valid JSON: ${messageOf(error)}`
        return undefined
      }
    },
    isComplete: () => isComplete,
  }
}

/** The manifest that a whole stream stands for. */
export function fromLines(text: string, name: string): unknown {
  const reader = lineReader(name)
  const lines = text.split('\n').flatMap((line) => reader.read(line) ?? [])
  if (!reader.isComplete()) throw new InputError(cutShort(name))
  const second = lines.slice(1).find(({head}) => head)
  if (second) throw new InputError(`${second.where} starts a second stream\n  Keep each in a file of its own.`)
  return {...lines[0].head, images: lines.map(({image}) => image)}
}
