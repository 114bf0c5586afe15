import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {InputError} from '../../base/errors.js'
import {readText} from '../../base/files/text.js'

/** Marks a page as ours, and so as one that may be replaced. */
export const GENERATOR = '<meta name="generator" content="strawberry evaluate">'

export function reportPath(folder: string): string {
  return join(folder, 'index.html')
}

export async function checkReportFolder(folder: string): Promise<void> {
  const path = reportPath(folder)
  if (!existsSync(path) || (await readText(path)).includes(GENERATOR)) return
  throw new InputError(`${path} already exists\n  Choose another folder for --report, or pass --force to replace it.`)
}
