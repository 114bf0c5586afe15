import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {crc32} from 'node:zlib'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {captureFrom, readCapture} from '#core/media/image/exif.js'
import {findPhotos} from '#core/media/image/find.js'
import {readHeader} from '#core/media/image/header.js'
import {letterbox} from '#core/media/image/letterbox.js'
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

/** 32×32 of one colour in Display P3, stored as an ICC profile or as a number, with a date and a place in Tasmania. */
const inP3 = (form) => readFileSync(new URL(`../../../../fixtures/p3-${form}.heic`, import.meta.url))

test("converts a HEIC's Display P3, and keeps its date and place", async () => {
  for (const form of ['icc', 'nclx']) {
    // P3's (200, 60, 50), through CSS Color 4's matrices.
    assertClose((await readPixels(inP3(form))).data.subarray(0, 3), [217, 42, 39], 3, form)
    const {exif} = await letterbox(inP3(form), 32)
    assert.equal(captureFrom(exif), {taken: '2025-06-12T09:31:00', gps: [-42.8825, 147.325]})
  }
})

test('reads a place from EXIF, unless the receiver had no fix', async () => {
  const gpsOf = async (IFD3) => {
    const path = join(folderWith({'a.jpg': await plainPhoto().withExif({IFD3}).jpeg().toBuffer()}), 'a.jpg')
    return (await readCapture(path)).gps
  }
  const lisbon = {GPSLatitudeRef: 'N', GPSLatitude: '38/1 42/1 36/1', GPSLongitudeRef: 'W', GPSLongitude: '9/1 9/1 0/1'}
  assert.equal(await gpsOf(lisbon), [38.71, -9.15])
  assert.is(await gpsOf({...lisbon, GPSStatus: 'V'}), undefined)
  assert.is(await gpsOf({...lisbon, GPSLatitude: '0/1 0/1 0/1', GPSLongitude: '0/1 0/1 0/1'}), undefined)
  assert.is(await gpsOf({GPSAltitude: '12/1'}), undefined)
  assert.equal(await readCapture('absent.jpg'), {})
})

test('reads a JPEG that lacks only its end marker, but none that lacks pixels', async () => {
  for (const progressive of [false, true]) {
    const whole = await drawPhoto('end', {width: 192, height: 128}).photo.jpeg({progressive}).toBuffer()
    const folder = folderWith({'a.jpg': whole.subarray(0, -2), 'cut.jpg': whole.subarray(0, -40)})
    assert.equal((await readPixels(join(folder, 'a.jpg'))).data, (await readPixels(whole)).data)
    assert.is((await readHeader(join(folder, 'a.jpg'))).width, 192)
    await assertRejects(readHeader(join(folder, 'cut.jpg')), /cut\.jpg cannot be read as a photo/)
  }
})

test('reads a BMP, whose rows are padded, run upwards and hold blue first', async () => {
  const header = Buffer.alloc(54)
  header.write('BM')
  for (const [at, value] of Object.entries({2: 62, 10: 54, 14: 40, 18: 1, 22: 2, 26: 1, 28: 24}))
    header.writeUInt16LE(value, Number(at))
  const bmp = Buffer.concat([header, Buffer.from([1, 2, 3, 0, 4, 5, 6, 0])])
  assert.equal([...(await readPixels(bmp)).data], [6, 5, 4, 3, 2, 1])
  await assertRejects(readPixels(bmp.subarray(0, 58)), /too short/)
})

test("refuses a camera's raw file, whose first picture is only a thumbnail", async () => {
  const folder = folderWith({'a.DNG': await plainPhoto().tiff().toBuffer()})
  await assertRejects(readPixels(join(folder, 'a.DNG')), /raw file; export it as JPEG/)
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
