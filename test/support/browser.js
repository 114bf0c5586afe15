// A page in Debian's Chromium, offline.
import {existsSync} from 'node:fs'
import {delimiter, join} from 'node:path'
import {pathToFileURL} from 'node:url'
import * as assert from 'uvu/assert'

export const chromium = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path))

/** Runs `use` with a browser. Where there is none, it says so and does nothing. */
export async function withChromium(use) {
  if (!chromium) return console.warn('\nSkipped a page in a browser: chromium is not on the PATH.')
  const playwright = await import('playwright-core')
  const browser = await playwright.chromium.launch({
    executablePath: chromium,
    args: ['--disable-gpu', '--disable-quic'],
  })
  try {
    await use(browser)
  } finally {
    await browser.close()
  }
}

/** Runs `use` on the page, and checks that it logs nothing, requests nothing, and fits a phone and a laptop. */
export function inChromium(path, use, {mayScroll = false} = {}) {
  return withChromium(async (browser) => {
    const page = await browser.newPage({offline: true})
    page.setDefaultTimeout(180_000)
    const url = pathToFileURL(path).href
    const faults = []
    page.on('console', (message) => faults.push(message.text()))
    page.on('pageerror', (error) => faults.push(String(error)))
    page.on(
      'request',
      (request) => request.url() === url || request.url().startsWith('data:') || faults.push(request.url()),
    )
    await page.goto(url)
    for (const width of [360, 1280]) {
      await page.setViewportSize({width, height: 800})
      assert.ok((await page.evaluate('document.documentElement.scrollWidth')) <= width, `wider than ${width} px`)
      const clipped = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent)
      if (!mayScroll) assert.equal(await page.locator('.scroll').evaluateAll(clipped), [])
    }
    await use(page)
    assert.equal(faults, [])
  })
}
