// What makes labels doubtful as the truth, so that every step that takes labels warns of it.
import {allBoxes, type ImageEntry, type Manifest} from '../../base/documents/manifest.js'
import {counted, someOf} from '../../base/wording.js'

/** A set of backgrounds may be meant, but so many among labelled photos usually mean an export that lost its shapes. */
function mostlyBlank(images: ImageEntry[]): string | false {
  const labelled = images.filter(({boxes, labelled, original}) => boxes && labelled?.length !== 0 && !original)
  const blank = labelled.filter(({boxes}) => boxes?.length === 0).map(({path}) => path)
  return (
    blank.length > Math.max(2, labelled.length / 2) &&
    `${blank.length} of ${counted(labelled.length, 'photo')} have no boxes, and count as background: ${someOf(blank)}. If they show fruit, their labels were lost or never made.`
  )
}

function mostlyIgnored(images: ImageEntry[]): string | false {
  const boxes = allBoxes(images)
  const ignored = boxes.filter(({ignore}) => ignore).length
  return (
    ignored > boxes.length / 2 &&
    `${ignored} of ${counted(boxes.length, 'box', 'boxes')} are marked as crowds, as difficult or to be ignored, so they are neither learnt nor scored.`
  )
}

function uncorrected(images: ImageEntry[]): string | false {
  const boxed = images.filter(({boxes, original}) => boxes?.length && !original)
  const unchanged = boxed.filter(({prelabelled}) => prelabelled).length
  return (
    unchanged > boxed.length / 2 &&
    `${unchanged} of ${counted(boxed.length, 'photo')} with boxes hold uncorrected pre-labels: a model's own boxes, unchanged. Scores against them flatter that model, and training on them repeats its mistakes.`
  )
}

/** `hasBackgrounds` says that the user asked for photos without labels to count as background. */
export function doubtsAbout({images}: Manifest, hasBackgrounds = false): string[] {
  const doubts = [uncorrected(images), mostlyIgnored(images), !hasBackgrounds && mostlyBlank(images)]
  return doubts.filter((doubt) => doubt !== false)
}
