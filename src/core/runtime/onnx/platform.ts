// Where ONNX Runtime has no binary, it says only that it cannot find a module. This is imported first, to say more.
import {existsSync} from 'node:fs'
import {createRequire} from 'node:module'
import {dirname, join} from 'node:path'
import {InputError} from '../../base/errors.js'

const {platform, arch} = process
const scripts = dirname(createRequire(import.meta.url).resolve('onnxruntime-node'))

if (!existsSync(join(scripts, '../bin/napi-v6', platform, arch))) {
  throw new InputError(
    platform === 'darwin' && arch === 'x64'
      ? 'ONNX Runtime has no binary for Intel Macs, so no network can run here\n  Use a Linux container. On Apple silicon, install the arm64 build of Node.'
      : `ONNX Runtime has no binary for ${platform}-${arch} here, so no network can run\n  A full install has those for Linux and Windows on x64 and arm64, and for macOS on arm64.`,
  )
}
