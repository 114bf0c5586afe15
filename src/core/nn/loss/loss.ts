import type {Tensor4D} from '@tensorflow/tfjs'
import type {Head} from '../model/heads/head.js'
import {anchorLoss} from './anchor-loss.js'
import {distanceLoss} from './distance-loss.js'
import type {LossOptions, LossTerms, Targets} from './loss-inputs.js'

export function lossTerms(head: Head, maps: Tensor4D[], targets: Targets, options: LossOptions): LossTerms {
  return head.kind === 'anchors' ? anchorLoss(head, maps, targets, options) : distanceLoss(head, maps, targets, options)
}
