// Writes what is generated from the code: docs/commands.md, the list in docs/operations.md, and schemas/. A test fails when they are out of date.
import {mkdir, readFile, writeFile} from 'node:fs/promises'
import {dirname} from 'node:path'
import {fileURLToPath} from 'node:url'
import {Config} from '@oclif/core'
import {z} from 'zod'
import {benchmarkDocument} from '#core/base/documents/benchmark.js'
import {comparisonDocument} from '#core/base/documents/comparison.js'
import {countsDocument} from '#core/base/documents/counts.js'
import {evaluationDocument} from '#core/base/documents/evaluation.js'
import {manifestDocument} from '#core/base/documents/manifest.js'
import {modelDocument} from '#core/base/documents/model.js'
import {KERNELS} from '#core/nn/compile/trace.js'
import * as tf from '#tfjs'

const ROOT = new URL('..', import.meta.url)
const DOCUMENTS = [
  manifestDocument,
  modelDocument,
  evaluationDocument,
  benchmarkDocument,
  comparisonDocument,
  countsDocument,
]

const INTRODUCTION = `# Commands

Generated from \`strawberry COMMAND --help\` by \`npm run reference\`. [Documents and pipes](documents.md) has the rules that they share.`

function flagRow([name, {description = '', options, default: fallback}]) {
  const parts = [description, options && `(${options.join(', ')})`, fallback !== undefined && `[default: ${fallback}]`]
  return `| \`--${name}\` | ${parts.filter(Boolean).join(' ').replace(/[|<]/g, '\\$&')} |`
}

function commandSection({id, summary, description, args, flags, examples}) {
  const paragraphs = [
    `## ${id}`,
    ...[summary, description].filter(Boolean).map((text) => text.replace(/\.?$/, '.')),
    ...Object.entries(args).map(([name, argument]) => `\`${name.toUpperCase()}\`: ${argument.description}.`),
    ['```sh', ...examples.map((line) => line.replaceAll('<%= config.bin %>', 'strawberry')), '```'].join('\n'),
    ['| flag | meaning |', '| --- | --- |', ...Object.entries(flags).map(flagRow)].join('\n'),
  ]
  return paragraphs.join('\n\n')
}

/** The kernels that TensorFlow.js names otherwise than the function that runs them. */
const FUNCTIONS = {
  BatchMatMul: 'matMul',
  Conv2D: 'conv2d',
  DepthwiseConv2dNative: 'depthwiseConv2d',
  GatherV2: 'gather',
  Identity: 'clone',
  Multiply: 'mul',
  PadV2: 'pad',
  RealDiv: 'div',
  Select: 'where',
  SplitV: 'split',
  TopK: 'topk',
}

function functionOf(kernel) {
  const name = FUNCTIONS[kernel] ?? kernel[0].toLowerCase() + kernel.slice(1)
  if (name in tf.image) return `\`image.${name}\``
  if (name in tf) return `\`${name}\``
  throw new Error(`Add the function that runs the kernel ${kernel} to FUNCTIONS.`)
}

/** The page as it stands, with its last paragraph made anew. */
async function operationsPage(url) {
  const names = Object.keys(KERNELS).filter((kernel) => !/Grad$|Backprop/.test(kernel))
  const paragraphs = (await readFile(url, 'utf8')).replaceAll('\r\n', '\n').split('\n\n')
  return paragraphs.with(-1, `${names.map(functionOf).sort().join(', ')}.\n`).join('\n\n')
}

export async function commands() {
  return (await Config.load(fileURLToPath(ROOT))).commands.toSorted((a, b) => a.id.localeCompare(b.id))
}

/** Each file's URL and text. */
export async function referenceFiles() {
  const schemas = DOCUMENTS.map(({format, schema}) => [
    new URL(`schemas/${format}.json`, ROOT),
    `${JSON.stringify({title: format, ...z.toJSONSchema(schema, {io: 'input'})}, null, 2)}\n`,
  ])
  const page = `${[INTRODUCTION, ...(await commands()).map(commandSection)].join('\n\n')}\n`
  const operations = new URL('docs/operations.md', ROOT)
  return [[new URL('docs/commands.md', ROOT), page], [operations, await operationsPage(operations)], ...schemas]
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [url, text] of await referenceFiles()) {
    await mkdir(dirname(fileURLToPath(url)), {recursive: true})
    await writeFile(url, text)
  }
}
