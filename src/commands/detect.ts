import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {detectFlags, detectOptions, intrinsicsFlag, rawFlag, shardFlag} from '../cli/detect-flags.js'
import {documentFlags, inputArgument, listFlag, positiveFlag, splitFlag} from '../cli/flags.js'
import {setHeapFlag} from '../cli/heap.js'
import {defaultModel, inputsFrom, modelInput, sourceInput} from '../cli/input.js'
import {interruption} from '../cli/interruption.js'
import {printLines} from '../cli/lines.js'
import {summarisePredictions} from '../cli/predictions-summary.js'
import {undrawnMessage, unreadMessage} from '../cli/unread.js'
import {isUnchangedResult, withDigest} from '../core/base/documents/digest.js'
import {manifestDocument} from '../core/base/documents/manifest.js'
import {UsageError} from '../core/base/errors.js'
import {liveInput} from '../core/base/files/video-names.js'

export default class Detect extends StrawberryCommand {
  static override summary = 'Find fruit in photos and videos'
  static override description = `Prints a manifest whose boxes have scores, in pixels of each upright photo or frame.
Videos, cameras and streams need ffmpeg. Their fruit is tracked, and Ctrl-C ends a live one.
A file that cannot be read gets an error in place of its boxes, and the exit code is then 1.`
  static override examples = [
    '<%= config.bin %> detect field/*.jpg --model run/model.int8.onnx',
    '<%= config.bin %> detect field --model run --stages --draw seen',
    '<%= config.bin %> detect row.mp4 --draw seen | <%= config.bin %> count',
    '<%= config.bin %> detect camera:0 --jsonl',
    '<%= config.bin %> detect --raw bgr24:1280x720 --jsonl',
    '<%= config.bin %> detect colour --depth depth --intrinsics 910,910,640,360 --points --classes ripe',
    '<%= config.bin %> detect dataset --split test --confidence 0.001 --out predictions.json',
    '<%= config.bin %> detect field --model yolo11n.onnx --shard 1/4 --out shard-1.json',
  ]
  static override strict = false
  static override args = {
    photos: inputArgument("photos, videos, folders of them, globs, a source, camera:0 or a stream's address"),
  }
  static override flags = {
    model: Flags.string({description: 'a checkpoint, an ONNX file, a run folder, or - for a piped model document'}),
    ...detectFlags,
    split: splitFlag({description: "take only this split of a source's photos"}),
    stages: Flags.boolean({description: 'grade each fruit as immature, nearly-mature or mature'}),
    classes: listFlag({description: 'keep only these classes or stages, such as ripe'}),
    outlines: Flags.boolean({description: "add each fruit's outline"}),
    points: Flags.boolean({
      description: "add each fruit's points, such as where to cut, and how much of it is visible",
    }),
    depth: Flags.string({
      description: "a folder of 16-bit PNGs named like the photos, for each fruit's place and size",
    }),
    intrinsics: intrinsicsFlag({description: "the colour camera's fx,fy,cx,cy in pixels, which depth needs"}),
    'depth-scale': positiveFlag({description: 'metres in one unit of depth [default: 0.001]'}),
    track: Flags.boolean({
      description: "follow each fruit through a folder's photos too [default: in videos]",
      allowNo: true,
    }),
    draw: Flags.string({description: 'write pictures and videos with the boxes into this folder'}),
    jsonl: Flags.boolean({
      description: 'print a line for each photo or frame when it is ready',
      exclusive: ['out', 'shard'],
    }),
    raw: rawFlag({description: 'read frames of bare pixels from standard input, such as bgr24:1280x720'}),
    'raw-depth': Flags.boolean({
      description: 'each raw frame is followed by its depth: 16 bits, little-endian',
      dependsOn: ['raw'],
    }),
    shard: shardFlag({description: 'take one share of the files, such as 1/4'}),
    ...documentFlags,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Detect)
    const {split, stages, classes, outlines, points, depth, intrinsics, track, draw, shard, force} = flags
    const {reporter} = this
    if (flags.raw && flags.model === '-') throw new UsageError('with --raw, the model cannot be piped in too')
    const raw = flags.raw && {format: {...flags.raw, depth: flags['raw-depth']}, stream: process.stdin}
    await this.checkOut(flags, (existing) => isUnchangedResult(existing, 'detect'))
    const inputs = raw ? argv.map(String).filter((name) => name !== '-') : await inputsFrom(argv, sourceInput, reporter)
    const model = await (flags.model ? modelInput(flags.model, reporter) : defaultModel(reporter))

    const {detectPhotos, streamDetections} = await import('../core/steps/detect/detect.js')
    // A photo's pixels are freed at the next minor collection, and a small young heap brings that sooner.
    setHeapFlag('semi-space-growth-factor', 1, 2)
    const signal = raw || liveInput(inputs) ? interruption(reporter, 'Stopping after this frame.') : undefined
    const undrawn: string[] = []
    const output = {draw, force, reporter, onDrawingFault: (message: string) => void undrawn.push(message)}
    const wanted = {classes, stages, outlines, points, depth, intrinsics, depthScale: flags['depth-scale']}
    const options = {...detectOptions(flags), ...wanted, ...output, split, track, raw, shard, signal}
    const finding = flags.jsonl
      ? streamDetections(inputs, model, options).then(printLines)
      : detectPhotos(inputs, model, options)
    // After a signal or a fault, the sender of raw frames may still hold its end open.
    const found = await finding.finally(() => raw?.stream.destroy())

    if ('format' in found)
      await this.emit(manifestDocument, flags.out ? withDigest(found, 'detect') : found, flags, summarisePredictions)
    reporter.close()
    const unread = unreadMessage('format' in found ? found : {images: found})
    const faults = [unread, undrawnMessage(undrawn)].filter(Boolean)
    if (faults.length > 0) this.fail(faults.join('\n'), 1)
  }
}
