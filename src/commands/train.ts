import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {device, force, json, sourceArgument, threads} from '../cli/flags.js'
import {sourceInput} from '../cli/input.js'
import {interruption} from '../cli/interruption.js'
import {modelSummary} from '../cli/model-summary.js'
import {planOptions, settingFlags} from '../cli/train-flags.js'
import {modelDocument} from '../core/base/documents/model.js'
import {UsageError} from '../core/base/errors.js'

export default class Train extends StrawberryCommand {
  static override summary = 'Train a detector on labelled photos'
  static override description =
    'Validation picks the best checkpoint, which is printed. A source without a val split gets one. Ctrl-C saves the run, and --resume goes on with it.'
  static override examples = [
    '<%= config.bin %> train photos --minutes 10',
    '<%= config.bin %> split photos | <%= config.bin %> train --arch rtf-yolo --width 0.25 --size 320 --out run',
    '<%= config.bin %> train photos --arch rtf-yolo --recipe paper --from yolov5s.pt',
    '<%= config.bin %> train --resume run',
  ]
  static override args = {source: sourceArgument}
  static override flags = {
    ...settingFlags,
    out: Flags.string({description: "the run's folder [default: runs/<n>]"}),
    resume: Flags.string({description: 'go on with this run, with its own photos and settings'}),
    force,
    device,
    threads,
    json,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Train)
    const {resume, device, threads, json, ...rest} = flags
    const [conflict] = [...(args.source ? ['a source'] : []), ...Object.keys(rest).map((name) => `--${name}`)]
    if (resume && conflict) {
      throw new UsageError(
        `--resume keeps the run's own photos and settings, so it does not take ${conflict}\n  To change them, start a new run with --from ${resume}.`,
      )
    }
    const source = resume ?? (await sourceInput(args.source, this.reporter))

    const {resumeTraining, train} = await import('../core/steps/train/train.js')
    const shared = {
      device,
      threads,
      reporter: this.reporter,
      signal: interruption(this.reporter, 'Saving after this step.'),
    }
    const options = {...planOptions({...rest, json}), out: flags.out, force: flags.force, ...shared}
    const model = await (resume ? resumeTraining(resume, shared) : train(source, options))
    await this.emit(modelDocument, model, {json}, modelSummary)
  }
}
