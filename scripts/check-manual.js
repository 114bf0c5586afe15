// Runs every command that the manual shows, page by page, on drawn photos and with trainings cut short.
// It needs Bash, ffmpeg and GNU parallel. Usage: node scripts/check-manual.js [PAGE...]

import {cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {delimiter, join, relative} from 'node:path'
import {fileURLToPath} from 'node:url'
import {zipSync} from 'fflate'
import pMap from 'p-map'
import {listFiles} from '#core/base/files/walk.js'
import {runAside, temporaryFolder} from '../bench/support/programs.js'
import {drawDataset} from '../fixtures/field.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const named = process.argv.slice(2)
// The command reference only repeats the help.
const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md') && name !== 'commands.md')
const pages = named.length > 0 ? named : ['README.md', ...docs.map((name) => `docs/${name}`)]

const RUNS_US = /^(strawberry|parallel|for |examples\/|node examples\/)/
/** These need a camera or its depth frames, a GPU, someone else's weights, true counts, or the block that the reader is to write. Tests cover each. */
const NEEDS_MORE = /camera:|--depth |--device (webgpu|cuda)|\.pt\b|--block resnet|--calibrate/
const SHORT = '--epochs 1 --size 96 --batch 4'
const SHORTCUTS = [
  // The photos' own labels stand for the person at the page.
  [/strawberry label (\S+ --out \S+).*/, 'strawberry dataset $1 --force'],
  [/ +#.*| --minutes \S+| --min-fps \S+/g, ''],
  [/strawberry train(?! --resume)[^|;]*/, `$& ${SHORT} `],
  [/(strawberry synth[^|]*)--count \d+/, '$1'],
  [/strawberry synth/, '$& --count 6 --size 160 --force'],
  [/^for i in 1 2 3 4 5/, 'for i in 1 2'],
  [/--arch \$arch/, '$& --width 0.0625'],
  [/--int8|strawberry quantize \S+/, '$& --max-drop 1'],
  [/strawberry benchmark \S+/, '$& --seconds 0.05'],
  [/^examples\/sweep\.sh.*/, `$& ${SHORT} --width 0.0625`],
  [/^(examples\/(rtf-yolo|yolov5s-straw)\.sh \S+).*/, `$1 --small --seeds 1 --out $2 -- --size 64 --width 0.0625`],
  [/^(node examples\/library\.js \S+ \S+).*/, '$1 0.5'],
]

const [bin, prepared] = [temporaryFolder(), temporaryFolder()]
symlinkSync(join(root, 'bin/run.js'), join(bin, 'strawberry'))

process.env.PATH = bin + delimiter + process.env.PATH

async function run(line, cwd) {
  const start = performance.now()
  const fault = await runAside(['bash', '-eo', 'pipefail', '-c', `cd "$0"; exec </dev/null; ${line}`, cwd]).then(
    () => undefined,
    ({stderr}) => stderr,
  )
  console.log(`${fault === undefined ? 'ok  ' : 'FAIL'} ${line} (${((performance.now() - start) / 1000).toFixed(1)} s)`)
  if (fault === undefined) return
  console.log(fault)
  process.exitCode = 1
}

await drawDataset(join(prepared, 'photos'), {train: 24, val: 8, test: 8})
for (const [seed, name] of ['field', 'tunnel', 'plots', 'new-photos'].entries()) {
  await drawDataset(join(prepared, name), 6, {seed: seed + 1})
}
const zipped = (await listFiles(join(prepared, 'tunnel'))).map((file) => [
  file,
  readFileSync(join(prepared, 'tunnel', file)),
])
writeFileSync(join(prepared, 'roboflow-export.zip'), zipSync(Object.fromEntries(zipped)))
await run(
  `strawberry train photos --size 96 --batch 4 --epochs 15 --out run | strawberry reparam --int8 --max-drop 1
  cp run/model.onnx yolo11n.onnx && cp photos/images/val/bed0024.jpg photo.jpg && sed -i.bak 1s/ripe/red/ field/classes.txt
  strawberry dataset photos --out farm.json && cp -r plots/images empty-beds
  ffmpeg -v error -loop 1 -i photo.jpg -frames:v 5 -pix_fmt yuv420p row.mp4`,
  prepared,
)

async function check(page) {
  const blocks = readFileSync(join(root, page), 'utf8').match(/```sh[\s\S]*?```/g) ?? []
  const lines = blocks
    .join('\n')
    .replace(/\\\n\s*|(?<=\|)\n\s*/g, ' ')
    .replace(/^for [\s\S]*?^done$/gm, (loop) =>
      loop
        .replace(/ +#.*/g, '')
        .replace(/(?<!do)\n/g, '; ')
        .replace(/\s+/g, ' '),
    )
    .split('\n')
    .filter((line) => RUNS_US.test(line) && !NEEDS_MORE.test(line))
  const cwd = temporaryFolder()
  const isMade = (name) => lines.some((line) => `${line} `.includes(`--out ${name} `))
  cpSync(prepared, cwd, {recursive: true, filter: (path) => !isMade(relative(prepared, path))})
  // The newest run is the default model, and this one knows drawn fruit.
  cpSync(join(prepared, 'run'), join(cwd, 'runs/1'), {recursive: true})
  // A run's paths are relative, and the copy lies one folder deeper.
  symlinkSync(join(cwd, 'photos'), join(cwd, 'runs/photos'))
  symlinkSync(join(root, 'examples'), join(cwd, 'examples'))
  const shortened = lines.map((line) => SHORTCUTS.reduce((text, [from, to]) => text.replace(from, to), line))
  for (const line of new Set(shortened)) await run(line, cwd)
}

await pMap(pages, check, {concurrency: availableParallelism()})
