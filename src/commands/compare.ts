import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {documentFlags, inputArgument} from '../cli/flags.js'
import {documentInputs} from '../cli/input.js'
import {print} from '../cli/print.js'
import {table} from '../cli/table.js'
import {type Comparison, comparisonDocument} from '../core/base/documents/comparison.js'
import {formatOf} from '../core/base/documents/document.js'
import {writeAtomically} from '../core/base/files/write.js'
import {tablesOf} from '../core/steps/compare/tables.js'

export default class Compare extends StrawberryCommand {
  static override summary = 'Put evaluations and benchmarks in one table, and tell real differences from noise'
  static override description = `Seeds of one architecture share a row. Each row is tested against the first.
A verdict on an architecture needs two seeds or more on each side, or the folds of a cross-validation.`
  static override examples = [
    '<%= config.bin %> compare yolov5s.json rtf-yolo.json benchmark.json',
    '<%= config.bin %> compare results/*.json --markdown > table.md',
    '<%= config.bin %> compare results/*.json --report figures',
    'for run in runs/*; do <%= config.bin %> evaluate $run --split test; done | <%= config.bin %> compare --csv',
  ]
  static override strict = false
  static override args = {documents: inputArgument('evaluations and benchmarks')}
  static override flags = {
    markdown: Flags.boolean({description: 'print Markdown tables', exclusive: ['csv', 'json']}),
    csv: Flags.boolean({description: 'print one CSV table', exclusive: ['json']}),
    report: Flags.string({
      description: 'write a page of curves, confusion matrices and photos into this folder, each also as SVG',
    }),
    ...documentFlags,
    out: Flags.string({description: 'also save the comparison to this file, as Markdown or CSV if so printed'}),
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Compare)
    await this.checkOut(flags, (existing) => formatOf(existing) === comparisonDocument.format)
    const inputs = await documentInputs(argv)

    const {compare} = await import('../core/steps/compare/compare.js')
    const comparison = await compare(inputs, {report: flags.report, force: flags.force, reporter: this.reporter})

    if (flags.markdown || flags.csv) {
      const {toCsv, toMarkdown} = await import('../core/steps/compare/formats.js')
      const text = flags.csv ? toCsv(comparison) : toMarkdown(comparison)
      if (flags.out) await writeAtomically(flags.out, text)
      await print(text)
    } else await this.emit(comparisonDocument, comparison, flags, summarise)
    if (comparison.labels?.missing) this.fail(`photos missing from these figures: ${comparison.labels.missing}`, 1)
  }
}

function summarise(comparison: Comparison): string {
  return tablesOf(comparison)
    .map(({caption, rows, names}) => `${caption}\n${table(rows, names)}`)
    .join('\n\n')
}
