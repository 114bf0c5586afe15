// Runs a model over the photos of one split.
import {stat} from 'node:fs/promises'
import type {PathOrJson} from '../../base/documents/document.js'
import type {Split} from '../../base/documents/manifest.js'
import {createDetector} from '../../vision/detector/detector.js'
import {networkFrom} from '../../vision/detector/open-network.js'
import {detectManifest} from '../../vision/detector/stream.js'
import {LOWEST_SCORE} from '../../vision/metrics/photo.js'
import {openModel} from '../../weights/export/open-model.js'
import {chooseSplit, openLabels} from './labels.js'
import {type Scoring, type ScoringOptions, sharedClasses} from './scoring.js'
import {needsFitting} from './threshold.js'

export async function scoringOfModel(input: PathOrJson, options: ScoringOptions): Promise<Scoring> {
  const {path, model, facts} = await openModel(input)
  const {labels, labelsPath} = await openLabels(facts, options)
  const split = chooseSplit(labels.images, options.split, 'the labels')
  const photosOf = (wanted?: Split) => labels.images.filter((image) => image.split === wanted)
  const classes = sharedClasses(labels, photosOf(split), facts.classes, 'the model')
  const isLabelled = (field: 'outline' | 'points') =>
    photosOf(split).some(({boxes}) => boxes?.some((box) => box[field]))
  const fields = (['outline', 'points'] as const).filter(isLabelled)

  const network = await networkFrom(model, facts, {...options, path, fields, photoCount: photosOf(split).length})
  try {
    const detector = createDetector(network, {...options, confidence: LOWEST_SCORE})
    const pairsOf = async (wanted?: Split) => {
      const images = photosOf(wanted)
      const predictions = await detectManifest(detector, {...labels, images}, options)
      return images.map((label, index) => ({label, predicted: predictions.images[index]}))
    }
    const described = {model: {...facts, path, bytes: (await stat(path)).size}, predicted: detector.settings}
    const pairs = await pairsOf(split)
    const valPairs = split === 'val' ? pairs : needsFitting(described, options) ? await pairsOf('val') : []
    return {...described, labels, labelsPath, split, classes, pairs, valPairs}
  } finally {
    await network.release()
  }
}
