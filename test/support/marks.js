// One L-shaped fruit on a photo `a.jpg` of 200×100, as each tool stores its outline, points and attributes.
import {deflateSync} from 'node:zlib'
import sharp from 'sharp'

export const isInFruit = (x, y) => x >= 40 && y >= 40 && y < 60 && x < (y < 50 ? 50 : 60)
export const TIP = [45, 55]

const RING = [40, 40, 50, 40, 50, 50, 60, 50, 60, 60, 40, 60]
const PARTS = [
  [40, 40, 50, 40, 50, 50, 40, 50],
  [40, 50, 60, 50, 60, 60, 40, 60],
]
const pairs = (ring) => ring.flatMap((x, at) => (at % 2 ? [] : [[x, ring[at + 1]]]))
const fractions = (ring) => ring.map((value, at) => value / (at % 2 ? 100 : 200))

async function picture(left, top, width, height) {
  const pixel = (_, at) => 255 * isInFruit(left + (at % width), top + Math.floor(at / width))
  return sharp(Buffer.from(Array.from({length: width * height}, pixel)), {raw: {width, height, channels: 1}})
    .png()
    .toBuffer()
}
const [CROP, WHOLE] = [await picture(40, 40, 20, 20), await picture(0, 0, 200, 100)]

/** Made by pycocotools' `mask.encode`. */
const COCO_COUNTS = 'Xn3d0`200000000000000000:F000000000000000000nc='
/** Made by Label Studio's `mask2rle`. */
const BRUSH = Buffer.from(
  'AAE4gDkb/32fAMT//AvcAxP/8C9wDE//wL3AMT//AvcAxP/8C9wDE//wL3AMT//AvcAxP/8C9wDE//wL3AMT//AvcAyf/8CzwDJ//wLPAMn//As8Ayf/8CzwDJ//wLPAMn//As8Ayf/8CzwDJ//wLPAMn//As8Ayf/9/LwAA',
  'base64',
)

const coco = (annotation) => ({
  categories: [{id: 1, name: 'ripe', keypoints: ['calyx', 'tip']}],
  images: [{id: 1, file_name: 'a.jpg'}],
  annotations: [{image_id: 1, category_id: 1, bbox: [40, 40, 20, 20], ...annotation}],
})
const KEYPOINTS = {keypoints: [0, 0, 0, ...TIP, 2]}
const cvat = (shapes) => ({
  'a.xml': `<annotations><meta><job><labels><label><name>ripe</name></label><label><name>tip</name></label></labels></job></meta><image name="a.jpg">${shapes}</image></annotations>`,
})
const CVAT_POINT = `<points label="tip" points="${TIP}"/>`
const labelMe = (...shapes) => ({'a.json': {shapes: [...shapes, {label: 'tip', shape_type: 'point', points: [TIP]}]}})
const studio = (value) => {
  const results = [
    {id: 'r', value},
    {id: 'r', from_name: 'variety', value: {choices: ['Polka']}},
    {id: 'p', parentID: 'r', value: {x: 22.5, y: 55, width: 1, keypointlabels: ['tip']}},
  ]
  const result = results.map((each) => ({original_width: 200, original_height: 100, ...each}))
  return {'tasks.json': [{data: {image: 'a.jpg'}, annotations: [{result}]}]}
}
const VARIETY = {variety: 'Polka'}

/** A name says what the files hold besides the box: an outline, a point, attributes. */
export const MARKED = {
  'YOLO with an outline': {'classes.txt': 'ripe', 'a.txt': `0 ${fractions(RING).join(' ')}`},
  'YOLO with a point': {
    'data.yaml': 'names: [ripe]\nkpt_shape: [2, 3]\nkpt_names: {0: [calyx, tip]}',
    'a.txt': `0 .25 .5 .1 .2 0 0 0 ${fractions(TIP).join(' ')} 2`,
  },
  'NDJSON with an outline': {
    'a.ndjson': `{"type":"dataset","class_names":{"0":"ripe"}}\n{"file":"a.jpg","annotations":{"segments":[[0,${fractions(RING)}]]}}`,
  },
  'COCO with an outline in parts, a point and attributes': {
    'x.json': coco({segmentation: PARTS, ...KEYPOINTS, attributes: {occluded: false, ...VARIETY}}),
  },
  "COCO with CVAT's mask for an outline, and attributes": {
    'x.json': coco({segmentation: {size: [100, 200], counts: COCO_COUNTS}, iscrowd: 1, attributes: VARIETY}),
  },
  'COCO with an outline, and a point in a second file': {
    'instances.json': coco({segmentation: [RING]}),
    'person_keypoints_default.json': coco(KEYPOINTS),
  },
  'CVAT with an outline in parts, a point and attributes': cvat(
    `${PARTS.map((ring) => `<polygon label="ripe" group_id="2" points="${pairs(ring).join(';')}"><attribute name="variety">Polka</attribute></polygon>`).join('')}${CVAT_POINT}`,
  ),
  'CVAT with a mask for an outline, and a point in a skeleton': cvat(
    `<mask label="ripe" left="40" top="40" width="20" height="20" rle="0, ${'10, '.repeat(20)}200"/><skeleton label="stalk">${CVAT_POINT}<points label="calyx" outside="1" points="1,1"/></skeleton>`,
  ),
  'VOC with an outline and attributes': {
    'a.xml': `<annotation><object><name>ripe</name><polygon>${pairs(RING)
      .map(([x, y]) => `<pt><x>${x}</x><y>${y}</y></pt>`)
      .join('')}</polygon><attributes>variety=Polka</attributes></object></annotation>`,
  },
  'LabelMe with an outline in parts, a point and attributes': labelMe(
    ...PARTS.map((ring) => ({
      label: 'ripe',
      group_id: 0,
      shape_type: 'polygon',
      points: pairs(ring),
      attributes: VARIETY,
    })),
  ),
  'LabelMe with a mask for an outline, and a point': labelMe({
    label: 'ripe',
    shape_type: 'mask',
    points: pairs([40, 40, 59, 59]),
    mask: CROP.toString('base64'),
  }),
  'Label Studio with a brush for an outline, a point and attributes': studio({rle: [...BRUSH], brushlabels: ['ripe']}),
  'Label Studio with a picture for an outline, a point and attributes': studio({
    imageDataURL: `data:image/png;base64,${WHOLE.toString('base64')}`,
    bitmasklabels: ['ripe'],
  }),
  'JSON-MIN with an outline in parts': {
    'min.json': [
      {
        image: 'a.jpg',
        annotation_id: 1,
        label: [{x: 20, y: 40, width: 10, height: 20, rectanglelabels: ['ripe']}],
        outline: PARTS.map((ring) => ({points: pairs(ring).map(([x, y]) => [x / 2, y]), polygonlabels: ['ripe']})),
      },
    ],
  },
  'LabelMe with a box and an outline in no group, and a point': labelMe(
    {label: 'ripe', shape_type: 'polygon', points: pairs(RING)},
    {label: 'ripe', shape_type: 'rectangle', points: pairs([40, 40, 60, 60])},
  ),
  'Supervisely with a mask for an outline, and attributes': {
    'a.jpg.json': {
      size: {width: 200, height: 100},
      objects: [
        {
          classTitle: 'ripe',
          geometryType: 'bitmap',
          tags: [{name: 'variety', value: 'Polka'}],
          bitmap: {origin: [40, 40], data: deflateSync(CROP).toString('base64')},
        },
      ],
    },
  },
  'VIA with an outline and attributes': {
    'via.json': {
      a: {
        filename: 'a.jpg',
        regions: [
          {
            shape_attributes: {
              name: 'polygon',
              all_points_x: pairs(RING).map(([x]) => x),
              all_points_y: pairs(RING).map(([, y]) => y),
            },
            region_attributes: {label: 'ripe', ...VARIETY},
          },
        ],
      },
    },
  },
}
