import {StrawberryCommand} from '../cli/command.js'
import {documentFlags, listFlag, modelArgument} from '../cli/flags.js'
import {modelInput} from '../cli/input.js'
import {modelSummary} from '../cli/model-summary.js'
import {networkFlags} from '../cli/network-flags.js'
import {formatOf} from '../core/base/documents/document.js'
import {modelDocument} from '../core/base/documents/model.js'
import {UsageError} from '../core/base/errors.js'

export default class Inspect extends StrawberryCommand {
  static override summary = "Show a model's classes, size and arithmetic"
  static override description = 'With --arch in place of a model, it describes a network that has not been trained.'
  static override examples = [
    '<%= config.bin %> inspect run/model.int8.onnx',
    '<%= config.bin %> inspect --arch rtf-yolo --classes ripe,unripe',
    '<%= config.bin %> inspect --arch yolov5s --block fasternet --attention se',
  ]
  static override args = {model: modelArgument}
  static override flags = {
    ...networkFlags,
    classes: listFlag({description: 'with --arch, the names of the classes [default: ripe,unripe]'}),
    ...documentFlags,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Inspect)
    const {arch, classes = ['ripe', 'unripe']} = flags
    if (arch && args.model) throw new UsageError('give a model or --arch, not both')
    const stray = [...Object.keys(networkFlags), 'classes'].find((name) => name in flags)
    if (!arch && stray) throw new UsageError(`--${stray} describes an --arch, so give one`)
    if (classes.length === 0) throw new UsageError('--classes names no class')
    await this.checkOut(flags, (existing) => formatOf(existing) === modelDocument.format)

    const {inspectArchitecture, inspectModel} = await import('../core/steps/inspect.js')
    const model = arch
      ? inspectArchitecture(arch, classes, {...flags, boxLoss: flags['box-loss']})
      : await inspectModel(await modelInput(args.model, this.reporter))
    await this.emit(modelDocument, model, flags, modelSummary)
  }
}
