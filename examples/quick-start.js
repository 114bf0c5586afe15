// The main job from start to finish, on rendered scenes: what `npm start` runs. Everything goes into demo/.
import {execSync} from 'node:child_process'
import {mkdir, readFile} from 'node:fs/promises'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'

const MIN_MAP50 = 0.6

const folder = fileURLToPath(new URL('../demo', import.meta.url))
const program = `node ${join('..', 'bin', 'run.js')}`

function run(...commands) {
  const line = commands.map((command) => `strawberry ${command}`).join(' | ')
  console.log(`\n$ ${line}`)
  execSync(line.replaceAll('strawberry', program), {cwd: folder, stdio: 'inherit'})
}

await mkdir(folder, {recursive: true})
run(
  'synth --count 200 --seed 100 --out scenes --force',
  'split',
  'train --minutes 1 --rendered 0 --lr 0.002 --out run --force',
  'reparam --int8',
  'evaluate --split test --out evaluation.json --report report --force',
)
run(
  'synth --count 12 --seed 101 --out new-scenes --force',
  'detect --model run/model.int8.onnx --outlines --points --draw seen --force',
  'count',
)
run('benchmark run/model.int8.onnx --fps')

const {map50} = JSON.parse(await readFile(join(folder, 'evaluation.json'), 'utf8'))
console.log(`\nThe INT8 model scores ${map50.toFixed(3)} mAP50 on scenes that it has not seen.`)
console.log(`Its pictures are in ${join(folder, 'seen')}, and its report is in ${join(folder, 'report')}.`)
if (map50 < MIN_MAP50) {
  console.error(`That is below the ${MIN_MAP50} that it should reach.`)
  process.exitCode = 1
}
