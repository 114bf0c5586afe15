// The files of a training run, and where runs are kept.
import {existsSync, readdirSync, statSync} from 'node:fs'
import {join} from 'node:path'

export const RUNS_FOLDER = 'runs'

export const RUN_FILES = {
  best: 'best.safetensors',
  last: 'last.safetensors',
  manifest: 'manifest.json',
  guesses: 'guesses.json',
  settings: 'settings.json',
  history: 'history.csv',
  onnx: 'model.onnx',
  int8: 'model.int8.onnx',
} as const

/** The run in `runs/` whose best checkpoint was saved last. */
export async function newestRun(): Promise<string | undefined> {
  const entries = existsSync(RUNS_FOLDER) ? readdirSync(RUNS_FOLDER).map((name) => join(RUNS_FOLDER, name)) : []
  const savedAt = (run: string) => statSync(join(run, RUN_FILES.best)).mtimeMs
  return entries.filter((run) => existsSync(join(run, RUN_FILES.best))).sort((a, b) => savedAt(b) - savedAt(a))[0]
}
