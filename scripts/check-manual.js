// Runs every command that the manual shows, page by page, on drawn photos and with trainings cut short.
// It needs Bash, ffmpeg and GNU parallel. Usage: node scripts/check-manual.js [PAGE...]
import {execFileSync} from 'node:child_process'
import {cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync} from 'node:fs'
import {delimiter, join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {temporaryFolder} from '../bench/support/programs.js'
import {drawDataset} from '../fixtures/field.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const named = process.argv.slice(2)
// The command reference only repeats the help.
const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md') && name !== 'commands.md')
const pages = named.length > 0 ? named : ['README.md', ...docs.map((name) => `docs/${name}`)]

const RUNS_US = /^(strawberry|parallel|examples\/|node examples\/)/
/** These need a camera or its depth frames, a GPU, someone else's weights, true counts, or the block that the reader is to write. Tests cover each. */
const NEEDS_MORE = /camera:|--depth |--device (webgpu|cuda)|\.pt\b|--block resnet|--calibrate/
const SHORT = '--epochs 1 --size 96 --batch 4'
const SHORTCUTS = [
  // The photos' own labels stand for the person at the page.
  [/strawberry label (\S+ --out \S+).*/, 'strawberry dataset $1 --force'],
  [/ +#.*| --minutes \S+| --min-fps \S+/g, ''],
  [/strawberry train(?! --resume)[^|]*/, `$& ${SHORT} `],
  [/--int8|strawberry quantize \S+/, '$& --max-drop 1'],
  [/strawberry benchmark \S+/, '$& --seconds 0.05'],
  [/^examples\/sweep\.sh.*/, `$& ${SHORT} --width 0.0625`],
  [/^(examples\/(rtf-yolo|yolov5s-straw)\.sh \S+).*/, `$1 --small --seeds 1 --out $2 -- --size 64 --width 0.0625`],
  [/^(node examples\/library\.js \S+ \S+).*/, '$1 0.5'],
]

const [bin, prepared] = [temporaryFolder(), temporaryFolder()]
symlinkSync(join(root, 'bin/run.js'), join(bin, 'strawberry'))

function run(line, cwd) {
  console.log(`$ ${line}`)
  const env = {...process.env, PATH: bin + delimiter + process.env.PATH}
  try {
    execFileSync('bash', ['-eo', 'pipefail', '-c', line], {cwd, env, stdio: ['ignore', 'ignore', 'pipe']})
  } catch ({stderr}) {
    console.error(`FAILED:\n${stderr}`)
    process.exitCode = 1
  }
}

await drawDataset(join(prepared, 'photos'), {train: 24, val: 8, test: 8})
for (const [seed, name] of ['field', 'tunnel', 'plots', 'new-photos'].entries()) {
  await drawDataset(join(prepared, name), 6, {seed: seed + 1})
}
run(
  `strawberry train photos --size 96 --batch 4 --epochs 15 --out run | strawberry reparam --int8 --max-drop 1
  cp run/model.onnx yolo11n.onnx && cp photos/images/val/bed0024.jpg photo.jpg && sed -i.bak 1s/ripe/red/ field/classes.txt
  ffmpeg -v error -loop 1 -i photo.jpg -frames:v 5 -pix_fmt yuv420p row.mp4`,
  prepared,
)

for (const page of pages) {
  const blocks = readFileSync(join(root, page), 'utf8').match(/```sh[\s\S]*?```/g) ?? []
  const lines = blocks
    .join('\n')
    .replace(/\\\n\s*|(?<=\|)\n\s*/g, ' ')
    .split('\n')
    .filter((line) => RUNS_US.test(line) && !NEEDS_MORE.test(line))
  const cwd = temporaryFolder()
  const makesRun = lines.some((line) => line.includes('--out run'))
  cpSync(prepared, cwd, {recursive: true, filter: (path) => !(makesRun && path === join(prepared, 'run'))})
  // The newest run is the default model, and this one knows drawn fruit.
  mkdirSync(join(cwd, 'runs'))
  symlinkSync(join(prepared, 'run'), join(cwd, 'runs/1'))
  symlinkSync(join(root, 'examples'), join(cwd, 'examples'))
  const shortened = lines.map((line) => SHORTCUTS.reduce((text, [from, to]) => text.replace(from, to), line))
  for (const line of new Set(shortened)) run(line, cwd)
}
