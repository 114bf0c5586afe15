import {Flags} from '@oclif/core'
import {summariseBenchmark} from '../cli/benchmark-summary.js'
import {StrawberryCommand} from '../cli/command.js'
import {detectFlags} from '../cli/detect-flags.js'
import {device, documentFlags, inputArgument, positiveFlag, threads} from '../cli/flags.js'
import {inputsFrom, modelInput} from '../cli/input.js'
import {benchmarkDocument} from '../core/base/documents/benchmark.js'
import {formatOf} from '../core/base/documents/document.js'

export default class Benchmark extends StrawberryCommand {
  static override summary = 'Time models on this machine'
  static override description =
    `After a warm-up, times the network alone on a square input, and each stage of one photo.
--fps adds what detect achieves over many photos, from file to boxes.`
  static override examples = [
    '<%= config.bin %> benchmark run/model.int8.onnx --fps',
    '<%= config.bin %> benchmark run/model.onnx run/model.int8.onnx yolo11n.onnx --size 640 --photos field',
    '<%= config.bin %> reparam run --int8 | <%= config.bin %> benchmark --min-fps 30',
  ]
  static override strict = false
  static override args = {models: inputArgument('checkpoints, ONNX files, run folders or model documents')}
  static override flags = {
    fps: Flags.boolean({description: 'also measure photos a second, from file to boxes'}),
    photos: Flags.string({
      description: 'a photo, folder, glob or source to read; implies --fps',
      multiple: true,
      multipleNonGreedy: true,
    }),
    'min-fps': positiveFlag({description: 'fail if a model is slower than this; implies --fps'}),
    size: detectFlags.size,
    seconds: positiveFlag({description: 'length of each measurement', default: 2}),
    device,
    threads,
    ...documentFlags,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Benchmark)
    const {photos, size, seconds, device, threads, 'min-fps': least = 0} = flags
    await this.checkOut(flags, (existing) => formatOf(existing) === benchmarkDocument.format)
    const models = await inputsFrom(argv, modelInput, this.reporter)

    const {benchmarkModels} = await import('../core/steps/benchmark/benchmark.js')
    const fps = Boolean(flags.fps || photos || least)
    const benchmark = await benchmarkModels(models, {
      fps,
      photos,
      size,
      seconds,
      device,
      threads,
      reporter: this.reporter,
    })

    await this.emit(benchmarkDocument, benchmark, flags, summariseBenchmark)
    for (const {model, fps = least} of benchmark.results) {
      if (fps < least) this.fail(`${model} reaches ${fps} photos a second, below --min-fps ${least}`, 1)
    }
  }
}
