// What is particular to one format or layout.
import {symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {loadLabels, loadSource} from '#core/steps/dataset/load.js'
import {assertRejects} from '../../../support/assert.js'
import {boxesByPhoto, datasetFiles, folderWith, JPEG, recordingReporter} from '../../../support/labels.js'

const ROW = '0 0.25 0.5 0.1 0.2\n'
const BOX = 'ripe 40 40 60 60'
const PHOTO = {name: 'a.jpg', boxes: [['ripe', 40, 40, 60, 60]]}
const yolo = (...stems) =>
  Object.fromEntries(
    stems.flatMap((stem) => [
      [`${stem}.jpg`, JPEG],
      [`${stem.replace('images', 'labels')}.txt`, ROW],
    ]),
  )
const cvat = (shapes) => ({
  'a.jpg': JPEG,
  'task.xml': `<annotations><image name="a.jpg">${shapes}</image></annotations>`,
})
const region = (value, fields) => ({original_width: 200, original_height: 100, value, ...fields})
const SQUARE = {x: 20, y: 40, width: 10, height: 20}
const studio = (...annotations) => ({
  'a.jpg': JPEG,
  'project.json': [{data: {photo: '/data/upload/3/0123abcd-a.jpg'}, annotations}],
})
const coco = (annotation, categories = [{id: 4, name: 'ripe'}]) => ({
  categories,
  images: [{id: '1', file_name: 'a.jpg'}],
  annotations: [{image_id: 1, category_id: 4, ...annotation}],
})

const via = (shape_attributes, region_attributes) => ({
  _via_img_metadata: {a: {filename: 'a.jpg', regions: {0: {shape_attributes, region_attributes}}}},
})
const VOC_BOX = '<bndbox><xmin>40</xmin><ymin>45</ymin><xmax>60</xmax><ymax>55</ymax></bndbox>'
const TURNED = 'ripe 45 40 55 60'
const voc = (object) => ({
  'a.jpg': JPEG,
  'a.xml': `<annotation><object><name>ripe</name>${object}</object></annotation>`,
})
const table = (text) => [{'a.jpg': JPEG, 'boxes.csv': text}, [BOX]]

const SHAPES = {
  "CVAT's rotation in COCO": [
    {'a.jpg': JPEG, 'x.json': coco({bbox: [40, 45, 20, 10], attributes: {rotation: 90}})},
    [TURNED],
  ],
  "CVAT's rotation in VOC": [
    voc(`${VOC_BOX}<attributes><attribute><name>rotation</name><value>90.0</value></attribute></attributes>`),
    [TURNED],
  ],
  "CVAT's rotation in LabelMe's XML": [voc(`${VOC_BOX}<attributes>rotation=90.0, size=big</attributes>`), [TURNED]],
  "roLabelImg's turned box": [
    voc('<robndbox><cx>50</cx><cy>50</cy><w>20</w><h>10</h><angle>1.570796</angle></robndbox>'),
    [TURNED],
  ],
  'XML in the encoding that it declares': [
    {
      'a.jpg': JPEG,
      'a.xml': Buffer.from(
        `<?xml version='1.0' encoding='GB2312'?><annotation><object><name>\xb2\xdd\xdd\xae</name>${VOC_BOX}</object></annotation>`,
        'latin1',
      ),
    },
    ['草莓 40 45 60 55'],
  ],
  "COCO's captions beside its instances": [
    {'a.jpg': JPEG, 'x.json': coco({bbox: [40, 40, 20, 20]}), 'captions.json': coco({caption: 'a berry'}, [])},
    [BOX],
  ],
  "a VIA project's checkbox": [
    {'a.jpg': JPEG, 'via.json': via({name: 'circle', cx: 50, cy: 50, r: 10}, {note: 'x', Class: {ripe: true}})},
    [BOX],
  ],
  "VIA's CSV": table(
    'filename,region_shape_attributes,region_attributes\na.jpg,"{""name"":""circle"",""cx"":50,""cy"":50,""r"":10}","{""fruit"":""ripe""}"',
  ),
  'a table with a title, tabs and sizes': table(
    'Row 7\n\nImage Name\tLabel\tX\tY\tWidth (px)\tHeight (px)\na.jpg\tripe\t40\t40\t20\t20',
  ),
  "makesense.ai's table": table(
    'label_name,bbox_x,bbox_y,bbox_width,bbox_height,image_name,image_width,image_height\nripe,40,40,20,20,a.jpg,200,100',
  ),
  'a table with headers in another language': table('Bild;Reife;xmin;ymin;xmax;ymax\na.jpg;ripe;40;40;60,0;60'),
  "RetinaNet's table, which has no headers": table('a.jpg,40,40,60,60,ripe'),
  'a table of centres in fractions': table(',image,class,x_center,y_center,width,height\n0,a.jpg,ripe,.25,.5,.1,.2'),
  'a table for one photo, without a class': [
    {'a.jpg': JPEG, 'a.csv': 'x,y,dx,dy\n40,40,20,20'},
    ['object 40 40 60 60'],
  ],
  'a Supervisely rectangle, which ends at its last pixel': [
    {
      'a.jpg': JPEG,
      'a.jpg.json': {
        size: {},
        objects: [
          {
            classTitle: 'ripe',
            geometryType: 'rectangle',
            points: {
              exterior: [
                [40, 40],
                [59, 59],
              ],
            },
          },
        ],
      },
    },
    [BOX],
  ],
  'YOLO rows with commas, semicolons and a polygon': [
    {'a.jpg': JPEG, 'classes.txt': 'ripe', 'a.txt': '0.0, 0.25, 0.5, 0.1, 0.2\r0;0,5;0,5;0,1;0,2\n0 0 0 .1 0 0 .3'},
    [BOX, 'ripe 90 40 110 60', 'ripe 0 0 20 30'],
  ],
  'YOLO rows with keypoints': [
    {'a.jpg': JPEG, 'data.yaml': 'names: [ripe]\nkpt_shape: [1, 2]', 'a.txt': '0 .25 .5 .1 .2 .9 .9'},
    [BOX],
  ],
  'YOLO classes called no and 1': [
    {'a.jpg': JPEG, 'data.yaml': 'names: {1: 1, 0: no}', 'a.txt': ROW},
    ['no 40 40 60 60'],
  ],
  "VOC's difficult boxes, parts, and Roboflow's counting from 1": [
    {
      'a.jpg': JPEG,
      'a.xml':
        '<annotation><source><database>roboflow.com</database></source><object><name>ripe</name><difficult>1</difficult><part><name>stalk</name></part><bndbox><xmin>41</xmin><xmax>61</xmax><ymin>41</ymin><ymax>61</ymax></bndbox></object></annotation>',
    },
    [`${BOX} ignore`],
  ],
  'a COCO crowd': [{'a.jpg': JPEG, 'x.json': coco({bbox: [40, 40, 20, 20], iscrowd: 1})}, [`${BOX} ignore`]],
  'a COCO polygon without a box': [{'a.jpg': JPEG, 'x.json': coco({segmentation: [[40, 50, 50, 40, 60, 60]]})}, [BOX]],
  'turned CVAT boxes, ellipses and masks': [
    cvat(
      '<box label="ripe" xtl="30" ytl="45" xbr="70" ybr="55" rotation="90"/><ellipse label="ripe" cx="50" cy="50" rx="20" ry="10" rotation="90"/><mask label="ripe" left="40" top="40" width="20" height="20"/><points label="ripe" points="1,2"/>',
    ),
    ['ripe 45 30 55 70', 'ripe 40 30 60 70', BOX],
  ],
  'a LabelMe circle': [
    {
      'a.jpg': JPEG,
      'a.json': {
        imagePath: 'old name.jpg',
        shapes: [
          {
            label: 'ripe',
            shape_type: 'circle',
            points: [
              [50, 50],
              [56, 58],
            ],
          },
        ],
      },
    },
    [BOX],
  ],
  'a Label Studio box turned about its corner': [
    studio({result: [region({...SQUARE, height: 10, rotation: 90, rectanglelabels: ['ripe']})]}),
    ['ripe 30 40 40 60'],
  ],
  'a Label Studio box with a separate label, after a skip': [
    studio(
      {result: [region(SQUARE, {id: 'r'}), region({...SQUARE, labels: ['ripe']}, {id: 'r'})]},
      {was_cancelled: true, result: []},
    ),
    [BOX],
  ],
  'Label Studio regions to which a script gave one id': [
    studio({result: [20, 50].map((x) => region({...SQUARE, x, rectanglelabels: ['ripe']}, {id: 'r'}))}),
    [BOX, 'ripe 100 40 120 60'],
  ],
  "Label Studio's JSON-MIN": [
    {'a.jpg': JPEG, 'min.json': [{image: 'a.jpg', annotation_id: 1, label: [{...SQUARE, rectanglelabels: ['ripe']}]}]},
    [BOX],
  ],
}

for (const [name, [files, boxes]] of Object.entries(SHAPES))
  test(`reads ${name}`, async () => assert.equal(boxesByPhoto(await loadSource(folderWith(files))), {'a.jpg': boxes}))

const NAMES = 'names: [ripe]\n'
const LAYOUTS = {
  'a stale path': {
    'data.yaml': `path: C:\\berries\ntrain: Images\\train\nval: /home/ana/berries/images/val\ntest:\n${NAMES}`,
    ...yolo('images/train/a', 'images/val/b'),
  },
  "Roboflow's paths": {
    'data.yaml': `train: ../train/images\nval: ../valid/images\ntest: ../test/images\n${NAMES}`,
    ...yolo('train/images/a', 'valid/images/b'),
  },
  'a config in its own folder': {
    'cfg/berries.yaml': `path: ../set\ntrain: [images/x]\nval: images/y\n${NAMES}`,
    ...yolo('set/images/x/a', 'set/images/y/b'),
  },
  'lists of photos': {
    'data.yaml': `train: 1.txt\nval: 2.txt\n${NAMES}`,
    '1.txt': './images/a.jpg',
    '2.txt': '\ufeffD:\\x\\b.jpg\r\n',
    ...yolo('images/a', 'images/b', 'images/c'),
  },
  Darknet: {
    'obj.data': 'train = data/train.txt\nvalid = data/test.txt\nnames = data/obj.names',
    'obj.names': 'ripe',
    'train.txt': 'data/obj/a.jpg',
    'test.txt': 'data/obj/b.jpg',
    ...yolo('obj/a', 'obj/b'),
  },
  'a config that lists photos': {
    'data.yaml': `train: [images/a.jpg]\nval: [images/b.jpg]\n${NAMES}`,
    ...yolo('images/a', 'images/b'),
  },
  'a config whose folders were never made': {
    'data.yaml': `train: x/train\nval: x/val\n${NAMES}`,
    ...yolo('set/training/a', 'set/valid/b'),
  },
  "CVAT's YOLO export, with the photos apart": {
    'obj.data': 'train = data/train.txt\nvalid = data/valid.txt\nnames = data/obj.names',
    'obj.names': 'ripe',
    'train.txt': 'data/obj_train_data/a.jpg',
    'valid.txt': 'data/obj_valid_data/b.jpg',
    'obj_train_data/a.txt': ROW,
    'obj_valid_data/b.txt': ROW,
    'mine/a.jpg': JPEG,
    'mine/b.jpg': JPEG,
  },
  'folders alone': {'classes.txt': 'ripe', ...yolo('Train/a', 'validation/b')},
  "VOC's image sets": {
    ...datasetFiles('voc', [PHOTO, {...PHOTO, name: 'b.jpg'}]),
    'ImageSets/Main/trainval.txt': 'a\nb',
    'ImageSets/Main/val.txt': 'b',
    'SegmentationClass/a.png': JPEG,
  },
  "COCO's own folders": {
    'train2017/a.jpg': JPEG,
    'val2017/a.jpg': JPEG,
    'annotations/instances_train2017.json': coco({bbox: [40, 40, 20, 20]}, [
      {id: 0, name: 'berries'},
      {id: 4, name: 'ripe', supercategory: 'berries'},
    ]),
    'annotations/instances_val2017.json': coco({bbox: [40, 40, 20, 20]}),
  },
}

for (const [name, files] of Object.entries(LAYOUTS)) {
  test(`finds the splits of ${name}`, async () => {
    const manifest = await loadSource(folderWith(files))
    assert.equal(manifest.classes, ['ripe'])
    assert.equal(
      manifest.images.map(({split}) => split),
      ['train', 'val'],
    )
    assert.equal(Object.values(boxesByPhoto(manifest)), [[BOX], [BOX]])
  })
}

test('reads one part of a dataset, with the labels and names around it', async () => {
  const folder = folderWith(LAYOUTS['a stale path'])
  for (const part of ['images/val', 'labels/val', 'labels/val/b.txt'])
    assert.equal(Object.values(boxesByPhoto(await loadSource(join(folder, part)))), [[BOX]], part)
  const file = join(folderWith(LAYOUTS["COCO's own folders"]), 'annotations/instances_val2017.json')
  assert.equal(boxesByPhoto(await loadSource(file)), {'val2017/a.jpg': [BOX]})
})

test('follows a link to photos, but not round a loop', async () => {
  const folder = folderWith({'classes.txt': 'ripe', 'labels/a.txt': ROW})
  symlinkSync(folderWith({'a.jpg': JPEG}), join(folder, 'images'), 'junction')
  symlinkSync(folder, join(folder, 'loop'), 'junction')
  assert.equal(boxesByPhoto(await loadSource(folder)), {'images/a.jpg': [BOX]})
})

const bomb = [
  'a: &a [x, x, x, x, x]',
  ...[...'bcdefghij'].map((key, n) => `${key}: &${key} [${Array(9).fill(`*${'abcdefghi'[n]}`)}]`),
]
const REFUSALS = {
  'a label that fits two photos': [{...yolo('a'), 'a.png': JPEG}, /a\.txt could be for .*a\.jpg, .*a\.png/],
  'two files that disagree': [
    {'a.jpg': JPEG, 'new.json': coco({bbox: [0, 0, 9, 9]}), 'old.json': coco({bbox: [50, 50, 9, 9]})},
    /old\.json:\d+: .*differently from .*new\.json/,
  ],
  'a score on one row': [{...yolo('a'), 'a.txt': `${ROW}0 .5 .5 .1 .1 .9`}, /a\.txt:2: the box has a score/],
  'a listed photo that is missing': [
    {...LAYOUTS['lists of photos'], '1.txt': 'images/a.jpg\nimages/z.jpg'},
    /1\.txt:2: the photo images\/z\.jpg is not there/,
  ],
  'a wrong count of classes': [
    {...yolo('a'), 'data.yaml': `nc: 2\n${NAMES}`},
    /data\.yaml: nc is 2, but there are 1 names/,
  ],
  'broken YAML': [{...yolo('a'), 'data.yaml': 'train: .\nnames: [ripe\nval: x'}, /data\.yaml:\d: not valid YAML/],
  'YAML aliases without end': [{...yolo('a'), 'data.yaml': bomb.join('\n')}, /not valid YAML.*alias/],
  'XML entities': [
    {'a.jpg': JPEG, 'a.xml': '<!DOCTYPE annotation [<!ENTITY x SYSTEM "a.jpg">]>\n<annotation>&x;</annotation>'},
    /a\.xml:2: not valid XML: undefined entity/,
  ],
  'deep XML': [{'a.xml': '<annotation>'.repeat(1e5)}, /nested more than 64/],
  'deep JSON': [{'a.json': `{"shapes":${'['.repeat(1e5)}`}, /nested more than 64/],
  "Python's NaN in JSON": [
    {'x.json': '{"annotations": [\n{"bbox": [NaN]}]}'},
    /x\.json:2: not valid JSON: invalid symbol at NaN/,
  ],
  'a class in an old code page': [
    {...yolo('a'), 'classes.txt': Buffer.from('mûre', 'latin1')},
    /classes\.txt: .*save its file as UTF-8/,
  ],
  'an unknown encoding': [
    {'a.jpg': JPEG, 'a.xml': '<?xml version="1.0" encoding="x"?><annotation/>'},
    /encoding x is unknown/,
  ],
  'a class that VIA could have in two attributes': [
    {'a.jpg': JPEG, 'via.json': via({name: 'circle', cx: 50, cy: 50, r: 10}, {colour: 'red', size: 'big'})},
    /any of colour, size could be the class/,
  ],
  'a class that a table could have in two columns': [
    {'a.jpg': JPEG, 'a.csv': 'x,y,w,h,colour,by\n1,1,9,9,red,me'},
    /any of colour, by/,
  ],
  'a comma that may mark thousands': [
    {'a.jpg': JPEG, 'x.csv': 'file,class,xmin,ymin,xmax,ymax\na.jpg,ripe,0,0,"1,024",9'},
    /x\.csv:2: xmax is 1,024/,
  ],
  'several datasets': [{'x/data.yaml': NAMES, 'y/data.yaml': NAMES}, /several datasets/],
  'an empty folder': [{'readme.txt': 'Soon.'}, /holds no photos/],
  'photos alone': [{'a.jpg': JPEG}, /holds no labelled photos/],
  predictions: [{...yolo('a'), 'a.txt': '0 .5 .5 .1 .1 .9'}, /holds predictions/],
  'a manifest with a stray class': [
    {
      'manifest.json': {
        format: 'strawberry.manifest',
        version: 1,
        root: '.',
        classes: [],
        images: [{path: 'a.jpg', width: 9, height: 9, boxes: [{class: 'x', xyxy: [0, 0, 1, 1]}]}],
      },
    },
    /a\.jpg.*"x" is not among/,
  ],
}

for (const [name, [files, message]] of Object.entries(REFUSALS))
  test(`refuses ${name} as labels`, async () => void (await assertRejects(loadLabels(folderWith(files)), message)))

const stems = (count, prefix) => Array.from({length: count}, (_, index) => `${prefix}${index}`)
const bare = (count, prefix = 'bare') => Object.fromEntries(stems(count, prefix).map((stem) => [`${stem}.jpg`, JPEG]))
const labelled = (count) => ({'classes.txt': 'ripe', ...yolo(...stems(count, 'a'))})
const UNSUBMITTED = {
  'a.jpg': JPEG,
  'b.jpg': JPEG,
  'p.json': [
    {data: {image: 'a.jpg'}, annotations: [{result: []}]},
    {data: {image: 'b.jpg'}, annotations: []},
  ],
}
const COVERAGE = [
  ['one of three is background', {...labelled(2), ...bare(1)}, 3, 3],
  ['a fifth is background', {...labelled(12), ...bare(3)}, 15, 15],
  ['over a fifth is unlabelled', {...labelled(11), ...bare(3)}, 11, 14],
  ['a folder that nobody labelled is unlabelled', {...labelled(20), ...bare(3, 'later/')}, 20, 23],
  ['a photo that COCO does not list is unlabelled', {...datasetFiles('coco', [PHOTO]), ...bare(1, 'images/b')}, 1, 2],
  ['a task that was never submitted is unlabelled', UNSUBMITTED, 1, 2],
]

for (const [name, files, kept, all] of COVERAGE) {
  test(`of photos without labels, ${name}`, async () => {
    const [folder, reporter] = [folderWith(files), recordingReporter()]
    assert.is((await loadSource(folder, {reporter})).images.length, kept)
    assert.match(
      reporter.said.join(),
      kept === all ? /taken as background/ : `Left out, as unlabelled, ${all - kept} photo`,
    )
    assert.is((await loadSource(folder, {unlabelled: 'background'})).images.length, all)
  })
}

const UNDERSTOOD_NOT = [
  ['files of other names', {'img_1.jpg': JPEG, 'label_1.txt': ROW}, /No photo for .*label_1\.txt/],
  ['one misnamed file among many', {...labelled(9), 'b.jpg': JPEG, 'bb.txt': ROW}, /No photo for .*bb\.txt/],
  ['JSON of an unknown tool', {...labelled(9), 'b.jpg': JPEG, 'b.json': {marks: []}}, /Not understood.*b\.json/],
  ['a table of other things', {'b.jpg': JPEG, 'all.csv': 'photo,mask\nb.jpg,1 2'}, /Not understood.*all\.csv/],
  [
    'a manifest in their folder',
    {'b.jpg': JPEG, 'farm.json': {format: 'strawberry.manifest'}},
    /1 manifest: .*farm\.json/,
  ],
  ['a list of an unknown tool', {'b.jpg': JPEG, 'labels.json': [{name: 'b.jpg'}]}, /Not understood.*labels\.json/],
  ['a zip file', {'b.jpg': JPEG, 'job.zip': 'x'}, /job\.zip.*name it as the source/],
  ['pictures of masks', {'img/b.png': JPEG, 'label/b.png': JPEG}, /Not understood.*label\/b\.png/],
  ['points alone', cvat('<points label="ripe" points="5,5"/>'), /Only points.*a\.jpg/],
]

for (const [name, files, cause] of UNDERSTOOD_NOT) {
  test(`neither takes nor advises background for photos labelled by ${name}`, async () => {
    const reporter = recordingReporter()
    const {images} = await loadSource(folderWith(files), {unlabelled: 'skip', reporter})
    assert.ok(images.every(({boxes}) => boxes.length > 0))
    assert.match(reporter.said.join(), cause)
    assert.not.match(reporter.said.join(), /background/)
  })
}

test('warns of labels that are mostly blank, or mostly ignored', async () => {
  const reporter = recordingReporter()
  await loadLabels(folderWith({...labelled(4), 'a0.txt': '', 'a1.txt': '', 'a2.txt': '\n'}), {reporter})
  await loadLabels(folderWith({'a.jpg': JPEG, 'x.json': coco({bbox: [0, 0, 9, 9], iscrowd: 1})}), {reporter})
  assert.match(reporter.said.join(), /^3 of 4 photos have no boxes.*1 of 1 box are marked as crowds/)
})

test("reads CVAT's tracks as boxes on the frames' photos", async () => {
  const box = (frame, left, outside) =>
    `<box frame="${frame}" outside="${outside}" xtl="${left}" ytl="40" xbr="${left + 20}" ybr="60"/>`
  const meta = '<meta><job><size>4</size><start_frame>10</start_frame><frame_filter>step=5</frame_filter></job></meta>'
  const track = `<track id="3" label="ripe">${box(10, 40, 0)}${box(20, 60, 1)}</track>`
  const labels = {'annotations.xml': `<annotations>${meta}${track}</annotations>`}
  const frames = Object.fromEntries([10, 15, 20, 25].map((frame) => [`images/frame_0000${frame}.PNG`, JPEG]))
  const {images} = await loadSource(folderWith({...labels, ...frames}))
  assert.equal(
    images.map(({boxes}) => boxes),
    [[{class: 'ripe', xyxy: [40, 40, 60, 60], id: 3}], [{class: 'ripe', xyxy: [50, 40, 70, 60], id: 3}], [], []],
  )
  await assertRejects(loadSource(folderWith(labels)), /1 fault[\s\S]*photos of 4 frames.*Save images/)
})

test('warns of a YOLO label without a photo, and of classes without names', async () => {
  const reporter = recordingReporter()
  const manifest = await loadSource(folderWith({...yolo('a'), 'gone.txt': ROW}), {reporter})
  assert.equal(manifest.classes, ['0'])
  assert.match(reporter.said.join(), /No photo for 1 label file: .*gone\.txt.*No classes\.txt/)
})

test.run()
