// Notes, warnings and progress, all on standard error.
import type {SingleBar} from 'cli-progress'
import type {Reporter} from '../core/base/reporter.js'
import {lazyPackage} from '../core/base/system/lazy.js'

const bars = lazyPackage<typeof import('cli-progress')>('cli-progress')

/** Work that ends sooner than this shows no bar. */
const QUIET_MS = 500
const LOG_INTERVAL_MS = 30_000

export class TerminalReporter implements Reporter {
  private task?: {name: string; started: number; bar?: SingleBar}

  note(message: string): void {
    // The bar is drawn again, below the message, at its next update.
    this.hideBar()
    process.stderr.write(`${message}\n`)
  }

  warn(message: string): void {
    this.note(`Warning: ${message}`)
  }

  progress(name: string, done: number, total: number, detail = `${done}/${total}`): void {
    if (done >= total) {
      this.close()
      return
    }
    if (this.task?.name !== name) {
      this.close()
      this.task = {name, started: Date.now()}
    }
    if (Date.now() - this.task.started < QUIET_MS) return
    if (process.stderr.isTTY) {
      this.task.bar ??= startBar(total)
      this.task.bar.setTotal(total)
      this.task.bar.update(done, {name, detail})
    } else if (Date.now() - this.task.started > LOG_INTERVAL_MS) {
      this.task.started = Date.now()
      this.note(`${name} ${Math.floor((100 * done) / total)}% ${detail}`)
    }
  }

  close(): void {
    this.hideBar()
    this.task = undefined
  }

  private hideBar(): void {
    this.task?.bar?.stop()
    if (this.task) this.task.bar = undefined
  }
}

function startBar(total: number): SingleBar {
  const bar = new (bars().SingleBar)({
    format: '{name} {bar} {percentage}% {detail}',
    barsize: 16,
    clearOnComplete: true,
    linewrap: true,
  })
  bar.start(total, 0, {name: '', detail: ''})
  return bar
}
