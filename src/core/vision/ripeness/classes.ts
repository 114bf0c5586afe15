// Which classes are fruit, and what the class lists become once the fruit is graded.

export const STAGES = ['immature', 'nearly-mature', 'mature'] as const
export type Stage = (typeof STAGES)[number]

/** Other parts of the plant, and faults, whose labels a stage would wipe out. */
const NOT_GRADED =
  /\b(peduncle|pedicel|stalk|stem|runner|stolon|calyx|sepal|leaf|leave|flower|blossom|bloom|bud|plant|weed|background|rot|rotten|mou?ldy?|mildew|diseased?|damaged?)s?\b/
const FRUIT_WORDS =
  /berr(y|ies)|fruit|ripe|matur|\b(red|pink|white|green|raw|turning|half|semi|partial(ly)?|nearly|early|mid|late)\b/
/** Crops whose red share says nothing of their maturity, in most or in many of their varieties. */
const NOT_RED =
  /\b((blue|black|bil|goose|elder|mul) ?berr(y|ies)|(black ?currant|apple|apricot|avocado|banana|citrus|cucumber|fig|grape|grapefruit|kiwi|kiwifruit|lemon|lime|mandarin|mangoe?|melon|olive|peache?|pear|pineapple|plum)s?)\b/
/** More names than this, with no fruit among them, are a general list such as COCO's. */
const MOST_UNNAMED = 8

const NOT_YET = /\b(un|im|not|non|half|semi|partial(ly)?|nearly|almost|under|early|mid|over)\b/

const wordsOf = (name: string) => name.replace(/(?<=[a-z])(?=[A-Z])|[_\d]/g, ' ').toLowerCase()

/** The classes that name a crop which does not ripen to red. Beside `red`, `orange` is a stage and not a crop. */
export function otherCrops(classes: readonly string[]): string[] {
  const isOrangeACrop = !classes.some((name) => /\bred\b|strawberr/.test(wordsOf(name)))
  return classes.filter((name) => NOT_RED.test(wordsOf(name)) || (isOrangeACrop && /\boranges?\b/.test(wordsOf(name))))
}

/** A box has only its class name to say whether it is fruit. Where no name says so, the few that remain are. */
export function fruitClasses(classes: readonly string[]): string[] {
  const others = otherCrops(classes)
  const candidates = classes.filter((name) => !NOT_GRADED.test(wordsOf(name)) && !others.includes(name))
  const named = candidates.filter((name) => FRUIT_WORDS.test(wordsOf(name)))
  return named.length > 0 || others.length > 0 || candidates.length > MOST_UNNAMED ? named : candidates
}

/** The classes of fruit that is ready to pick, by their names. */
export function ripeClasses(classes: readonly string[]): string[] {
  const isReady = (words: string) => /\b(ripe|mature|red)\b/.test(words) && !NOT_YET.test(words)
  return classes.filter((name) => !NOT_GRADED.test(wordsOf(name)) && isReady(wordsOf(name)))
}

/** The three stages, then the classes that are not fruit. */
export function gradedClasses(classes: readonly string[]): string[] {
  const fruit = fruitClasses(classes)
  return [...STAGES, ...classes.filter((name) => !fruit.includes(name))]
}

/** The paper has no red, 1/3 to 3/4, and over 3/4. The first limit is halfway across its gap. */
export function stageOf(ripeness: number): Stage {
  if (ripeness > 3 / 4) return 'mature'
  return ripeness >= 1 / 6 ? 'nearly-mature' : 'immature'
}

/** How many boxes of each class went to each stage. */
export type Tally = Record<Stage, Map<string, number>>

/**
 * A photo that was labelled for some of the fruit classes is labelled for the stages that those supply, nine boxes in
 * ten or more. In any other stage, a missing box does not mean that there is no fruit.
 */
export function gradedLabelled(labelled: string[], fruit: string[], tally: Tally): string[] {
  const isComplete = (stage: Stage) => {
    const boxesOf = (names: string[]) => names.reduce((sum, name) => sum + (tally[stage].get(name) ?? 0), 0)
    return fruit.every((name) => labelled.includes(name)) || boxesOf(labelled) >= Math.max(1, 0.9 * boxesOf(fruit))
  }
  return [...STAGES.filter(isComplete), ...labelled.filter((name) => !fruit.includes(name))]
}
