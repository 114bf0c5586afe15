// A step replaces the manifest that it saved before, but only while nobody has changed it. A digest tells.
import {shortHash} from '../hash.js'
import type {Json} from './document.js'
import type {Manifest} from './manifest.js'

type Step = 'dataset' | 'split' | 'augment' | 'detect'

/** Stored manifests hold these. The step's name keeps one step from taking another's file for its own. */
function digestOf({classes, images}: Partial<Manifest>, step: Step): string {
  return shortHash(JSON.stringify(step === 'dataset' ? [classes, images] : [classes, images, step]))
}

export function withDigest(manifest: Manifest, step: Step): Manifest {
  return {...manifest, digest: digestOf(manifest, step)}
}

export function isUnchangedResult({value}: Json, step: Step): boolean {
  const manifest: Partial<Manifest> = Object(value)
  return manifest.digest === digestOf(manifest, step)
}
