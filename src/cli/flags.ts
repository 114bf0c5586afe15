// Flags and arguments that mean the same in every command.
import {Args, Errors, Flags} from '@oclif/core'
import {SPLITS} from '../core/base/documents/manifest.js'
import {splitNumbers} from '../core/base/lists.js'
import {DEVICES} from '../core/base/system/devices.js'

/** oclif would fill a missing argument from standard input, and give up after 10 ms. */
export const inputArgument = (description: string) => Args.string({description, ignoreStdin: true})

export const sourceArgument = inputArgument('a manifest, a dataset folder, a data.yaml or an annotation file')
export const modelArgument = inputArgument('a checkpoint, an ONNX file, a run folder or a model document')

export function numberWhere(isAllowed: (value: number) => boolean, expected: string) {
  return Flags.custom<number>({
    async parse(text) {
      const value = text.trim() === '' ? Number.NaN : Number(text)
      if (!Number.isFinite(value) || !isAllowed(value))
        throw new Errors.CLIError(`Expected ${expected} but received: ${text}`)
      return value
    },
  })
}

export const positiveFlag = numberWhere((value) => value > 0, 'a number above 0')
export const fractionFlag = numberWhere((value) => value >= 0 && value <= 1, 'a number from 0 to 1')
export const isInputSide = (pixels: number) => pixels >= 32 && pixels <= 4096 && pixels % 32 === 0
export const sizeFlag = numberWhere(isInputSide, 'a multiple of 32, up to 4096,')

export const listFlag = Flags.custom<string[]>({
  parse: async (text) => text.split(',').flatMap((item) => item.trim() || []),
})

export const numbersFlag = Flags.custom<number[]>({
  async parse(text) {
    const values = splitNumbers(text)
    if (!values.every(Number.isFinite))
      throw new Errors.CLIError(`Expected numbers with commas between but received: ${text}`)
    return values
  },
})

export const splitFlag = Flags.option({options: SPLITS})

export const json = Flags.boolean({description: 'print JSON at a terminal too'})
export const force = Flags.boolean({description: 'replace what is already at --out'})
export const seed = Flags.integer({description: 'seed of the random choices', default: 0})
export const threads = Flags.integer({description: 'cores to use [default: all]', min: 1, max: 1024})
export const device = Flags.option({options: ['auto', ...DEVICES] as const})({
  description: 'where networks run [default: auto, the fastest that works]',
})

/** For commands whose product is the document that they print. */
export const documentFlags = {out: Flags.string({description: 'also save the document to this file'}), force, json}
