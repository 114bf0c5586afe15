// A training's result in plain words, from the errors that the old and the new guesses make on val.
import {type Manifest, onlySplit, photoPath} from '../../base/documents/manifest.js'
import {counted, someOf} from '../../base/wording.js'
import {type Outcome, outcomesOf, tallyOf} from '../../vision/metrics/outcomes.js'
import {scoredPhoto} from '../../vision/metrics/photo.js'
import {type Guesser, guessesOf} from './guesses.js'
import type {Errors, Verdict} from './protocol.js'

/** With fewer fruit, a rate of 10% has a 95% interval wider than ±8 points. */
const ENOUGH_FRUIT = 50
/** The guide's bar for counting: at most one fruit in ten missed, and as few false alarms. */
const GOOD_ENOUGH = 0.1

/** What became of each box on val, with the guesses that the page would show. */
export async function outcomesOnVal(manifest: Manifest, guesser: Guesser): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (const image of onlySplit(manifest, 'val').images) {
    const guesses = guessesOf(await guesser.predict(photoPath(manifest, image)), manifest.classes)
    const boxes = guesses.flatMap(({box, margin}) => (margin < 0 ? [] : {...box, score: 1 / (1 + Math.exp(-margin))}))
    outcomes.push(...outcomesOf(scoredPhoto(image, boxes, manifest.classes), 0))
  }
  return outcomes
}

function errorsOf(outcomes: Outcome[], className?: string): Errors {
  const {found, predicted, targets} = tallyOf(outcomes, className)
  return {missed: targets - found, falseAlarms: predicted - found}
}

function headlineOf(...errors: Errors[]): string {
  const [was, is] = errors.map(({missed, falseAlarms}) => missed + falseAlarms)
  // The spread of a difference between two counts, by Poisson. A smaller change is likely to be chance.
  if (Math.abs(is - was) <= Math.sqrt(is + was)) return 'About as good as before'
  return is < was ? 'Better than before' : 'More mistakes than before'
}

/** `isKept`: training found nothing better than the weights that it started from. */
export function verdictOf(
  manifest: Manifest,
  [old, trained]: Outcome[][],
  isKept = false,
): Pick<Verdict, 'headline' | 'sentences' | 'rows'> {
  const rowOf = (name?: string) => ({
    targets: tallyOf(trained, name).targets,
    before: errorsOf(old, name),
    after: errorsOf(trained, name),
  })
  const {targets, before, after} = rowOf()
  const rows = manifest.classes.map((name) => ({name, ...rowOf(name)}))
  const photos = counted(onlySplit(manifest, 'val').images.length, 'photo')
  const weak = rows.filter((row) => row.after.missed > row.targets / 2).map(({name}) => name)
  const isGood = weak.length === 0 && Math.max(after.missed, after.falseAlarms) <= GOOD_ENOUGH * targets
  return {
    headline: isKept ? 'Training found nothing better' : headlineOf(before, after),
    sentences: [
      `On ${photos} that it did not learn from, the model finds ${targets - after.missed} of ${targets} fruit (${targets - before.missed} before) and gives ${counted(after.falseAlarms, 'false alarm')} (${before.falseAlarms} before). It counts ${tallyOf(trained).predicted}.`,
      ...(weak.length > 0 ? [`It still misses more than half of: ${someOf(weak)}.`] : []),
      targets < ENOUGH_FRUIT
        ? 'There are too few fruit in these photos to be sure. Check more photos, and train again.'
        : isGood
          ? 'That is good enough for counting fruit in photos like these.'
          : 'To do better, check more photos and train again, for longer.',
    ],
    rows,
  }
}
