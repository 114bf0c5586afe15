// What plants stand on or hang before: plastic, woven fabric, soil, straw, boards, distant foliage, print and paint.
import type {Random} from '../../../base/random.js'
import {type Colour, type Fragment, type Mesh, rgb, surface} from '../engine/mesh.js'
import {least, noise, saturate, smoothstep} from '../engine/noise.js'
import {inWorld, type Pose, times} from '../engine/vector.js'
import {anyColour, logUniform, pick, varied} from './garden.js'
import {leafGreen} from './greens.js'

interface Finish {
  colour: Colour
  gloss: number
  /** A fragment's u and v are in metres. */
  pattern?(fragment: Fragment): void
}

/** Noise of this wavelength in metres, or none where a pixel is too coarse for it. */
function grain({u, v, footprint}: Fragment, across: number, down = across): number {
  const sharpness = saturate(1.3 - footprint / least(across, down))
  return sharpness * noise(u / across, v / down)
}

/** The distance to the nearest whole number. */
const zigzag = (value: number) => Math.abs(value - Math.floor(value + 0.5))

const grey = (level: number) => rgb(level, level, level * 1.04)

const BLOBS = [rgb(245, 245, 235), rgb(200, 215, 120), rgb(190, 45, 40), rgb(205, 195, 70), rgb(20, 35, 20)]

export const FINISHES = {
  plastic(random: Random, {y}: Pose): Finish {
    const [fold, depth, dirt] = [logUniform(0.003, 0.025, random), random.uniform(0.2, 0.9), random.uniform(0.55, 1.1)]
    const soil = varied(rgb(150, 130, 100), 0.3, random)
    return {
      colour: varied(grey(pick([25, 40, 60, 110, 150, 225], random)), 0.1, random),
      gloss: random.uniform(0.1, 0.6),
      pattern(fragment) {
        const sway = noise(fragment.u / 0.13, fragment.v / 0.07)
        const wrinkle = noise(fragment.u / (14 * fold), fragment.v / fold + 2 * sway)
        fragment.tilt(y, depth * (wrinkle + 0.6 * sway))
        fragment.brighten(1 + 0.3 * depth * wrinkle)
        if (dirt < 0.9) fragment.tint(soil, smoothstep(dirt, dirt + 0.2, grain(fragment, 0.003) + 0.3 * sway))
      },
    }
  },
  fabric(random: Random): Finish {
    const [thread, contrast] = [random.uniform(0.0012, 0.005), random.uniform(0.3, 0.9)]
    return {
      colour: random.chance(0.7) ? grey(random.uniform(30, 90)) : anyColour(random),
      gloss: 0.1,
      pattern(fragment) {
        const {u, v, footprint} = fragment
        const weave = 4 * zigzag(u / thread / 2) * zigzag(v / thread / 2) - 0.25
        fragment.brighten(
          1 + contrast * (2 * weave * saturate(1.3 - footprint / thread) + 0.5 * grain(fragment, 0.04, thread)),
        )
      },
    }
  },
  soil(random: Random, {y}: Pose): Finish {
    const clod = logUniform(0.004, 0.02, random)
    return {
      colour: varied(
        pick([rgb(70, 55, 42), rgb(135, 105, 75), rgb(150, 85, 55), rgb(160, 150, 135)], random),
        0.2,
        random,
      ),
      gloss: 0.02,
      pattern(fragment) {
        const coarse = grain(fragment, clod)
        fragment.brighten(1 + 0.35 * (coarse + grain(fragment, clod / 3.3)) + 0.25 * grain(fragment, 7 * clod))
        fragment.tilt(y, coarse)
      },
    }
  },
  boards(random: Random): Finish {
    const width = random.uniform(0.05, 0.2)
    return {
      colour: varied(
        pick([rgb(175, 135, 90), rgb(110, 80, 55), rgb(150, 148, 145), rgb(205, 180, 120)], random),
        0.2,
        random,
      ),
      gloss: 0.05,
      pattern(fragment) {
        const gap = zigzag(fragment.v / width) < 0.02 ? 0.25 : 1
        fragment.brighten(gap * (1 + 0.3 * grain(fragment, 0.06, 0.002) + 0.3 * grain(fragment, 0.2, 0.012)))
      },
    }
  },
  foliage(random: Random): Finish {
    const [patch, gaps] = [logUniform(0.015, 0.08, random), random.uniform(0.35, 1.1)]
    const light = pick([rgb(250, 252, 255), rgb(190, 215, 110), rgb(160, 130, 95)], random)
    return {
      colour: leafGreen(random),
      gloss: 0,
      pattern(fragment) {
        const mottle = 0.7 * grain(fragment, patch) + 0.4 * grain(fragment, 0.3 * patch, 0.45 * patch)
        fragment.brighten(0.15 + 1.3 * smoothstep(-0.5, 0.6, mottle))
        fragment.tint(light, smoothstep(gaps, gaps + 0.15, grain(fragment, 2.7 * patch) + 0.3 * mottle))
      },
    }
  },
  /** Distant flowers, fruit and sky, too blurred for anyone to count. */
  bokeh(random: Random): Finish {
    const patch = logUniform(0.012, 0.05, random)
    const [first, second] = [0, 1].map(() => varied(pick(BLOBS, random), 0.2, random))
    return {
      colour: times(leafGreen(random), random.uniform(0.3, 1.6)),
      gloss: 0,
      pattern(fragment) {
        const blob = noise((fragment.u + 0.5 * fragment.v) / patch, (fragment.v - 0.5 * fragment.u) / patch)
        fragment.brighten(1 + 0.85 * grain(fragment, 2.3 * patch))
        fragment.tint(blob > 0 ? first : second, smoothstep(0.55, 1, Math.abs(blob)))
      },
    }
  },
  /** Signs, crates and cloth: hard edges in any colours. */
  print(random: Random): Finish {
    const [ink, other] = [random.chance(0.4) ? rgb(210, 30, 35) : anyColour(random), anyColour(random)]
    const [size, isSquare] = [logUniform(0.004, 0.05, random), random.chance(0.5)]
    return {
      colour: random.chance(0.5) ? grey(235) : anyColour(random),
      gloss: 0.1,
      pattern(fragment) {
        const u = fragment.u / size
        const v = fragment.v / size
        const mark = isSquare ? noise(Math.floor(u), Math.floor(v)) : noise(u, v)
        if (mark > 0.3) fragment.tint(ink, 1)
        if (noise(Math.floor(u / 6), Math.floor(v / 4)) > 0.3) fragment.tint(other, 1)
      },
    }
  },
  paint(random: Random): Finish {
    return {colour: random.chance(0.35) ? grey(random.uniform(200, 255)) : anyColour(random), gloss: 0.03}
  },
}

export type FinishName = keyof typeof FINISHES

/** A sheet in the pose's x and y, centred on its origin and seen along its z axis. */
export function backdrop(pose: Pose, width: number, height: number, name: FinishName, random: Random): Mesh {
  const {colour, gloss, pattern} = FINISHES[name](random, pose)
  const [offset, unevenness] = [random.uniform(0, 9), random.uniform(0, 0.35)]
  // Rows run across and columns down, so that the normal faces the viewer.
  return surface(12, 12 * Math.min(16, Math.ceil(width / height)), {gloss, shininess: 16, pattern}, (down, across) => {
    const [x, y] = [width * (across - 0.5), height * (down - 0.5)]
    const shade = 1 + unevenness * noise(offset + (5 * x) / height, (5 * y) / height)
    return {at: inWorld(pose, x, y, 0), colour: times(colour, shade), uv: [x + offset, y + offset]}
  })
}

/** A sheet with strokes on it that pass for writing. */
export function sign(pose: Pose, width: number, height: number, random: Random): Mesh {
  const [colour, ink] = random.shuffled([
    varied(rgb(210, 35, 35), 0.25, random),
    random.chance(0.6) ? grey(240) : anyColour(random),
  ])
  const [stroke, offset] = [height / random.uniform(4, 12), random.uniform(0, 99)]
  const pattern = (fragment: Fragment) =>
    fragment.tint(ink, smoothstep(0.25, 0.15, Math.abs(noise(offset + fragment.u / stroke, fragment.v / stroke))))
  return surface(1, 1, {gloss: 0, shininess: 1, pattern}, (down, across) => {
    const [x, y] = [width * (across - 0.5), height * (down - 0.5)]
    return {at: inWorld(pose, x, y, 0), colour, uv: [x, y]}
  })
}
