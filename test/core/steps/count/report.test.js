import {mkdirSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {csvOf} from '#core/base/files/csv.js'
import {frameAt} from '#core/media/video/still.js'
import {countFruit} from '#core/steps/count/count.js'
import {assertRejects} from '../../../support/assert.js'
import {inChromium} from '../../../support/browser.js'
import {colourPhoto} from '../../../support/graphs.js'
import {scratchFolder} from '../../../support/scratch.js'
import {ffmpeg, videoTest} from '../../../support/video.js'

const CLASSES = ['ripe', '"></svg><script>throw 1</script>']
const PLOTS = ['a', 'b', '&amp;=1', 'a-plot-with-a-name-far-too-long-for-the-screen-of-any-phone']
const box = (name, more) => ({class: name, xyxy: [10, 10, 40, 40], score: 0.9, ...more})
const manifestOf = (root, images) =>
  asInput({format: 'strawberry.manifest', version: 1, root, classes: CLASSES, images})

test('in Chromium: the totals, estimates, trend, map and pictures are there, and names stay text', async () => {
  const [root, images, size] = [scratchFolder(), [], {width: 256, height: 144}]
  for (const [index, plot] of PLOTS.entries()) {
    mkdirSync(join(root, plot))
    for (const day of [1, 2]) {
      const boxes = [...Array((index + 1) * day).fill(box('ripe')), box(CLASSES[1])]
      images.push({path: `${plot}/${day}.jpg`, ...size, taken: `2024-06-0${day}`, gps: [60 + index / 1e4, 24], boxes})
      await colourPhoto().toFile(join(root, plot, `${day}.jpg`))
    }
  }
  for (const frame of [0, 1, 2])
    images.push({path: 'a/gone.mp4', ...size, taken: '2024-06-01', frame, time: frame, boxes: [box('ripe', {id: 1})]})
  const calibrate = join(root, 'hand.csv')
  const known = PLOTS.slice(0, 3).map((plot, index) => [plot, '2024-06-02', [2.2, 3.6, 6.2][index]])
  writeFileSync(calibrate, csvOf([['folder', 'date', '<b>kg'], ...known]))
  await countFruit([manifestOf(root, images)], {by: 'folder,date', calibrate, report: root})

  await inChromium(join(root, 'index.html'), async (page) => {
    const texts = (selector) => page.locator(selector).allTextContents()
    assert.equal(await texts('.headline b'), ['31', '31', '8'])
    assert.is(await page.locator('script, b b').count(), 0)
    for (const name of [...CLASSES, ...PLOTS]) assert.match((await texts('th')).join(), name)
    for (const chart of ['Map of the plots', 'Fruit along a/gone.mp4', 'Estimated <b>kg on each date'])
      assert.is(await page.getByRole('img', {name: chart}).count(), 1, chart)
    assert.is(await page.locator('.plots .card:last-child image').count(), 2)
    await page.emulateMedia({media: 'print'})
    await page.setViewportSize({width: 700, height: 1000})
    assert.ok((await page.evaluate('document.documentElement.scrollWidth')) <= 700, 'wider than the paper')
  })
})

test('a page is made of unread files or of none, and replaces only an earlier one', async () => {
  const report = scratchFolder()
  for (const images of [[{path: 'a.jpg', width: 0, height: 0, error: 'damaged'}], []]) {
    await countFruit([manifestOf(report, images)], {report})
    const page = readFileSync(join(report, 'index.html'), 'utf8')
    assert.is(page.includes('1 file could not be read'), images.length > 0)
    assert.not.match(page, /NaN|undefined/)
  }
  writeFileSync(join(report, 'index.html'), 'mine')
  await assertRejects(countFruit([manifestOf(report, [])], {report}), /already exists/)
})

videoTest("a video's picture is the frame of its time", async () => {
  const path = join(scratchFolder(), 'a.mkv')
  ffmpeg('-f', 'lavfi', '-i', "color=s=16x16:r=30:d=0.5,format=gbrp,geq=r='10*N':g=0:b=0", '-c:v', 'ffv1', path)
  assert.is((await frameAt(path, 0.267, 16)).data[0], 80)
})

test.run()
