import {sppfCsp} from '../blocks/pyramid-pooling.js'
import type {ArchName} from '../spec.js'
import type {Architecture} from './architecture.js'
import {berry} from './berry.js'
import {yolov3Tiny} from './yolov3-tiny.js'
import {yolov5} from './yolov5.js'
import {yolov8} from './yolov8.js'

const reparameterised = {backboneBlock: 'qarepnext', neckBlock: 'qarepnext'} as const
const withAttention = yolov5({...reparameterised, attention: 'triplet'})

export const ARCHITECTURES: Record<ArchName, Architecture> = {
  berry,
  yolov5n: yolov5({width: 0.25}),
  yolov5s: yolov5(),
  'r-yolo': yolov5(reparameterised),
  'rt-yolo': withAttention,
  // The F is the focal loss, which is part of the recipe.
  'rtf-yolo': withAttention,
  'yolov5s-c2f': yolov5({backboneBlock: 'c2f'}),
  'yolov5s-straw': yolov5({backboneBlock: 'c2f', pooling: sppfCsp}),
  'yolov3-tiny': yolov3Tiny,
  yolov8s: yolov8,
}
