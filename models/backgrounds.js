// Draws scenes without fruit, as a YOLO folder: the red, round and glossy things that a farm has and the photos lack.
// Usage: node models/backgrounds.js FOLDER
import {mkdir, writeFile} from 'node:fs/promises'
import {join} from 'node:path'
import sharp from 'sharp'
import {seededRandom} from '#core/base/random.js'

const SCENES = 60
const [WIDTH, HEIGHT] = [800, 600]

function scene(random) {
  const {uniform, chance, index} = random
  const times = (count, draw) => Array.from({length: count}, (_, at) => draw(at)).join('')
  const hsl = (hue, saturation, lightness) => `hsl(${(hue + 360) % 360},${saturation}%,${lightness}%)`
  const anyHue = () => (chance(0.55) ? uniform(-20, 20) : chance(0.5) ? uniform(55, 130) : uniform(0, 360))

  // Each is drawn about the origin, with this radius and paint.
  const things = [
    (r, paint) => `<circle r="${r}" fill="${paint}"/>`,
    (r, paint) =>
      `<rect x="${-r}" width="${2 * r}" height="${r * uniform(0.5, 3)}" rx="${r * uniform(0, 0.4)}" fill="${paint}"/>`,
    (r, paint) => `<circle r="${r}" fill="none" stroke="${paint}" stroke-width="${r * uniform(0.2, 0.7)}"/>`,
    (r, paint) =>
      `<path d="M${-4 * r} 0Q0 ${r * uniform(-4, 4)} ${4 * r} 0" fill="none" stroke="${paint}" stroke-width="${r / 3}"/>`,
    (r, paint) =>
      `<polygon points="${times(3 + index(4), () => `${uniform(-2 * r, 2 * r)},${uniform(-2 * r, 2 * r)} `)}" fill="${paint}"/>`,
    (r, paint) => {
      const petal = chance(0.5) ? paint : '#f4f4ee'
      const petals = times(
        5,
        (at) => `<circle cx="${0.6 * r}" r="${0.42 * r}" fill="${petal}" transform="rotate(${72 * at})"/>`,
      )
      return `${petals}<circle r="${0.28 * r}" fill="#d8c030"/>`
    },
    (r, paint) => {
      const leaf = `<path d="M${-1.4 * r} 0Q0 ${-1.5 * r} ${1.4 * r} 0Q0 ${1.5 * r} ${-1.4 * r} 0" fill="${paint}"/>`
      const veins = times(5, (at) => `M${(at - 2) * 0.4 * r} ${-0.5 * r}l${-0.3 * r} ${0.5 * r}l${0.3 * r} ${0.5 * r}`)
      return `${leaf}<path d="M${-1.4 * r} 0H${1.4 * r}${veins}" fill="none" stroke="#0005" stroke-width="${r / 25}"/>`
    },
  ]

  const thing = (id) => {
    const [hue, saturation, lightness] = [anyHue(), uniform(45, 95), uniform(28, 55)]
    const stops = [uniform(0, 45), 0, uniform(-20, 0)].map(
      (change, at) => `<stop offset="${[0, 0.35, 1][at]}" stop-color="${hsl(hue, saturation, lightness + change)}"/>`,
    )
    const place = `translate(${uniform(0, WIDTH)} ${uniform(0, HEIGHT)}) rotate(${uniform(0, 360)}) scale(1 ${uniform(0.8, 1)})`
    // Anything smaller could not be told from a far fruit.
    const shape = things[index(things.length)](22 * 6 ** uniform(), `url(#${id})`)
    return `<radialGradient id="${id}" fx="0.35" fy="0.3">${stops.join('')}</radialGradient><g transform="${place}">${shape}</g>`
  }

  const noise = (id, frequency, opacity) =>
    `<filter id="${id}"><feTurbulence type="fractalNoise" baseFrequency="${frequency}" numOctaves="4" seed="${index(1e4)}"/><feColorMatrix type="saturate" values="${uniform(0, 0.5)}"/></filter><rect width="100%" height="100%" filter="url(#${id})" opacity="${opacity}" style="mix-blend-mode:overlay"/>`

  const ground = `<rect width="100%" height="100%" fill="${hsl(uniform(0, 240), uniform(0, 50), uniform(10, 95))}"/>`
  const content = times(8 + index(30), (at) => thing(`paint${at}`))
  const grain =
    noise('patches', uniform(0.004, 0.03), uniform(0.3, 1)) + noise('grain', uniform(0.05, 0.4), uniform(0, 0.6))
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${ground}${content}${grain}</svg>`
}

const [folder] = process.argv.slice(2)
for (const part of ['images', 'labels']) await mkdir(join(folder, part, 'train'), {recursive: true})
await writeFile(join(folder, 'data.yaml'), 'train: images/train\nnames: [ripe, unripe]\n')
for (let number = 0; number < SCENES; number++) {
  const random = seededRandom('background', number)
  await sharp(Buffer.from(scene(random)))
    .blur(random.uniform(0.4, 2))
    .toFile(join(folder, 'images/train', `${number}.jpg`))
  await writeFile(join(folder, 'labels/train', `${number}.txt`), '')
}
