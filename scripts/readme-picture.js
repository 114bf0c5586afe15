// Draws the README's picture: the bundled model's boxes, outlines and points on rendered scenes that it never saw.
import {readdirSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import sharp from 'sharp'
import {detectPhotos, synthesise} from '#core/index.js'
import {temporaryFolder} from '../bench/support/programs.js'

const SHOWN = [2, 17, 39]

const [out, draw] = [temporaryFolder(), temporaryFolder()]
const {images} = await synthesise({count: Math.max(...SHOWN) + 1, seed: 101, size: 512, out})
const scenes = SHOWN.map((index) => join(out, images[index].path))
await detectPhotos(scenes, 'berry', {outlines: true, points: true, draw})
const pictures = readdirSync(draw)
  .filter((name) => name.endsWith('.jpg'))
  .map((name) => join(draw, name))
await sharp(pictures, {join: {across: pictures.length, shim: 8, background: 'white'}})
  .png({palette: true})
  .toFile(fileURLToPath(new URL('../docs/detections.png', import.meta.url)))
