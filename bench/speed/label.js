// How soon `label` opens a large folder, and how long a change then takes to save.
// Usage: node bench/speed/label.js PHOTOS [COUNT]
import {copyFileSync, linkSync} from 'node:fs'
import {extname, join} from 'node:path'
import {quantile} from '#core/base/statistics.js'
import {startLabelling} from '#core/index.js'
import {findPhotos} from '#core/media/image/find.js'
import {temporaryFolder} from '../support/programs.js'

const [photos, count = 10_000] = process.argv.slice(2)
if (!photos) throw new Error('Usage: node bench/speed/label.js PHOTOS [COUNT]')

const folder = temporaryFolder()
const names = await findPhotos(photos)
const copy = (index) => join(folder, `${index}${extname(names[index % names.length])}`)
for (let index = 0; index < count; index++) {
  if (index < names.length) copyFileSync(join(photos, names[index]), copy(index))
  else linkSync(copy(index % names.length), copy(index))
}

const times = {}
async function timed(name, work) {
  const start = performance.now()
  const result = await work()
  times[name] = [...(times[name] ?? []), performance.now() - start]
  return result
}

const out = join(temporaryFolder(), 'farm.json')
const {url, close} = await timed('until the page opens', () => startLabelling(folder, {out, port: 0}))
const ask = async (action, body) => (await fetch(url + action, {method: 'POST', body: JSON.stringify(body)})).json()
for (let round = 0; round < 10; round++) {
  const {path, boxes} = await timed(round ? 'to each next photo' : 'then, to the first photo', async () => {
    const {path} = await ask('next', {passed: []})
    await (await fetch(`${url}photo.jpg?${new URLSearchParams({path})}`)).arrayBuffer()
    return ask('photo', {path})
  })
  await timed('to save a change', () => ask('edit', {path, before: boxes, boxes, reviewed: true}))
}
await close()

console.log(`| ${count} photos | median seconds |\n| --- | --- |`)
for (const [name, each] of Object.entries(times))
  console.log(`| ${name} | ${(quantile(each, 0.5) / 1000).toFixed(2)} |`)
