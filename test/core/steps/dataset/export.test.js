import {existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import sharp from 'sharp'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {asInput} from '#core/base/documents/document.js'
import {createManifest} from '#core/base/documents/manifest.js'
import {exportDataset, WRITERS} from '#core/steps/dataset/export/export.js'
import {EXPORT_FORMATS} from '#core/steps/dataset/export/formats.js'
import {loadLabels, loadSource} from '#core/steps/dataset/load.js'
import {assertRejects} from '../../../support/assert.js'
import {boxesByPhoto, folderWith, JPEG, plainPhoto, recordingReporter} from '../../../support/labels.js'
import {scratchFolder} from '../../../support/scratch.js'

const PATHS = [
  'x/IMG_1.JPG',
  'y/IMG_1.JPG',
  'y/img_1.png',
  'x_IMG_1.jpg',
  'a.jpg',
  'a.jpg.png',
  'classes.jpg',
  'val.jpg',
  '# 5% & <é>.jpg',
  'x/.jpg.jpg',
]
const CLASSES = ['ripe', 'no', '1', 'half ripe', '<a href="x">&amp;', "いちご: it's"]
const root = folderWith(Object.fromEntries(PATHS.map((path) => [path, JPEG])))
const BOX = {class: 'ripe', xyxy: [40, 40, 60, 60]}

const manifestOf = (images, fields) =>
  createManifest({
    root,
    classes: CLASSES,
    images: images.map((image) => ({path: 'a.jpg', width: 200, height: 100, boxes: [BOX], ...image})),
    ...fields,
  })
const newFolder = () => join(scratchFolder(), 'out')

const span = (side) =>
  fc
    .tuple(fc.nat((side - 2) * 100), fc.integer({min: 200, max: side * 100}))
    .map(([start, length]) => [start / 100, Math.min(side * 100, start + length) / 100])
const box = fc.tuple(fc.constantFrom(...CLASSES), span(200), span(100), fc.boolean())
const photo = fc.record({
  path: fc.constantFrom(...PATHS),
  split: fc.constantFrom('train', 'val', 'test', undefined),
  boxes: fc.uniqueArray(box, {maxLength: 4, selector: (parts) => parts.slice(0, 3).join()}),
})

for (const format of EXPORT_FORMATS) {
  test(`${format} reads back to the same boxes and splits`, async () => {
    const keepsIgnore = ['coco', 'voc', 'cvat'].includes(format)
    const toBox = ([name, [left, right], [top, bottom], ignore]) => ({
      class: name,
      xyxy: [left, top, right, bottom],
      ignore: ignore && keepsIgnore,
    })
    const contents = (manifest) =>
      Object.values(boxesByPhoto(manifest))
        .map((boxes, n) => [manifest.images[n].split, ...boxes].join('|'))
        .sort()
    const property = fc.asyncProperty(
      fc.uniqueArray(photo, {minLength: 1, selector: ({path}) => path}),
      async (photos) => {
        const source = manifestOf(photos.map((image) => ({...image, boxes: image.boxes.map(toBox)})))
        const copy = await exportDataset(source, format, {out: newFolder()})
        const again = await loadLabels(copy.root)
        assert.equal(contents(again), contents(source))
        assert.equal(boxesByPhoto(again), boxesByPhoto(copy))
        if (format !== 'label-studio') assert.equal(again.classes, CLASSES)
      },
    )
    await fc.assert(property, {seed: 1, numRuns: 12})
  })
}

test('writes the values that each format defines', async () => {
  const written = async (format, path) =>
    readFileSync(
      join((await exportDataset(manifestOf([{split: 'val'}]), format, {out: newFolder()})).root, path),
      'utf8',
    )
  assert.is(await written('yolo', 'labels/val/a.txt'), '0 0.25 0.5 0.1 0.2\n')
  assert.match(await written('yolo', 'data.yaml'), '- "no"')
  const [annotation] = JSON.parse(await written('coco', 'annotations/instances_val.json')).annotations
  assert.equal(annotation, {
    id: 1,
    image_id: 1,
    category_id: 1,
    bbox: [40, 40, 20, 20],
    area: 400,
    segmentation: [],
    iscrowd: 0,
  })
})

test('pre-labels are labels in CVAT, and stay predictions in Label Studio until submitted', async () => {
  const source = manifestOf([{boxes: [{...BOX, score: 0.5}]}, {path: 'val.jpg', boxes: undefined, error: 'cut short'}])
  const readBack = async (format) =>
    (await loadSource((await exportDataset(source, format, {out: newFolder()})).root)).images.map(({boxes}) => boxes)
  assert.equal(await readBack('cvat'), [[BOX]])
  assert.equal(await readBack('label-studio'), [[{...BOX, score: 0.5}]])
})

test('knows pre-labels in any format until they are corrected', async () => {
  const source = manifestOf([{boxes: [{...BOX, score: 0.5}]}])
  for (const [format, file] of Object.entries({
    cvat: 'annotations.xml',
    voc: 'Annotations/a.xml',
    yolo: 'labels/unsplit/a.txt',
  })) {
    const {root} = await exportDataset(source, format, {out: newFolder()})
    const warnings = async () => {
      const reporter = recordingReporter()
      await loadLabels(asInput(await loadSource(root)), {reporter})
      return reporter.said.join()
    }
    const edit = (from, to) => writeFileSync(join(root, file), readFileSync(join(root, file), 'utf8').replace(from, to))
    assert.match(await warnings(), /1 of 1 photo with boxes hold uncorrected pre-labels/, format)
    edit('source="auto"', 'source="file"')
    assert.match(await warnings(), /uncorrected/, format)
    edit(/40|0\.25/, (value) => value * 1.1)
    assert.is(await warnings(), '', format)
  }
})

test("keeps a photo's folders for correcting, and names it to CVAT by its path in `images`", async () => {
  const source = manifestOf([{path: 'y/IMG_1.JPG', split: 'train'}, {path: 'x/IMG_1.JPG', split: 'val'}, {}])
  const {root} = await exportDataset(source, 'cvat', {out: newFolder()})
  const names = readFileSync(join(root, 'annotations.xml'), 'utf8').match(/(?<=<image id="\d" name=")[^"]*/g)
  assert.equal(names, ['train/y/IMG_1.JPG', 'val/x/IMG_1.JPG', 'a.jpg'])
  for (const name of names) assert.ok(existsSync(join(root, 'images', name)))
})

test("keeps Label Studio's percentages within 100", () => {
  const images = Array.from({length: 500}, (_, n) => {
    const [width, height] = [n + 300, n + 700]
    return {width, height, boxes: [0, n / 7].map((start) => ({class: 'ripe', xyxy: [start, start, width, height]}))}
  })
  const [[, text]] = WRITERS['label-studio'].files(manifestOf(images))
  for (const {value} of JSON.parse(text).flatMap((task) => task.annotations[0].result))
    assert.ok(value.x + value.width <= 100 && value.y + value.height <= 100 && value.x + value.width > 99.999)
})

test('needs force to lose labelled or ignore', async () => {
  const out = newFolder()
  await assertRejects(
    exportDataset(manifestOf([{labelled: ['ripe']}]), 'coco', {out}),
    /cannot store `labelled`[\s\S]*--force/,
  )
  const crowded = manifestOf([{boxes: [{...BOX, ignore: true}]}])
  await assertRejects(exportDataset(crowded, 'yolo', {out}), /cannot store `ignore`/)
  assert.not(existsSync(out))
  assert.equal((await exportDataset(crowded, 'yolo', {out, force: true})).images[0].boxes, [])
})

test('replaces its own export, but not one that was corrected, nor the photos', async () => {
  const out = newFolder()
  await exportDataset(manifestOf([{}, {path: 'val.jpg'}]), 'voc', {out})
  await exportDataset(manifestOf([{}]), 'voc', {out})
  assert.equal(readdirSync(join(out, 'Annotations')), ['a.xml'])
  writeFileSync(join(out, 'Annotations/a.xml'), 'corrected')
  await assertRejects(exportDataset(manifestOf([{}]), 'voc', {out}), /changed files, such as Annotations\/a\.xml/)
  writeFileSync(join(out, 'notes.md'), 'mine')
  await exportDataset(manifestOf([{}]), 'voc', {out, force: true})
  assert.is(readFileSync(join(out, 'notes.md'), 'utf8'), 'mine')
  await assertRejects(exportDataset(manifestOf([{}]), 'voc', {out: root, force: true}), /holds the photos/)
})

test('turns a photo upright, for tools that ignore EXIF', async () => {
  const folder = folderWith({'a.jpg': await plainPhoto(100, 200).withMetadata({orientation: 8}).jpeg().toBuffer()})
  const copy = await exportDataset(manifestOf([{}], {root: folder}), 'coco', {out: newFolder()})
  const {width, height, orientation} = await sharp(join(copy.root, copy.images[0].path)).metadata()
  assert.equal([width, height, orientation], [200, 100, undefined])
})

test.run()
