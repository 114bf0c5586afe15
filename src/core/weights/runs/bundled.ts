// The model that comes with the package.
import {fileURLToPath} from 'node:url'

const inPackage = (name: string) => fileURLToPath(new URL(`../../../../models/${name}`, import.meta.url))

export const BUNDLED_NAME = 'berry'

export const BUNDLED = {checkpoint: inPackage('berry.safetensors'), int8: inPackage('berry.int8.onnx')}
