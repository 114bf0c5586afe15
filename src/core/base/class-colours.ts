/** Okabe and Ito's colour-blind-safe palette, all light enough for black text. Those least like fruit and leaves come first. */
const COLOURS = ['#56b4e9', '#f0e442', '#ffffff', '#cc79a7', '#e69f00', '#009e73', '#d55e00', '#999999']

/** The same in pictures and on the labelling page. */
export function classColour(name: string, classes: string[]): string {
  return COLOURS[Math.max(0, classes.indexOf(name)) % COLOURS.length]
}
