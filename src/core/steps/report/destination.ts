import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {InputError} from '../../base/errors.js'
import {readText} from '../../base/files/text.js'

/** Marks a page as ours, and so as one that may be replaced. */
export const generatorTag = (command: string) => `<meta name="generator" content="strawberry ${command}">`

export function reportPath(folder: string): string {
  return join(folder, 'index.html')
}

export async function checkReportFolder(folder: string, command: string): Promise<void> {
  const path = reportPath(folder)
  if (!existsSync(path) || (await readText(path)).includes(generatorTag(command))) return
  throw new InputError(`${path} already exists\n  Choose another folder for --report, or pass --force to replace it.`)
}
