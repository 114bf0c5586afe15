import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {summariseCounts} from '../cli/counts-summary.js'
import {documentFlags, fractionFlag, inputArgument} from '../cli/flags.js'
import {isPiped, pathsOrPiped} from '../cli/input.js'
import {print} from '../cli/print.js'
import {unreadMessage} from '../cli/unread.js'
import {countsDocument} from '../core/base/documents/counts.js'
import {formatOf} from '../core/base/documents/document.js'
import {csvOf} from '../core/base/files/csv.js'
import {writeAtomically} from '../core/base/files/write.js'
import {countFruit} from '../core/steps/count/count.js'
import {countRows, fruitRows} from '../core/steps/count/rows.js'

export default class Count extends StrawberryCommand {
  static override summary = 'Count the fruit that detect found'
  static override description =
    `Gives totals by class, and for each photo or video. A tracked fruit counts once, and a box that only flickers does not.
What could not be read is shown as missing, never as no fruit, and the exit code is then 1.`
  static override examples = [
    '<%= config.bin %> detect row.mp4 | <%= config.bin %> count --draw check',
    '<%= config.bin %> count found.json --by folder,date --csv --out counts.csv',
    '<%= config.bin %> count found.json --by folder,date --calibrate hand.csv --report week',
    '<%= config.bin %> count found.json --each --csv --out fruit.csv',
    "<%= config.bin %> count found.jsonl --by 'row\\d+'",
  ]
  static override strict = false
  static override args = {predictions: inputArgument('what detect printed, with or without --jsonl')}
  static override flags = {
    by: Flags.string({description: 'a row for each folder, date, or match of a pattern in the name: folder,date'}),
    confidence: fractionFlag({description: "lowest score that counts as a fruit [default: detect's]"}),
    calibrate: Flags.string({
      description: 'a CSV of true counts or weights for some rows, to estimate the others from',
    }),
    each: Flags.boolean({description: 'list every fruit, with its time, ripeness, size and position'}),
    report: Flags.string({description: 'write a page of totals, trends, a map and pictures into this folder'}),
    draw: Flags.string({
      description: 'write contact sheets of the counted fruit, and of what was left out, into this folder',
    }),
    csv: Flags.boolean({description: 'print the rows as CSV, for a spreadsheet', exclusive: ['json']}),
    ...documentFlags,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Count)
    await this.checkOut(flags, (existing) => formatOf(existing) === countsDocument.format)
    const inputs = pathsOrPiped(argv)
    // Ctrl-C reaches the whole pipe. It is meant for the camera before us, whose last frames are still to come.
    if (inputs.includes(process.stdin) && isPiped()) process.once('SIGINT', () => {})
    const counts = await countFruit(inputs, {...flags, reporter: this.reporter})

    if (flags.csv) {
      const csv = csvOf(flags.each ? fruitRows(counts) : countRows(counts))
      if (flags.out) await writeAtomically(flags.out, csv)
      await print(csv)
    } else await this.emit(countsDocument, counts, flags, summariseCounts)
    const unread = unreadMessage(counts)
    if (unread) this.fail(unread, 1)
  }
}
