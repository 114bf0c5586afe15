// The models that come with the package, by the names that --model and --from take.
import {fileURLToPath} from 'node:url'

const inPackage = (name: string) => fileURLToPath(new URL(`../../../../models/${name}`, import.meta.url))

export interface BundledModel {
  checkpoint: string
  int8: string
}

export const BUNDLED_MODELS: Record<string, BundledModel> = {
  berry: {checkpoint: inPackage('berry.safetensors'), int8: inPackage('berry.int8.onnx')},
}

/** The default. */
export const BUNDLED_NAME = 'berry'
export const BUNDLED = BUNDLED_MODELS[BUNDLED_NAME]

export function isBundled(path: string): boolean {
  return Object.values(BUNDLED_MODELS).some(({checkpoint, int8}) => path === checkpoint || path === int8)
}
