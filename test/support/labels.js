// Small datasets in every format, written by hand and apart from the product's own writers.
import {mkdirSync, writeFileSync} from 'node:fs'
import {dirname, join, parse} from 'node:path'
import sharp from 'sharp'
import {scratchFolder} from './scratch.js'

export const plainPhoto = (width = 200, height = 100, background = 'green') =>
  sharp({create: {width, height, channels: 3, background}})

export const JPEG = await plainPhoto().jpeg().toBuffer()

/** A new folder with these files. Anything but text and bytes is saved as JSON. */
export function folderWith(files, folder = scratchFolder()) {
  for (const [path, content] of Object.entries(files)) {
    if (content === undefined) continue
    mkdirSync(dirname(join(folder, path)), {recursive: true})
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
    writeFileSync(join(folder, path), isRaw ? content : JSON.stringify(content, null, 1))
  }
  return folder
}

/** Each photo's path with its boxes as `class left top right bottom`. */
export function boxesByPhoto({images}) {
  const text = (box) => [box.class, ...box.xyxy, ...(box.ignore ? ['ignore'] : [])].join(' ')
  return Object.fromEntries(images.map(({path, boxes}) => [path.normalize(), boxes.map(text)]))
}

export function recordingReporter() {
  const said = []
  return {said, note: (text) => said.push(text), warn: (text) => said.push(text), progress() {}}
}

const stem = (name) => name.slice(0, -parse(name).ext.length)
const perPhoto = (extension, write) => (photos) =>
  Object.fromEntries(photos.map((photo) => [`labels/${stem(photo.name)}.${extension}`, write(photo)]))
const idOf = (name) => ({ripe: 0, unripe: 1})[name.trim().toLowerCase()] ?? 7
const fractions = ([, left, top, right, bottom], [width, height]) => [
  left / width,
  top / height,
  right / width,
  bottom / height,
]

const byCentre = ([left, top, right, bottom]) => [
  (left + right) / 2,
  (top + bottom) / 2,
  Math.abs(right - left),
  Math.abs(bottom - top),
]

const WRITERS = {
  yolo: (photos, spell) => ({
    'classes.txt': 'ripe\nunripe\n',
    ...perPhoto('txt', ({boxes, size}) => {
      return boxes.map((box) => `${idOf(box[0])} ${byCentre(fractions(box, size)).map(spell).join(' ')}\n`).join('')
    })(photos),
  }),
  voc: (photos, spell) =>
    perPhoto('xml', ({reference, boxes, stated: [width, height]}) => {
      const corners = (values) =>
        ['xmin', 'ymin', 'xmax', 'ymax'].map((tag, n) => `<${tag}>${spell(values[n])}</${tag}>`)
      const objects = boxes.map(
        ([name, ...values]) => `<object><name>${name}</name><bndbox>${corners(values).join('')}</bndbox></object>\n`,
      )
      return `<annotation><filename>${reference}</filename><size><width>${width}</width><height>${height}</height></size>\n${objects.join('')}</annotation>\n`
    })(photos),
  labelme: (photos, spell) =>
    perPhoto('json', ({reference, boxes, stated: [imageWidth, imageHeight]}) => ({
      shapes: boxes.map(([label, ...values]) => ({
        label,
        shape_type: 'rectangle',
        points: [values.slice(0, 2).map(spell), values.slice(2).map(spell)],
      })),
      imagePath: reference,
      imageWidth,
      imageHeight,
    }))(photos),
  coco: (photos, spell) => ({
    'labels/all.json': {
      categories: [
        {id: 0, name: 'ripe'},
        {id: 1, name: 'unripe'},
      ],
      images: photos.map(({reference, stated: [width, height]}, id) => ({id, file_name: reference, width, height})),
      annotations: photos.flatMap(({boxes}, id) =>
        boxes.map(([name, left, top, right, bottom]) => ({
          image_id: id,
          category_id: idOf(name),
          bbox: [left, top, right - left, bottom - top].map(spell),
        })),
      ),
    },
  }),
  cvat: (photos, spell) => {
    const corners = (values) => ['xtl', 'ytl', 'xbr', 'ybr'].map((key, n) => `${key}="${spell(values[n])}"`).join(' ')
    const image = ({reference, boxes, stated: [width, height]}) =>
      `<image name="${reference}" width="${width}" height="${height}">\n${boxes.map(([name, ...values]) => `<box label="${name}" ${corners(values)}/>\n`).join('')}</image>\n`
    const labels = '<label><name>ripe</name></label><label><name>unripe</name></label>'
    return {
      'labels/all.xml': `<annotations><meta><job><labels>${labels}</labels></job></meta>\n${photos.map(image).join('')}</annotations>\n`,
    }
  },
  'label-studio': (photos, spell) => ({
    'labels/all.json': photos.map(({reference, boxes, size}) => {
      const result = boxes.map((box) => {
        const [left, top, right, bottom] = fractions(box, size).map((value) => value * 100)
        const [x, y, width, height] = [left, top, right - left, bottom - top].map(spell)
        return {value: {x, y, width, height, rectanglelabels: [box[0]]}}
      })
      return {data: {image: reference}, annotations: [{result}]}
    }),
  }),
  csv: (photos, spell) => ({
    'labels/all.csv': [
      'filename;width;height;class;xmin;ymin;xmax;ymax\n',
      ...photos.flatMap(({reference, boxes, stated}) =>
        boxes.map(([name, ...values]) => `${[reference, ...stated, name, ...values.map(spell)].join(';')}\n`),
      ),
    ].join(''),
  }),
  'create-ml': (photos, spell) => ({
    'labels/all.json': photos.map(({reference, boxes}) => ({
      image: reference,
      annotations: boxes.map(([label, ...values]) => {
        const [x, y, width, height] = byCentre(values).map(spell)
        return {label, coordinates: {x, y, width, height}}
      }),
    })),
  }),
  via: (photos, spell) => {
    const region = ([fruit, left, top, right, bottom]) => {
      const [x, y, width, height] = [left, top, right - left, bottom - top].map(spell)
      return {shape_attributes: {name: 'rect', x, y, width, height}, region_attributes: {fruit}}
    }
    const item = ({reference, boxes}) => [`${reference}123`, {filename: reference, regions: boxes.map(region)}]
    return {'labels/all.json': Object.fromEntries(photos.map(item))}
  },
  supervisely: (photos, spell) => {
    const object = ([classTitle, left, top, right, bottom]) => ({
      classTitle,
      geometryType: 'polygon',
      points: {
        exterior: [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
        ].map((point) => point.map(spell)),
      },
    })
    const file = ({name, boxes, stated: [width, height]}) => [
      `labels/${name}.json`,
      {tags: [], size: {width, height}, objects: boxes.map(object)},
    ]
    return Object.fromEntries(photos.map(file))
  },
  kitti: (photos, spell) =>
    perPhoto('txt', ({boxes}) =>
      boxes.map(([name, ...values]) => `${name} 0 0 0 ${values.map(spell).join(' ')} 0 0 0 0 0 0 0\n`).join(''),
    )(photos),
  ndjson: (photos, spell) => {
    const line = ({reference, boxes, size}) => ({
      type: 'image',
      file: reference,
      annotations: {boxes: boxes.map((box) => [idOf(box[0]), ...byCentre(fractions(box, size)).map(spell)])},
    })
    const lines = [{type: 'dataset', class_names: {0: 'ripe', 1: 'unripe'}}, ...photos.map(line)]
    return {'labels/all.ndjson': lines.map((each) => `${JSON.stringify(each)}\n`).join('')}
  },
}

export const FORMATS = Object.keys(WRITERS)

/**
 * The files of a dataset. A photo is `{name, boxes: [[class, left, top, right, bottom]]}`, and may have its own `bytes`
 * and `size`, the `reference` that the labels call it by and the size that they have `stated`. `spell` writes a number.
 */
export function datasetFiles(format, photos, spell = (value) => value) {
  const full = photos.map(({size = [200, 100], ...photo}) => ({
    bytes: JPEG,
    size,
    stated: size,
    reference: photo.name,
    ...photo,
  }))
  return {
    ...Object.fromEntries(full.map(({name, bytes}) => [`images/${name}`, bytes])),
    ...WRITERS[format](full, spell),
  }
}
