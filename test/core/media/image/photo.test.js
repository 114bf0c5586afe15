import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {crc32} from 'node:zlib'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {findPhotos} from '#core/media/image/find.js'
import {readHeader} from '#core/media/image/header.js'
import {measurePhoto, readPixels} from '#core/media/image/photo.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {assertClose, assertRejects} from '../../../support/assert.js'
import {folderWith, JPEG, plainPhoto} from '../../../support/labels.js'

/** drawPhoto('heic', {width: 192, height: 128}), stored on its side by libheif, as a phone stores it. */
const HEIC = readFileSync(new URL('../../../../fixtures/turned.heic', import.meta.url))

test('decodes a HEIC upright, whatever its name', async () => {
  const path = join(folderWith({'phone.jpg': HEIC}), 'phone.jpg')
  assert.equal(await measurePhoto(path), {width: 192, height: 128})
  const drawn = await drawPhoto('heic', {width: 192, height: 128}).photo.raw().toBuffer()
  const {data} = await readPixels(path)
  assert.is(data.length, drawn.length)
  assertClose(data.reduce((sum, value, at) => sum + Math.abs(value - drawn[at]), 0) / data.length, 0, 4, 'mean error')
  await assertRejects(
    readHeader(join(folderWith({'cut.heic': HEIC.subarray(0, 1500)}), 'cut.heic')),
    /cannot be read as a photo/,
  )
})

test('gives three bytes of sRGB for every kind of pixel', async () => {
  const grey = () => plainPhoto(8, 8, '#808080')
  const kinds = [
    grey().toColourspace('b-w').jpeg(),
    grey().ensureAlpha().webp(),
    grey().toColourspace('cmyk').jpeg(),
    grey().toColourspace('rgb16').png(),
    grey().tiff(),
  ]
  for (const photo of kinds) assertClose((await readPixels(await photo.toBuffer())).data, Array(192).fill(128), 16)
})

test('takes 200 megapixels, and refuses 400 by the header', async () => {
  const png = await plainPhoto().png().toBuffer()
  const claiming = (width, height) => {
    png.writeUInt32BE(width, 16)
    png.writeUInt32BE(height, 20)
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29)
    return png
  }
  assert.equal(await measurePhoto(claiming(16_320, 12_240)), {width: 16_320, height: 12_240})
  await assertRejects(readPixels(claiming(20_000, 20_000)), /limit of 300 megapixels/)
})

test('finds photos below a folder, without the litter', async () => {
  const names = ['b.JPG', 'a/c.heic', '._b.JPG', '__MACOSX/b.JPG', '.thumbnails/b.jpg', 'b.txt']
  assert.equal(await findPhotos(folderWith(Object.fromEntries(names.map((name) => [name, JPEG])))), [
    'a/c.heic',
    'b.JPG',
  ])
})

test.run()
