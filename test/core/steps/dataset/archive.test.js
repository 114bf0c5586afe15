import {readdirSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {zipSync} from 'fflate'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {loadSource} from '#core/steps/dataset/load.js'
import {assertRejects} from '../../../support/assert.js'
import {boxesByPhoto, datasetFiles, folderWith, JPEG} from '../../../support/labels.js'
import {scratchFolder} from '../../../support/scratch.js'

process.env.XDG_CACHE_HOME = scratchFolder()

const PHOTOS = [{name: 'mûre.jpg', boxes: [['ripe', 40, 40, 60, 60]]}]
const BOXES = {'images/mûre.jpg': ['ripe 40 40 60 60']}

const bytesOf = (content) =>
  Buffer.from(Buffer.isBuffer(content) || typeof content === 'string' ? content : JSON.stringify(content))
const zipOf = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, bytesOf(content)])), {
      mtime: 1e12,
    }),
  )
const load = (zip, beside) => loadSource(join(folderWith({'export.zip': zip, ...beside}), 'export.zip'))

test('reads a zip file, with its photos inside or beside it', async () => {
  for (const format of ['yolo', 'coco', 'cvat', 'voc']) {
    const {'images/mûre.jpg': _, ...labels} = datasetFiles(format, PHOTOS)
    const photos = {'images/mûre.jpg': JPEG}
    assert.equal(boxesByPhoto(await load(zipOf({...labels, ...photos}))), BOXES, format)
    assert.equal(boxesByPhoto(await load(zipOf(labels), photos)), BOXES, format)
  }
})

test('refuses a path that leads out of the folder, and a file that would grow past the limit', async () => {
  await assertRejects(load(zipOf({'../a.txt': 'x'})), /cannot be unpacked: invalid relative path/)
  const zip = zipOf({'a.txt': 'x'})
  // The unpacked size is 24 bytes into the file's record in the directory.
  zip.writeUInt32LE(2 ** 31, zip.indexOf('PK\x01\x02') + 24)
  await assertRejects(load(zip), /past the limit of 100 times/)
})

test('a damaged zip file gives a message or the right boxes, and leaves nothing half unpacked', async () => {
  const zip = zipOf(datasetFiles('cvat', PHOTOS))
  const property = fc.asyncProperty(fc.nat(zip.length - 1), async (at) => {
    process.env.XDG_CACHE_HOME = scratchFolder()
    const manifest = await load(Buffer.from(zip.with(at, zip[at] ^ 16))).catch((error) =>
      assert.is(error.name, 'InputError', error.stack),
    )
    if (manifest) assert.equal(Object.values(boxesByPhoto(manifest)), Object.values(BOXES))
    assert.not.match(readdirSync(process.env.XDG_CACHE_HOME, {recursive: true}).join(), 'partial')
  })
  await fc.assert(property, {seed: 1, numRuns: 30})
})

test.run()
