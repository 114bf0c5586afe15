import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {force, json, modelArgument, threads} from '../cli/flags.js'
import {dataInput, ownModelInput} from '../cli/input.js'
import {modelSummary} from '../cli/model-summary.js'
import {quantizeFlags} from '../cli/quantize-flags.js'
import {modelDocument} from '../core/base/documents/model.js'

export default class Quantize extends StrawberryCommand {
  static override summary = 'Make the fast INT8 form of a model'
  static override description = `Calibrates on training photos, and measures mAP50 on val before and after.
If too much is lost, it keeps the most sensitive layers in FP32. If that is not enough, it fails and writes nothing.`
  static override examples = [
    '<%= config.bin %> quantize run/model.onnx',
    '<%= config.bin %> quantize run --max-drop 0.005 | <%= config.bin %> evaluate --split test',
    '<%= config.bin %> quantize yolo11n.onnx --data photos/ --out fast.onnx',
  ]
  static override args = {model: modelArgument}
  static override flags = {
    ...quantizeFlags,
    out: Flags.string({description: 'the ONNX file to write [default: NAME.int8.onnx, beside the model]'}),
    force,
    threads,
    json,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Quantize)
    const {'max-drop': maxDrop, out, force, threads, json} = flags
    const {reporter} = this
    const data = await dataInput(flags.data, args.model)
    const model = await ownModelInput(args.model, reporter)

    const {quantizeModel} = await import('../core/steps/quantize/quantize.js')
    const quantized = await quantizeModel(model, {data, maxDrop, out, force, threads, reporter})

    await this.emit(modelDocument, quantized, {json}, modelSummary)
  }
}
