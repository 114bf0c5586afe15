// Writes what is generated from the code: docs/commands.md and schemas/. A test fails when they are out of date.
import {mkdir, writeFile} from 'node:fs/promises'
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
  return [[new URL('docs/commands.md', ROOT), page], ...schemas]
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [url, text] of await referenceFiles()) {
    await mkdir(dirname(fileURLToPath(url)), {recursive: true})
    await writeFile(url, text)
  }
}
