import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {datasetSummary} from '../cli/dataset-summary.js'
import {inputArgument, json, listFlag, threads} from '../cli/flags.js'
import {setHeapFlag} from '../cli/heap.js'
import {inputsFrom, sourceInput} from '../cli/input.js'
import {unreadMessage} from '../cli/unread.js'
import {withDigest} from '../core/base/documents/digest.js'
import {manifestDocument} from '../core/base/documents/manifest.js'
import {EXPORT_FORMATS} from '../core/steps/dataset/export/formats.js'
import {parseDrops, parseRenames} from '../core/steps/dataset/select.js'

export default class Dataset extends StrawberryCommand {
  static override summary = 'Read, check, merge and convert labelled photos'
  static override description =
    'Reads YOLO, Pascal VOC, COCO, CVAT, LabelMe, Label Studio, Supervisely, VIA, Create ML, KITTI and CSV labels, with their outlines and points, and finds the format by itself. Every fault is reported at once, by file and line. Several sources are merged by class name, and each photo stays labelled only for the classes of its own source.'

  static override examples = [
    '<%= config.bin %> dataset photos --draw seen',
    '<%= config.bin %> dataset tunnel field.json --rename red=ripe --classes ripe,unripe --out farm.json',
    '<%= config.bin %> dataset photos --to coco --out photos-coco',
    '<%= config.bin %> detect new-photos | <%= config.bin %> dataset --to cvat --out to-correct',
  ]

  static override strict = false
  static override args = {
    sources: inputArgument('manifests, dataset folders, zip files, data.yaml files or annotation files'),
  }

  static override flags = {
    classes: listFlag({description: 'keep only these classes, by their new names: a,b'}),
    rename: Flags.string({description: 'rename classes: old=new,old=new', multiple: true, multipleNonGreedy: true}),
    drop: listFlag({description: 'leave these out of every box: outlines,points,attributes'}),
    'skip-invalid': Flags.boolean({description: 'leave out the photos that have faults, and list them'}),
    unlabelled: Flags.option({options: ['skip', 'background'] as const})({
      description: 'what becomes of photos that nobody labelled, when they are more than a few',
      default: 'skip',
    }),
    'compare-all': Flags.boolean({description: 'look for near-identical photos across splits in a large dataset too'}),
    stages: Flags.boolean({description: 'grade each fruit as immature, nearly-mature or mature'}),
    draw: Flags.string({description: 'write pictures with the boxes into this folder'}),
    to: Flags.option({options: EXPORT_FORMATS})({description: 'copy the photos and labels to a folder in this format'}),
    out: Flags.string({
      description: "also save the manifest to this file; with --to, the folder [default: the format's name]",
    }),
    force: Flags.boolean({description: 'replace what is at --out, and let --to lose what its format cannot store'}),
    threads,
    json,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Dataset)
    const {reporter} = this
    // V8 lets the heap grow fourfold before it collects, so a large label file would stay in memory to the end.
    setHeapFlag('heap-growing-percent', 30, 0)
    const rename = parseRenames(flags.rename ?? [])
    const drop = flags.drop && parseDrops(flags.drop)
    const output = {...flags, out: flags.to ? undefined : flags.out}
    const {buildDataset, isDatasetResult} = await import('../core/steps/dataset/build.js')
    const inputs = await inputsFrom(argv, sourceInput, reporter)
    await this.checkOut(output, (existing) => isDatasetResult(existing, inputs))
    const switches = {skipInvalid: flags['skip-invalid'], compareAll: flags['compare-all']}
    const dataset = await buildDataset(inputs, {...flags, ...switches, rename, drop, reporter})
    if (!process.stdout.isTTY || flags.json) for (const finding of dataset.findings) reporter.warn(finding)
    const manifest = output.out ? withDigest(dataset.manifest, 'dataset') : dataset.manifest
    await this.emit(manifestDocument, manifest, output, () => datasetSummary(dataset))
    const unread = unreadMessage(dataset.source)
    if (unread) this.fail(unread, 1)
  }
}
