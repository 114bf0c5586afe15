// What a finished run warns of: a start that nothing beat, and classes that were not learnt or got worse.
import {counted, someOf} from '../../base/wording.js'
import {bestEpoch} from './history.js'
import type {Run} from './run.js'

const LEARNT_NOTHING = 0.05
const FEW_UPDATES = 300
/** With this AP50, most of a class is missed or most of its boxes are wrong. */
const NOT_LEARNT = 0.2
/** A loss of AP50 that is worth a warning, if it is also more than two boxes' worth. */
const WORSE = 0.05

function whyNothing({settings, position}: Run, medianBoxSide: number): string {
  if (position.updates < FEW_UPDATES)
    return `It made only ${counted(position.updates, 'update')}: give it more --epochs or --minutes, or a smaller --size.`
  if (medianBoxSide < 8) return `At --size ${settings.size} most boxes are under 8 px wide: choose a larger --size.`
  return 'The labels may not match the photos: look at them with `strawberry dataset --draw DIR`.'
}

export function warningsAbout(run: Run, medianBoxSide: number): string[] {
  const best = bestEpoch(run)
  const {map50 = 0, classes = {}} = best?.validation ?? {}
  if (map50 < LEARNT_NOTHING)
    return [`the model has learnt next to nothing (val mAP50 ${map50.toFixed(3)}). ${whyNothing(run, medianBoxSide)}`]

  const warnings: string[] = []
  if (best?.epoch === 0)
    warnings.push(
      'no epoch beat the starting model on val, so its weights are kept. More photos or more time may help.',
    )
  const scored = Object.entries(classes)
  const weak = scored.flatMap(([name, {ap50}]) => (ap50 < NOT_LEARNT ? `${name} (val AP50 ${ap50.toFixed(2)})` : []))
  if (weak.length > 0) warnings.push(`the model has not learnt ${someOf(weak)}. Label more of them, or train longer.`)
  const before = run.history.find(({epoch}) => epoch === 0)?.validation?.classes
  for (const [name, {ap50, boxes}] of scored) {
    const was = before?.[name]?.ap50 ?? 0
    if (was - ap50 > Math.max(WORSE, 2 / boxes))
      warnings.push(
        `${name} is found less well than before: val AP50 fell from ${was.toFixed(2)} to ${ap50.toFixed(2)}`,
      )
  }
  return warnings
}
