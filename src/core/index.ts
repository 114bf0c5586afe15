// The package's API: the functions that the commands call.

export type {Benchmark} from './base/documents/benchmark.js'
export type {Comparison} from './base/documents/comparison.js'
export type {Counts} from './base/documents/counts.js'
export {asInput, type PathOrJson} from './base/documents/document.js'
export type {Evaluation} from './base/documents/evaluation.js'
export type {Box, ImageEntry, Manifest} from './base/documents/manifest.js'
export type {ModelDocument} from './base/documents/model.js'
export {InputError, UsageError} from './base/errors.js'
export type {Reporter} from './base/reporter.js'
export type {DepthFrame} from './media/image/depth.js'
export {drawManifest} from './media/image/draw.js'
export type {Pixels} from './media/image/photo.js'
export {type AugmentOptions, augmentManifest} from './steps/augment/augment.js'
export {type BenchmarkOptions, benchmarkModels} from './steps/benchmark/benchmark.js'
export {compare} from './steps/compare/compare.js'
export {type CountOptions, countFruit} from './steps/count/count.js'
export {buildDataset, type DatasetOptions} from './steps/dataset/build.js'
export {loadLabels, loadSource} from './steps/dataset/load.js'
export {type DetectPhotosOptions, detectPhotos} from './steps/detect/detect.js'
export {type EvaluateOptions, evaluate} from './steps/evaluate/evaluate.js'
export {type Labelling, type LabelOptions, startLabelling} from './steps/label/label.js'
export {type QuantizeOptions, quantizeModel} from './steps/quantize/quantize.js'
export type {ReparamOptions} from './steps/reparam.js'
export {type SplitOptions, splitManifest} from './steps/split/split.js'
export {type SynthOptions, synthesise} from './steps/synth/synth.js'
export type {TrainOptions} from './steps/train/train.js'
export type {Intrinsics} from './vision/depth/camera.js'
export {type Detection, type DetectOptions, type Detector, loadDetector} from './vision/detector/detector.js'
export {detectStream} from './vision/detector/stream.js'
export {gradeBoxes, gradeManifest} from './vision/ripeness/stages.js'
export {createTracker, type Tracker} from './vision/track/tracker.js'

// These need TensorFlow.js, which a program that only detects should not wait for.

export const train: typeof import('./steps/train/train.js').train = async (...parameters) =>
  (await import('./steps/train/train.js')).train(...parameters)

export const resumeTraining: typeof import('./steps/train/train.js').resumeTraining = async (...parameters) =>
  (await import('./steps/train/train.js')).resumeTraining(...parameters)

export const reparamModel: typeof import('./steps/reparam.js').reparamModel = async (...parameters) =>
  (await import('./steps/reparam.js')).reparamModel(...parameters)
