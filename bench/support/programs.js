// Running our program and Ultralytics from the shell, as their users do.
import {execFile, spawnSync} from 'node:child_process'
import {mkdtempSync, readFileSync, rmSync} from 'node:fs'
import {availableParallelism, tmpdir} from 'node:os'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {promisify} from 'node:util'

export const here = (path) => fileURLToPath(new URL(path, import.meta.url))

export function run(program, args) {
  const start = performance.now()
  const {status, output, error} = spawnSync(program, args.map(String), {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  })
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(' ')} failed:\n${output[2]}`)
  const [peakKb, cpuSeconds] = JSON.parse(String(output[3]) || '[]')
  return {seconds: (performance.now() - start) / 1000, peakKb, cpuSeconds, ...JSON.parse(output[1])}
}

/** The document that a command prints, with its `seconds`, `cpuSeconds` and `peakKb`. */
export function ours(...args) {
  const report =
    "process.getBuiltinModule('worker_threads').isMainThread && process.on('exit', (_, used = process.resourceUsage()) => process.getBuiltinModule('fs').writeSync(3, JSON.stringify([used.maxRSS, (used.userCPUTime + used.systemCPUTime) / 1e6])))"
  return run(process.execPath, ['--import', `data:text/javascript,${report}`, here('../../bin/run.js'), ...args])
}

/** The command line for predict.py, which has the settings. */
export function predictLine(install, model, source, settings) {
  const all = JSON.stringify({threads: availableParallelism(), ...settings})
  return [join(install, 'bin/python'), here('predict.py'), model, source, all]
}

/** What predict.py prints, with its `seconds`. */
export function ultralytics(...parameters) {
  const [program, ...args] = predictLine(...parameters)
  return run(program, args)
}

/** Trains Ultralytics on a folder that `dataset --to yolo` wrote. `prefix` may pin it to some cores. */
export async function trainUltralytics(install, yolo, settings, prefix = []) {
  const out = temporaryFolder()
  const all = JSON.stringify({...settings, data: join(yolo, 'data.yaml'), project: out})
  await runAside([...prefix, join(install, 'bin/python'), here('train.py'), all])
  return {weights: join(out, 'run/weights/best.pt'), ...JSON.parse(readFileSync(join(out, 'epochs.json')))}
}

/** Runs a command without holding up this process. */
export function runAside([program, ...args]) {
  const running = promisify(execFile)(program, args.map(String), {maxBuffer: 2 ** 30})
  running.child.stdin.end()
  return running
}

const parent = mkdtempSync(join(tmpdir(), 'strawberry-bench-'))
process.on('exit', () => rmSync(parent, {recursive: true}))

/** An empty folder, removed at the end. */
export function temporaryFolder() {
  return mkdtempSync(join(parent, 'part-'))
}
