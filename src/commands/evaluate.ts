import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {confidenceFlag, detectFlags, detectOptions} from '../cli/detect-flags.js'
import {documentFlags, inputArgument, splitFlag} from '../cli/flags.js'
import {dataInput, modelInput} from '../cli/input.js'
import {table} from '../cli/table.js'
import {formatOf} from '../core/base/documents/document.js'
import {type Evaluation, evaluationDocument} from '../core/base/documents/evaluation.js'
import * as wording from '../core/vision/metrics/wording.js'

export default class Evaluate extends StrawberryCommand {
  static override description = 'Score a model, or predictions, against labelled photos'
  static override examples = [
    '<%= config.bin %> evaluate run/model.int8.onnx --split test --report report',
    '<%= config.bin %> evaluate yolo11n.onnx --data photos/ --out yolo11n.json',
    '<%= config.bin %> detect photos/ --split test --confidence 0.001 | <%= config.bin %> evaluate --data photos/',
    '<%= config.bin %> evaluate results.json --data instances_test.json',
  ]
  static override args = {input: inputArgument("a model, or predictions: a manifest or COCO's results JSON")}
  static override flags = {
    data: Flags.string({description: 'the labels: any source [default: those that the model was trained on]'}),
    split: splitFlag({description: 'photos to score [default: val, or the split that the predictions cover]'}),
    report: Flags.string({description: 'write a page of charts and of the worst mistakes into this folder'}),
    ...detectFlags,
    confidence: confidenceFlag({
      description: "threshold for precision, recall and counts, or ripe=0.5,unripe=0.3 [default: the model's]",
    }),
    ...documentFlags,
  }

  async run() {
    const {args, flags} = await this.parse(Evaluate)
    await this.checkOut(flags, (existing) => formatOf(existing) === evaluationDocument.format)
    const data = await dataInput(flags.data, args.input)
    const input = await modelInput(args.input, this.reporter)
    const {evaluate} = await import('../core/steps/evaluate/evaluate.js')
    const {split, report, force} = flags
    const evaluation = await evaluate(input, {
      ...detectOptions(flags),
      data,
      split,
      report,
      force,
      reporter: this.reporter,
    })
    await this.emit(evaluationDocument, evaluation, flags, summary)
    if (evaluation.missing.length > 0) this.fail(describeMissing(evaluation), 1)
  }
}

function describeMissing({missing, labels}: Evaluation): string {
  const first = missing.slice(0, 5).map(({path, error}) => `${path}: ${error}`)
  const heading = `${missing.length} of ${missing.length + labels.photos} photos are missing from these figures`
  return [heading, ...first].join('\n  ')
}

function summary(evaluation: Evaluation): string {
  const headlines = wording.headlines(evaluation).map(({name, value, interval}) => [name, value, interval])
  return [
    `${wording.subjectOf(evaluation)} on ${wording.describeLabels(evaluation.labels)}; ${wording.describeThreshold(evaluation)}`,
    table([['', 'value', '95% interval'], ...headlines]),
    ...[wording.classRows, wording.countRows, wording.sizeRows].map((rows) => table(rows(evaluation))),
    ...wording.shapeTables(evaluation).map((rows) => table(rows)),
  ].join('\n\n')
}
