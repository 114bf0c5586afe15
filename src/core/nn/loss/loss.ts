import type {Head, Maps} from '../model/heads/head.js'
import {anchorLoss} from './anchor-loss.js'
import {distanceLoss} from './distance-loss.js'
import type {LossOptions, LossTerms, Targets} from './loss-inputs.js'

export function lossTerms(head: Head, maps: Maps, targets: Targets, options: LossOptions): LossTerms {
  return head.kind === 'anchors'
    ? anchorLoss(head, maps.anchors, targets, options)
    : distanceLoss(head, maps, targets, options)
}
