import {readFile} from 'node:fs/promises'
import {move, transferableSymbol, valueSymbol} from 'piscina'
import type {PhotoFile} from './photo.js'

// libheif logs its errors on standard output, where the document goes. They are thrown too.
console.log = () => {}
const {default: decode} = await import('heic-decode')

export default async function decodeInWorker(file: PhotoFile): Promise<unknown> {
  const {data, width, height} = await decode({buffer: typeof file === 'string' ? await readFile(file) : file})
  const pixels = {data: new Uint8Array(data.buffer), width, height}
  return move({[transferableSymbol]: [data.buffer], [valueSymbol]: pixels})
}
