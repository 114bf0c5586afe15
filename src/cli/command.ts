// What every command shares: its output, its messages and its exit codes.

import {existsSync} from 'node:fs'
import {Command, Errors} from '@oclif/core'
import {
  alreadyExists,
  type DocumentType,
  existingJson,
  type Json,
  toAsciiJson,
  writeDocument,
} from '../core/base/documents/document.js'
import {InputError, isSystemError, UsageError} from '../core/base/errors.js'
import {assertWritable} from '../core/base/files/write.js'
import {exhaustion} from '../core/base/system/memory.js'
import {print} from './print.js'
import {TerminalReporter} from './reporter.js'
import {explainSystemError} from './system-error.js'

interface OutputFlags {
  json?: boolean
  /** A file for the document. Commands whose --out names something else leave it out. */
  out?: string
  force?: boolean
}

export abstract class StrawberryCommand extends Command {
  protected readonly reporter = new TerminalReporter()

  /** Call before the work, so that a refusal comes at once. */
  protected async checkOut({out, force}: OutputFlags, isOwn: (existing: Json) => boolean): Promise<void> {
    if (!out) return
    await assertWritable(out)
    if (!existsSync(out)) return
    const existing = await existingJson(out)
    if (existing && isOwn(existing)) return
    const {assertNoInput} = await import('./own-inputs.js')
    assertNoInput(out, existing, this)
    if (!force) throw alreadyExists(out, existing)
  }

  /** Saves the document if asked to, and prints it: as JSON into a pipe, as a summary at a terminal. */
  protected async emit<T>(type: DocumentType<T>, document: T, flags: OutputFlags, summary: (document: T) => string) {
    this.reporter.close()
    try {
      if (flags.out) await writeDocument(type, document, flags.out)
    } finally {
      await print(`${process.stdout.isTTY && !flags.json ? summary(document) : toAsciiJson(document)}\n`)
    }
  }

  protected override async catch(error: Error): Promise<void> {
    this.reporter.close()
    // Errors from worker threads keep their name but lose their class.
    if (error.name === InputError.name) return this.fail(error.message, 1)
    if (error.name === UsageError.name) return this.fail(error.message, 2)
    if (isSystemError(error)) return this.fail(explainSystemError(error), 1)
    const cause = exhaustion(error)
    if (cause) return this.fail(`${cause}\n  Close other programs, or use fewer --threads.`, 1)
    // What a flag's own parser throws is not one of oclif's errors, but oclif marks it.
    const isMisuse = error instanceof Errors.CLIError || error.message.startsWith('Parsing --')
    if (error instanceof Errors.ExitError || !isMisuse) throw error
    this.fail(error.message.replace('See more help with --help', `  See strawberry ${this.id} --help.`), 2)
  }

  /** Sets the exit code without exiting, so that what was printed still reaches its pipe. */
  protected fail(message: string, exitCode: 1 | 2): void {
    process.stderr.write(`strawberry ${this.id}: ${message}\n`)
    process.exitCode = exitCode
  }
}
