// Rendered scenes among the user's photos, so that a model that learns one farm does not forget all others.
import {mkdtemp, rm} from 'node:fs/promises'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import type {Box} from '../../../base/documents/manifest.js'
import {clamp} from '../../../base/geometry/box.js'
import {type Reporter, silent} from '../../../base/reporter.js'
import {DEFAULT_SIZE} from '../../../nn/model/spec.js'
import {synthesise} from '../../synth/synth.js'
import {type TrainingPhoto, trainingPhotos} from '../loader/photos.js'
import type {Settings} from '../settings.js'

/** Roughly, on two cores. */
const IMAGES_A_MINUTE = 4000
/** Rendering a scene costs as much as training on three images, so this spends a tenth of the time on it. */
const IMAGES_A_SCENE = 30

export function sceneCount(
  {epochs = Infinity, minutes = Infinity}: Pick<Settings, 'epochs' | 'minutes'>,
  photos: number,
) {
  return clamp(Math.round(Math.min(epochs * photos, minutes * IMAGES_A_MINUTE) / IMAGES_A_SCENE), 8, 600)
}

export interface Scenes {
  photos: TrainingPhoto[]
  release(): Promise<void>
}

/** They follow from the seed, so a run does not keep them, and renders them again when it is resumed. */
export async function renderScenes(settings: Settings, threads: number, reporter: Reporter): Promise<Scenes> {
  const {rendered, seed, network, size} = settings
  if (!rendered) return {photos: [], async release() {}}
  const out = await mkdtemp(join(tmpdir(), 'strawberry-scenes-'))
  const release = () => rm(out, {recursive: true, force: true})
  try {
    const options = {count: rendered.scenes, out, seed, size: Math.min(size, DEFAULT_SIZE), threads}
    const scenes = await synthesise({...options, reporter: {...silent, progress: reporter.progress.bind(reporter)}})
    const labelled = Object.values(rendered.classes)
    const renamed = (box: Box): Box =>
      box.class in rendered.classes ? {...box, class: rendered.classes[box.class]} : {...box, ignore: true}
    const images = scenes.images.map((image) => ({
      ...image,
      split: 'train' as const,
      labelled,
      boxes: image.boxes?.map(renamed),
    }))
    return {photos: trainingPhotos({...scenes, classes: network.classes, images}), release}
  } catch (error) {
    await release()
    throw error
  }
}
