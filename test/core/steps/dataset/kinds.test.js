// Each kind of oddity and fault, in every format that can have it.
import {readFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {loadSource} from '#core/steps/dataset/load.js'
import {drawPhoto} from '../../../../fixtures/field.js'
import {assertRejects} from '../../../support/assert.js'
import {
  boxesByPhoto,
  datasetFiles,
  FORMATS,
  folderWith,
  JPEG,
  plainPhoto,
  recordingReporter,
} from '../../../support/labels.js'

const A = {
  name: 'a.jpg',
  boxes: [
    ['ripe', 10, 20, 50.5, 60],
    ['unripe', 100, 10, 200, 100],
  ],
}
const B = {name: 'b.jpg', boxes: [['ripe', 20, 30, 40, 50]]}
const CLEAN = {'images/a.jpg': ['ripe 10 20 50.5 60', 'unripe 100 10 200 100'], 'images/b.jpg': ['ripe 20 30 40 50']}
const STATING_SIZE = ['voc', 'labelme', 'coco', 'cvat', 'csv', 'supervisely']
const IN_PIXELS = [...STATING_SIZE, 'create-ml', 'via', 'kitti']
const NAMING_PHOTOS = FORMATS.filter((format) => !['yolo', 'kitti'].includes(format))

const turned = await plainPhoto(100, 200).withMetadata({orientation: 6}).jpeg().toBuffer()
const png = await plainPhoto().png().toBuffer()
const detailed = await drawPhoto(1, {width: 200, height: 100}).photo.jpeg().toBuffer()

const withB = (changes) => (format) => datasetFiles(format, [A, {...B, ...changes}])
const mapFiles = (change) => (format) => Object.fromEntries(Object.entries(datasetFiles(format, [A, B])).map(change))
const mapTexts = (change) =>
  mapFiles(([path, content]) => [
    path,
    Buffer.isBuffer(content)
      ? content
      : change(typeof content === 'string' ? content : JSON.stringify(content, null, 1), path),
  ])

const HARMLESS = {
  'a clean dataset': [withB({})],
  'a byte order mark, CRLF and blank lines': [mapTexts((text) => `\ufeff\r\n${text.replaceAll('\n', ' \r\n\r\n')}`)],
  'UTF-16': [mapTexts((text) => Buffer.from(`\ufeff${text}`, 'utf16le'))],
  'decimal commas': [(format) => datasetFiles(format, [A, B], (value) => String(value).replace('.', ','))],
  'scientific notation': [(format) => datasetFiles(format, [A, B], (value) => value.toExponential(8))],
  'capitals in the names of label files': [
    mapFiles(([path, content]) => [path.replace(/(?<=^labels\/).*/, (name) => name.toUpperCase()), content]),
  ],
  'system litter': [
    (format) => ({
      ...withB({})(format),
      'images/._a.jpg': 'x',
      'labels/._a.json': 'x',
      '__MACOSX/images/a.jpg': 'x',
      'images/Thumbs.db': 'x',
    }),
  ],
  'unrelated files': [
    (format) => ({...withB({})(format), 'README.txt': 'Berries, 2024', 'notes.json': '{// no', 'map.xml': '<gpx/>'}),
  ],
  "another computer's path": [withB({reference: 'D:\\farm\\2024\\B.JPG'})],
  "a server's address": [withB({reference: 'https://farm.example/photos/%62.jpg?signature=1'})],
  'a photo that is stored turned': [withB({bytes: turned})],
  'a PNG called .jpg': [withB({bytes: png})],
  'data after the end of a JPEG': [withB({bytes: Buffer.concat([JPEG, Buffer.alloc(64, 'trailer')])})],
  'a size of 0': [withB({stated: [0, 0]})],
  'a class in other capitals': [withB({boxes: [['Ripe ', 20, 30, 40, 50]]})],
  'a box dragged from another corner': [withB({boxes: [['ripe', 40, 50, 20, 30]]})],
  'a repeated box': [withB({boxes: [...B.boxes, ...B.boxes]}), /Repeated boxes.*b\.jpg/],
  'a click without a drag': [withB({boxes: [...B.boxes, ['ripe', 70, 30, 70, 30]]}), /no width or no height.*b\.jpg/],
  'a box just past the border': [
    (format) => datasetFiles(format, [{...A, boxes: [A.boxes[0], ['unripe', 100, 10, 203, 102]]}, B]),
  ],
  'a photo that was shrunk after labelling': [
    withB({size: [400, 200], boxes: [['ripe', 40, 60, 80, 100]]}),
    /scaled to fit/,
    STATING_SIZE,
  ],
  'labels made without the EXIF rotation': [
    withB({bytes: turned, size: [100, 200], boxes: [['ripe', 30, 160, 50, 180]]}),
    /turned upright/,
    STATING_SIZE,
  ],
}

for (const [kind, [filesFor, warning, formats = FORMATS]] of Object.entries(HARMLESS)) {
  test(`reads ${kind}`, async () => {
    for (const format of formats) {
      const reporter = recordingReporter()
      const manifest = await loadSource(folderWith(filesFor(format)), {reporter})
      assert.equal(boxesByPhoto(manifest), CLEAN, format)
      assert.equal(manifest.classes, ['ripe', 'unripe'], format)
      assert.match(reporter.said.join('\n'), warning ?? /^(Read "Ripe" as "ripe"\.)?$/, `${format}: ${reporter.said}`)
    }
  })
}

const LOCATED = /labels\/(b|all)\.[\w.]+:\d+: /
const FAULTS = {
  'a value that is no number': [withB({boxes: [['ripe', 20, Number.NaN, 40, 50]]}), /not a number/],
  'a box far outside the photo': [withB({boxes: [['ripe', 2000, 3000, 4000, 5000]]}), /outside the photo|in pixels/],
  'fractions in place of pixels': [withB({boxes: [['ripe', 0.1, 0.3, 0.2, 0.5]]}), /in fractions/, IN_PIXELS],
  'a class that is not listed': [
    withB({boxes: [['flower', 20, 30, 40, 50]]}),
    /has no name|not among/,
    ['yolo', 'coco', 'cvat', 'ndjson'],
  ],
  'labels for a photo of another shape': [
    withB({stated: [300, 300]}),
    /300×300, but it is 200×100/,
    STATING_SIZE,
    /labels\/(b|all)/,
  ],
  'a missing photo': [withB({bytes: undefined}), /b\.jpg is not there/, NAMING_PHOTOS, /labels\/(b|all)/],
  'an empty photo': [withB({bytes: ''}), /is an empty file/, FORMATS, /images\/b\.jpg: /],
  'a web page saved as a photo': [
    withB({bytes: '<html>404</html>'}),
    /cannot be read as a photo/,
    FORMATS,
    /images\/b\.jpg: /,
  ],
  'a photo that was cut short': [
    withB({bytes: detailed.subarray(0, -900)}),
    /cannot be read as a photo/,
    FORMATS,
    /images\/b\.jpg: /,
  ],
  'a label file that was cut short': [
    mapTexts((text, path) => (path.includes('/b.') ? text.slice(0, -8) : text)),
    /not valid|the row has/,
    ['yolo', 'voc', 'labelme', 'supervisely', 'kitti'],
  ],
}

for (const [kind, [filesFor, cause, formats = FORMATS, place = LOCATED]] of Object.entries(FAULTS)) {
  test(`refuses ${kind}, or leaves its photo out`, async () => {
    for (const format of formats) {
      const folder = folderWith(filesFor(format))
      const {message} = await assertRejects(loadSource(folder), cause)
      assert.match(message, place, `${format}: ${message}`)
      const reporter = recordingReporter()
      const manifest = await loadSource(folder, {skipInvalid: true, reporter})
      assert.equal(boxesByPhoto(manifest), {'images/a.jpg': CLEAN['images/a.jpg']}, format)
      assert.match(reporter.said.join('\n'), cause)
    }
  })
}

test('refuses labels whose boxes mostly have no size', async () => {
  for (const format of FORMATS)
    await assertRejects(
      loadSource(folderWith(datasetFiles(format, [{...B, boxes: [['ripe', 20, 30, 20, 50]]}]))),
      /no width/,
    )
})

test('refuses more boxes on a photo than the limit', async () => {
  const boxes = Array(10_001).fill(B.boxes[0])
  for (const format of FORMATS)
    await assertRejects(loadSource(folderWith(datasetFiles(format, [{...B, boxes}]))), /over the limit of 10000/)
})

test('takes a region to ignore for no class, and ignores every class in it', async () => {
  const photo = {...A, boxes: [...A.boxes, ['__ignore__', 60, 70, 90, 90], ['_background_', 0, 0, 9, 9]]}
  for (const format of FORMATS.filter((name) => !['yolo', 'coco', 'ndjson'].includes(name))) {
    const manifest = await loadSource(folderWith(datasetFiles(format, [photo])))
    const ignored = ['ripe 60 70 90 90 ignore', 'unripe 60 70 90 90 ignore']
    assert.equal(boxesByPhoto(manifest), {'images/a.jpg': [...CLEAN['images/a.jpg'], ...ignored]}, format)
    assert.equal(manifest.classes, ['ripe', 'unripe'], format)
  }
})

test('reports every fault at once, each at the line where its box starts', async () => {
  const photos = [A, B].map((photo) => ({...photo, boxes: [...photo.boxes, ['ripe', 775, 30, 975, 50]]}))
  for (const format of FORMATS) {
    const folder = folderWith(datasetFiles(format, photos))
    const {message} = await assertRejects(loadSource(folder), /has 2 faults/)
    const places = [...message.matchAll(/(labels\/[\w.]+):(\d+): /g)]
    assert.is(places.length, 2, format)
    for (const [, file, line] of places) {
      const lines = readFileSync(join(folder, file), 'utf8').split('\n')
      assert.match(
        lines.slice(line - 1, Number(line) + (file.endsWith('.json') ? 8 : 0)).join(),
        /775|875|4\.375|387\.5/,
        format,
      )
    }
  }
})

test('keeps equal names in different folders apart, and never takes one for the other', async () => {
  const photos = [
    {...A, name: 'row1/IMG_1.JPG'},
    {...B, name: 'row2/IMG_1.JPG'},
  ].map((photo) => ({...photo, reference: `C:\\farm\\${photo.name.replace('/', '\\')}`}))
  for (const format of FORMATS) {
    const files = datasetFiles(format, photos)
    const expected = {'images/row1/IMG_1.JPG': CLEAN['images/a.jpg'], 'images/row2/IMG_1.JPG': CLEAN['images/b.jpg']}
    assert.equal(boxesByPhoto(await loadSource(folderWith(files))), expected, format)
    const rest = await loadSource(folderWith({...files, 'images/row1/IMG_1.JPG': undefined}), {skipInvalid: true})
    assert.equal(boxesByPhoto(rest), {'images/row2/IMG_1.JPG': CLEAN['images/b.jpg']}, format)
  }
})

test('joins names with spaces, two extensions and accents stored either way', async () => {
  const names = ['IMG 1 (2).JPG', 'a.jpg.png', 'いちご 100%.webp', 'mûre.jpeg']
  for (const format of FORMATS) {
    const files = Object.entries(
      datasetFiles(
        format,
        names.map((name) => ({...B, name})),
      ),
    )
    const folder = folderWith(
      Object.fromEntries(
        files.map(([path, content]) => [path.normalize(path.startsWith('images') ? 'NFD' : 'NFC'), content]),
      ),
    )
    const found = Object.entries(boxesByPhoto(await loadSource(folder)))
    assert.equal(
      found.map(([path, boxes]) => [basename(path), boxes.length]).sort(),
      names.map((name) => [name, 1]).sort(),
      format,
    )
  }
})

test.run()
