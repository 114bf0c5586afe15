import {move, transferableSymbol, valueSymbol} from 'piscina'

// libheif logs its errors on standard output, where the document goes. They are thrown too.
console.log = () => {}
const {default: decode} = await import('heic-decode')

export default async function decodeInWorker(buffer: Uint8Array): Promise<unknown> {
  const {data, width, height} = await decode({buffer})
  const pixels = {data: new Uint8Array(data.buffer), width, height}
  return move({[transferableSymbol]: [data.buffer], [valueSymbol]: pixels})
}
