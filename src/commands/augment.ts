import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {force, fractionFlag, json, numbersFlag, seed, sourceArgument, threads} from '../cli/flags.js'
import {sourceInput} from '../cli/input.js'
import {splitSummary} from '../cli/split-summary.js'
import {manifestDocument} from '../core/base/documents/manifest.js'
import {chooseOperations, type Operation, RECIPE_NAMES} from '../core/steps/augment/operations.js'

export default class Augment extends StrawberryCommand {
  static override summary = 'Add changed copies of the training photos'
  static override description =
    'The recipe rtf gives six times the photos: mirrored, turned three ways, and recoloured. The recipe straw gives seven times: four brightnesses and two kinds of noise. Each single operation adds one copy. Val and test stay as they are.'

  static override examples = [
    '<%= config.bin %> split photos | <%= config.bin %> augment --recipe straw | <%= config.bin %> train',
    '<%= config.bin %> augment split.json --mirror --brightness 30,-30 --out copies',
  ]

  static override args = {source: sourceArgument}

  static override flags = {
    recipe: Flags.option({options: RECIPE_NAMES})({description: '[default: rtf, unless operations are given]'}),
    mirror: Flags.boolean({description: 'swap left and right'}),
    rotate: numbersFlag({description: 'turn clockwise by each of these degrees: 90,180,270'}),
    colour: Flags.boolean({description: 'scale saturation and brightness by 0.6 to 1.4', aliases: ['color']}),
    brightness: numbersFlag({description: 'add each of these levels, of 255: 20,-20'}),
    'salt-pepper': fractionFlag({description: 'add salt-and-pepper noise of this density: 0.05'}),
    gaussian: fractionFlag({description: 'add Gaussian noise of this variance, on a scale from 0 to 1: 0.02'}),
    out: Flags.string({description: 'the folder for the copies and their manifest', default: 'augmented'}),
    seed,
    threads,
    force,
    json,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Augment)
    const operations = chooseOperations(flags.recipe, [
      ...(['mirror', 'colour'] as const).flatMap((kind): Operation[] => (flags[kind] ? [{kind}] : [])),
      ...(['rotate', 'brightness', 'salt-pepper', 'gaussian'] as const).flatMap((kind) =>
        [flags[kind] ?? []].flat().map((amount) => ({kind, amount})),
      ),
    ])
    const {loadLabels} = await import('../core/steps/dataset/load.js')
    const {augmentManifest} = await import('../core/steps/augment/augment.js')
    const shared = {threads: flags.threads, reporter: this.reporter}
    const source = await loadLabels(await sourceInput(args.source, this.reporter), shared)
    const options = {...shared, operations, seed: flags.seed, out: flags.out, force: flags.force}
    await this.emit(manifestDocument, await augmentManifest(source, options), {json: flags.json}, splitSummary)
  }
}
