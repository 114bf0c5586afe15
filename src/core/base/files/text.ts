import {lazyPackage} from '../system/lazy.js'
import {MAX_TEXT_BYTES, readWithin} from './limit.js'

const encoding = lazyPackage<typeof import('@exodus/bytes/encoding-lite.js')>('@exodus/bytes/encoding-lite.js')

/** The web's standard decoding: UTF-8, unless a byte order mark says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return encoding().legacyHookDecode(bytes)
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readWithin(MAX_TEXT_BYTES, path))
}

/** The same, line by line as the bytes come. */
export async function* decodeLines(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let unfinished = ''
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(encoding().getBOMEncoding(chunk) ?? 'utf-8')
    const lines = decoder.decode(chunk, {stream: true}).split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop() ?? ''
    yield* lines
  }
  yield unfinished
}
