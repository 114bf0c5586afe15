export const STYLE = `
:root { color-scheme: light; font: 16px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #f6f6f4 }
* { box-sizing: border-box }
body { max-width: 76rem; margin: 0 auto; padding: 1rem 0.75rem 3rem }
h1, h3, p, li, figcaption { overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin: 0.5rem 0 0.25rem }
h2 { font-size: 1.25rem; margin: 2rem 0 0.75rem }
h3 { font-size: 1rem; margin: 1.25rem 0 0 }
p { margin: 0.25rem 0 0.75rem }
figure { margin: 0 }
figcaption, .headline small, footer, .none { color: #555; font-size: 0.82rem }
footer { margin-top: 2rem }
.warning { padding: 0.6rem 0.9rem; margin: 0.75rem 0; background: #fdf0d5; border-left: 4px solid #e69f00 }
.headlines, .cards, .gallery { display: grid; gap: 0.75rem }
.headlines { grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)) }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(21rem, 100%), 1fr)) }
.headline, .card { padding: 0.75rem; background: #fff; border: 1px solid #ddd; border-radius: 6px; min-width: 0 }
.headline b { display: block; font-size: 1.7rem; line-height: 1.2 }
.card h3 { margin: 0 0 0.5rem }
.card figcaption { margin-top: 0.5rem }
svg.plot { width: 100%; font-size: 12px }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0.25rem 0; padding: 0; list-style: none; font-size: 0.88rem }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 0.82rem; font-variant-numeric: tabular-nums }
th, td { padding: 0.3rem 0.2rem; text-align: right; border-bottom: 1px solid #e6e6e6 }
th:first-child { text-align: left }
thead th { color: #555; font-weight: normal; vertical-align: bottom }
.confusion th, .confusion td { padding: 1px 2px; border: 0; text-align: center }
.confusion th:first-child { text-align: left }
.cell { display: block; min-width: 3rem; padding: 1rem 0; font-size: 1rem; background: rgb(86 180 233 / var(--share)); outline: 1px solid #e6e6e6 }
.slider { position: sticky; top: 0; padding: 0.5rem 0; background: #f6f6f4; border-bottom: 1px solid #ddd }
.slider label { display: block; font-variant-numeric: tabular-nums }
.slider input { width: 100%; height: 2rem; margin: 0; accent-color: #0072b2 }
.gallery { grid-template-columns: repeat(auto-fill, minmax(6.8rem, 1fr)); gap: 0.6rem 0.5rem }
.mistake svg { display: block; width: 100%; aspect-ratio: 1; background: #777; border-radius: 4px }
.mistake figcaption { font-size: 0.72rem; line-height: 1.25; margin-top: 0.2rem }
.mistake b { color: #1c1c1c; font-weight: 600 }
.none { grid-column: 1 / -1 }
.mistake:not([hidden]) ~ .none { display: none }
.edge, .label, .prediction { fill: none; stroke-width: 2; vector-effect: non-scaling-stroke }
.edge { stroke: #000; stroke-width: 4 }
.label { stroke: #fff }
.prediction { stroke: #56b4e9; stroke-dasharray: 5 3 }
@media (min-width: 48rem) { .gallery { grid-template-columns: repeat(auto-fill, minmax(10.5rem, 1fr)) } }
@media (max-width: 48rem) { .slider label { min-height: 2.9em } table { font-size: 0.74rem } }
`
