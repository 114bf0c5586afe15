/** Whole kinds of shop photo that the bundled model never learns from, so that its false alarms can be measured on them. */
const KINDS = ['Nectarine', 'Pomegranate', 'Red-Bell-Pepper', 'Red-Grapefruit', 'Lime']

export const isHeldOut = (name) => KINDS.some((kind) => name.includes(`_${kind}_`))
