// The flags that choose a network and its loss, for `train` and `inspect`.
import {Flags} from '@oclif/core'
import {splitNumbers} from '../core/base/lists.js'
import type {Focal} from '../core/nn/loss/loss-inputs.js'
import {ATTENTION_NAMES, BLOCK_NAMES} from '../core/nn/model/blocks/registry.js'
import {ARCH_NAMES, MAX_WIDTH} from '../core/nn/model/spec.js'
import {BOX_LOSSES} from '../core/steps/train/recipe.js'
import {numberWhere} from './flags.js'

const widthFlag = numberWhere((value) => value > 0 && value <= MAX_WIDTH, `a number above 0, up to ${MAX_WIDTH},`)

const focalFlag = Flags.custom<Focal>({
  async parse(text) {
    const [alpha, gamma, ...rest] = splitNumbers(text)
    if (alpha > 0 && alpha < 1 && gamma >= 0 && gamma <= 10 && rest.length === 0) return {alpha, gamma}
    throw new Error(`Expected alpha (between 0 and 1) and gamma (0 to 10), such as 0.13,1.4, but received: ${text}`)
  },
})

const helpGroup = 'ABLATION'

export const networkFlags = {
  arch: Flags.option({options: ARCH_NAMES})({description: 'the network'}),
  width: widthFlag({description: "the width multiple [default: the network's own, which is 0.5 in the papers]"}),
  block: Flags.option({options: BLOCK_NAMES})({description: "in the YOLOv5 family, every stage's block", helpGroup}),
  attention: Flags.option({options: ATTENTION_NAMES})({
    description: "in the YOLOv5 family, on the neck's last two outputs",
    helpGroup,
  }),
  asff: Flags.boolean({description: 'in the YOLOv5 family, mix the levels before the head', allowNo: true, helpGroup}),
  'box-loss': Flags.option({options: BOX_LOSSES})({description: '[default: ciou]', helpGroup}),
  focal: focalFlag({
    description: "the focal loss's alpha,gamma [default: 0.13,1.4 for rtf-yolo, else none]",
    helpGroup,
  }),
}
