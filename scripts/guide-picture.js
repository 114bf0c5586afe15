// Takes the guide's picture of the page of `label`, on rendered scenes. It needs Chromium. Usage: node scripts/guide-picture.js [MODEL]
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import sharp from 'sharp'
import {asInput, startLabelling, synthesise} from '#core/index.js'
import {temporaryFolder} from '../bench/support/programs.js'
import {withChromium} from '../test/support/browser.js'

const folder = temporaryFolder()
const scenes = await synthesise({count: 6, out: join(folder, 'photos'), size: 960})
const photos = {...scenes, images: scenes.images.map(({path, width, height}) => ({path, width, height}))}
const picture = fileURLToPath(new URL('../docs/label.png', import.meta.url))
const home = process.cwd()
process.chdir(folder)
const labelling = await startLabelling(asInput(photos), {out: 'farm.json', model: process.argv[2], port: 0})
await withChromium(async (browser) => {
  const page = await browser.newPage({viewport: {width: 1180, height: 700}})
  await page.goto(labelling.url)
  await page.waitForSelector('.app[aria-busy=false]')
  await sharp(await page.screenshot())
    .png({palette: true})
    .toFile(picture)
}).finally(labelling.close)
process.chdir(home)
