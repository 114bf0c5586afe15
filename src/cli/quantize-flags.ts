// The flags of quantisation, for `quantize` and `reparam --int8`.
import {Flags} from '@oclif/core'
import {DEFAULT_MAX_DROP} from '../core/base/documents/model.js'
import {fractionFlag} from './flags.js'

export const quantizeFlags = {
  data: Flags.string({description: 'labelled photos: any source [default: those that the model was trained on]'}),
  'max-drop': fractionFlag({description: `the most mAP50 on val that may be lost [default: ${DEFAULT_MAX_DROP}]`}),
}
