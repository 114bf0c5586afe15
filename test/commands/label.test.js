import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {text} from 'node:stream/consumers'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {assertClose} from '../support/assert.js'
import {withChromium} from '../support/browser.js'
import {PROGRAM} from '../support/cli.js'
import {predictedPhotos, savedIn, TINY_MODEL} from '../support/labelling.js'

const PHOTO = {width: 256, height: 192}
const GUESSES = [
  {class: 'ripe', xyxy: [20, 20, 60, 60], score: 0.9, outline: [[20, 20, 60, 20, 40, 60]], points: {tip: [40, 58]}},
  {class: 'ripe', xyxy: [100, 20, 140, 60], score: 0.8},
  {class: 'unripe', xyxy: [180, 20, 220, 60], score: 0.45},
]
const AWKWARD = '<img src=x onerror=alert(1)>'

const servers = []
test.after.each(() => {
  for (const server of servers.splice(0)) server.kill('SIGKILL')
})

async function label({folder, source, out}, port = 0) {
  const args = [
    PROGRAM,
    'label',
    source,
    '--out',
    out,
    '--model',
    TINY_MODEL,
    '--port',
    port,
    '--no-open',
    '--threads',
    1,
  ]
  const server = spawn(process.execPath, args, {cwd: folder, stdio: ['ignore', 'pipe', 'pipe']})
  servers.push(server)
  let said = ''
  const url = await new Promise((resolve, reject) => {
    server.stderr.on('data', (chunk) => {
      said += chunk
      const [address] = /http:\S+(?=\n)/.exec(said) ?? []
      if (address) resolve(address)
    })
    server.on('close', () => reject(new Error(said)))
  })
  return {server, url}
}

/** A tab, and a person's ways of using it. Places are in pixels of the photo, which must be shown whole. */
async function tab(context, url, out) {
  const page = await context.newPage()
  page.setDefaultTimeout(180_000)
  const faults = []
  page.on('pageerror', (error) => faults.push(String(error)))
  page.on('request', (request) => request.url().startsWith(url.replace(/#.*/, '')) || faults.push(request.url()))
  const settled = () => page.locator('.app[aria-busy=false] .saved', {hasText: '✓'}).waitFor()
  const name = () => page.locator('.name').textContent()
  async function onScreen([across, down]) {
    const {x, y, width, height} = await page.locator('.canvas').boundingBox()
    const scale = Math.min((width - 40) / PHOTO.width, (height - 40) / PHOTO.height)
    return [x + width / 2 + (across - PHOTO.width / 2) * scale, y + height / 2 + (down - PHOTO.height / 2) * scale]
  }
  await page.goto(url)
  await settled()
  return {
    ...{page, faults, settled, name, onScreen},
    button: (name) => page.getByRole('button', {name}),
    async saved() {
      await settled()
      const path = await name()
      return savedIn(out).images.find((image) => image.path === path)
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key).then(settled)
    },
    async drag(from, to) {
      // Konva knows where its shapes are once it has drawn them.
      await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))')
      await page.mouse.move(...(await onScreen(from)))
      await page.mouse.down()
      await page.mouse.move(...(await onScreen(to)), {steps: 3})
      await page.mouse.up()
    },
  }
}

test('a whole round: correcting, a second tab, a kill and a restart, training, and finishing', () =>
  withChromium(async (browser) => {
    const job = await predictedPhotos(7, () => GUESSES)
    const source = readFileSync(job.source, 'utf8')
    const first = await label(job)
    const context = await browser.newContext({viewport: {width: 1280, height: 720}})
    let one = await tab(context, first.url, job.out)
    const classesOf = async () => (await one.saved()).boxes.map((box) => box.class)

    await one.drag([30, 30], [30, 130])
    const [moved] = (await one.saved()).boxes
    assertClose(moved.xyxy, [20, 120, 60, 160], 1, 'moved')
    assertClose(
      [...moved.outline[0], ...moved.points.tip],
      [20, 120, 60, 120, 40, 160, 40, 158],
      1,
      'its outline and tip',
    )
    await one.drag([60.7, 160.7], [80.7, 170.7])
    assertClose((await one.saved()).boxes[0].xyxy, [20, 120, 80, 170], 1.5, 'resized')
    await one.drag([200, 150], [160, 100])
    assertClose((await one.saved()).boxes[2].xyxy, [160, 100, 200, 150], 1, 'drawn')
    await one.press('2')
    assert.equal(await classesOf(), ['ripe', 'ripe', 'unripe'])

    await one.button('Add or remove a class').click()
    await one.page.keyboard.type(`${AWKWARD}\n`)
    await one.page.locator('.classes [aria-pressed=true]', {hasText: AWKWARD}).waitFor()
    assert.equal(await classesOf(), ['ripe', 'ripe', AWKWARD])
    await one.press('Delete', 'm')
    assert.equal(await classesOf(), ['ripe', 'ripe', 'unripe'], 'the slider brings up the weak guess')
    await one.press('z', 'z')
    assert.equal(await classesOf(), ['ripe', 'ripe', AWKWARD])
    assert.is((await one.saved()).reviewed, false)

    // Zoomed in twice about the middle, the same drag covers 1 / 2.25 as much of the photo.
    await one.press('Escape', '+', '+')
    await one.drag([128, 96], [83, 51])
    assertClose((await one.saved()).boxes[3].xyxy, [108, 76, 128, 96], 1, 'drawn while zoomed')
    const corrected = await one.name()
    await one.page.reload()
    await one.settled()
    assert.is(await one.name(), corrected)

    const two = await tab(context, one.page.url(), job.out)
    await two.press('n', 'Delete')
    await two.page.close()
    await one.page.getByRole('img', {name: 'with 3 boxes'}).waitFor()

    first.server.kill('SIGKILL')
    await once(first.server, 'exit')
    await one.page.getByText('The program has stopped').waitFor()
    await one.drag([10, 10], [50, 70])
    await one.page.getByText('Not saved').waitFor()
    await one.page.close()
    const second = await label(job, new URL(first.url).port)
    one = await tab(context, second.url, job.out)
    assert.is(await one.name(), corrected, 'the unfinished photo comes first')
    assertClose((await one.saved()).boxes[3].xyxy, [10, 10, 50, 70], 1, 'drawn while the server was down')

    await one.press('Enter', 'z')
    assert.equal([await one.name(), (await one.saved()).reviewed], [corrected, false])
    await one.press('Enter', 'Enter', 'Enter', 'Enter', 'Enter')
    await one.page.route('**/train', (route) => route.continue({postData: '{"minutes": 0.03}'}))
    await one.press('t')
    await one.button('1 minute').click()
    await one.page.getByText('Teach the model').waitFor()
    await one.page.getByText(/the model finds \d+ of \d+ fruit/).waitFor()
    await one.button('Go on').click()
    const trainedOn = savedIn(join(job.folder, 'runs/1/manifest.json')).images
    assert.is(trainedOn.length, 5)
    const [refreshed] = await one.page.evaluate(
      (path) =>
        fetch('photo', {method: 'POST', body: JSON.stringify({path})}).then(async (reply) => [await reply.json()]),
      await one.name(),
    )
    assert.not.ok(
      refreshed.guesses.some(({box}) => box.outline),
      "the guesses are now the new model's",
    )

    const [printed, exit] = [text(second.server.stdout), once(second.server, 'exit')]
    await one.button('Finish').click()
    await one.page.getByText('All saved').waitFor()
    assert.equal(await exit, [0, null])
    const reviewed = JSON.parse(await printed).images.filter((image) => image.reviewed)
    assert.equal(
      reviewed.map(({path}) => path),
      trainedOn.map(({path}) => path).sort(),
    )
    assert.not.match(readFileSync(job.out, 'utf8'), 'score')
    assert.equal(readdirSync(job.folder), ['farm.json', 'photos', 'predictions.json', 'runs'])
    assert.is(readFileSync(job.source, 'utf8'), source)
    assert.equal(one.faults, [])
  }))

test('on a tablet: one finger draws and moves, two zoom, and everything fits', () =>
  withChromium(async (browser) => {
    const job = await predictedPhotos(2, () => GUESSES.slice(1))
    const {url, server} = await label(job)
    const context = await browser.newContext({viewport: {width: 768, height: 1024}, hasTouch: true, isMobile: true})
    const one = await tab(context, url, job.out)
    const screen = await context.newCDPSession(one.page)
    /** As fast as a flick, whatever the machine's load. */
    async function swipe(...fingers) {
      const steps = []
      for (const share of [0, 0.25, 0.5, 0.75, 1]) {
        const places = fingers.map(([from, to]) => from.map((start, axis) => start + share * (to[axis] - start)))
        steps.push((await Promise.all(places.map(one.onScreen))).map(([x, y], id) => ({x, y, id})))
      }
      const start = Date.now() / 1000
      for (const [step, touchPoints] of [...steps, []].entries()) {
        const type = step === 0 ? 'touchStart' : step < steps.length ? 'touchMove' : 'touchEnd'
        await screen.send('Input.dispatchTouchEvent', {type, touchPoints, timestamp: start + 0.008 * step})
      }
    }
    const line = (x0, y0, x1, y1) => [
      [x0, y0],
      [x1, y1],
    ]

    // One of the fingers lands on a box, which must stay where it is.
    await swipe(line(128, 56, 128, 16), line(128, 136, 128, 176))
    assert.not.ok(existsSync(job.out))
    await swipe(line(128, 96, 168, 136))
    assertClose((await one.saved()).boxes[1].xyxy, [128, 96, 148, 116], 4, 'drawn at twice the size')
    await one.button('Delete box').tap()
    await one.button('Fit').tap()
    await swipe(line(120, 40, 120, 120))
    await one.button(/^2 unripe/).tap()
    const {boxes} = await one.saved()
    assert.equal(
      boxes.map((box) => box.class),
      ['unripe'],
    )
    assertClose(boxes[0].xyxy, [100, 100, 140, 140], 1, 'moved')
    await one.button('All correct').tap()
    await one.page.getByText('1 of 2 photos checked').waitFor()
    assert.equal(await one.page.evaluate('[document.body.scrollWidth, document.body.scrollHeight]'), [768, 1024])
    assert.equal(one.faults, [])

    server.kill('SIGINT')
    assert.equal(await once(server, 'exit'), [0, null])
  }))

test.run()
