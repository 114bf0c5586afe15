import {createRequire} from 'node:module'

const require = createRequire(import.meta.url)

/** A package that is loaded at its first use. Each costs some 10 ms, which most runs of a command need not pay. */
export function lazyPackage<Exports>(name: string): () => Exports {
  return () => require(name)
}
