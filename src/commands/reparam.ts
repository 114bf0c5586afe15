import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {force, isInputSide, json, modelArgument, threads} from '../cli/flags.js'
import {dataInput, ownModelInput} from '../cli/input.js'
import {modelSummary} from '../cli/model-summary.js'
import {quantizeFlags} from '../cli/quantize-flags.js'
import {modelDocument} from '../core/base/documents/model.js'
import {UsageError} from '../core/base/errors.js'
import type {Size} from '../core/base/geometry/box.js'

const staticFlag = Flags.custom<Size>({
  async parse(text) {
    const sides = text.split(/[x×]/i).map(Number)
    if (sides.length === 2 && sides.every(isInputSide)) return {width: sides[0], height: sides[1]}
    throw new Error(`Expected WIDTHxHEIGHT in multiples of 32, such as 640x384, but received: ${text}`)
  },
})

export default class Reparam extends StrawberryCommand {
  static override summary = "Fuse a checkpoint's branches and norms into an ONNX file"
  static override description = `It writes model.onnx beside the checkpoint, and with --int8 also model.int8.onnx.
The files are laid out as Ultralytics' are, so existing deployment code runs them.`
  static override examples = [
    '<%= config.bin %> reparam run',
    '<%= config.bin %> train photos | <%= config.bin %> reparam --int8',
    '<%= config.bin %> reparam run --static 640x384 --out robot.onnx',
  ]
  static override args = {model: modelArgument}
  static override flags = {
    int8: Flags.boolean({description: 'go on to quantise, as `quantize` does'}),
    ...quantizeFlags,
    static: staticFlag({description: 'fix the input at this size, as TensorRT prefers', helpValue: 'WxH'}),
    out: Flags.string({description: 'the ONNX file to write [default: beside the model]'}),
    force,
    threads,
    json,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Reparam)
    const {int8, 'max-drop': maxDrop, static: fixedSize, out, force, threads, json} = flags
    if (!int8 && (flags.data || maxDrop !== undefined)) throw new UsageError('--data and --max-drop go with --int8')
    const {reporter} = this
    const data = await dataInput(flags.data, args.model)
    const model = await ownModelInput(args.model, reporter)

    const {reparamModel} = await import('../core/steps/reparam.js')
    const fused = await reparamModel(model, {int8, fixedSize, data, maxDrop, out, force, threads, reporter})
    await this.emit(modelDocument, fused, {json}, modelSummary)
  }
}
