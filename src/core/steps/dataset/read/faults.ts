// Faults as the user sees them: file, line, and what is wrong.
import {z} from 'zod'
import {InputError} from '../../../base/errors.js'
import {readText} from '../../../base/files/text.js'
import {grouped} from '../../../base/grouped.js'
import {counted, shown, someOf} from '../../../base/wording.js'
import type {Fault} from '../annotations.js'
import {linesOfObjects} from './json.js'

const MOST_LISTED = 1000

export async function describeFaults(faults: Fault[]): Promise<string[]> {
  const lines: string[] = []
  for (const [file, own] of grouped(faults.slice(0, MOST_LISTED), (fault) => fault.file)) {
    const paths = own.flatMap(({at}) => (Array.isArray(at) ? [at] : []))
    const jsonLines = paths.length > 0 ? linesOfObjects(await readText(file), paths) : undefined
    const located = own.map(({at, message}) =>
      Array.isArray(at)
        ? {line: jsonLines?.get(at.join('/')), message: `${z.core.toDotPath(at)}: ${message}`}
        : {line: at, message},
    )
    located.sort((a, b) => (a.line ?? 0) - (b.line ?? 0))
    for (const {line, message} of located) lines.push(`${shown(file)}${line ? `:${line}` : ''}: ${message}`)
  }
  if (faults.length > MOST_LISTED) lines.push(`and ${counted(faults.length - MOST_LISTED, 'more fault')}`)
  return lines
}

/** A finding about some files, or none if there are none. */
export function listing(words: string, noun: string, paths: string[], advice = ''): string[] {
  return paths.length === 0 ? [] : [`${words} ${counted(paths.length, noun)}: ${someOf(paths.map(shown))}.${advice}`]
}

export async function refusal(source: string, faults: Fault[]): Promise<InputError> {
  const advice = `  Fix ${faults.length === 1 ? 'it' : 'them'}, or pass --skip-invalid to \`strawberry dataset\` to leave those photos out.`
  const heading = `${source} has ${counted(faults.length, 'fault')}`
  return new InputError([heading, ...(await describeFaults(faults)), advice].join('\n'))
}
