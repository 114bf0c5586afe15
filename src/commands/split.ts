import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {documentFlags, numbersFlag, sourceArgument, threads} from '../cli/flags.js'
import {sourceInput} from '../cli/input.js'
import {splitSummary} from '../cli/split-summary.js'
import {isUnchangedResult, withDigest} from '../core/base/documents/digest.js'
import {manifestDocument} from '../core/base/documents/manifest.js'
import {toRatios} from '../core/steps/split/ratios.js'

export default class Split extends StrawberryCommand {
  static override summary = 'Divide photos between train, val and test'
  static override description =
    'The split is seeded and stratified by class, and near-identical photos stay together. Splits that the source has are kept, unless --ratios is given. Run again with the same --out, it keeps the earlier assignments and places only the new photos.'

  static override examples = [
    '<%= config.bin %> split photos | <%= config.bin %> train',
    '<%= config.bin %> split photos --ratios 80,10,10 --out split.json',
    "<%= config.bin %> split photos --group-by 'row\\d+'",
    '<%= config.bin %> split photos --folds 5 --fold 1 --out fold1.json',
    '<%= config.bin %> split photos --keep runs/1/manifest.json',
  ]

  static override args = {source: sourceArgument}

  static override flags = {
    ratios: numbersFlag({description: 'split anew, into these parts of train, val and test [default: 70,20,10]'}),
    'group-by': Flags.string({
      description: 'keep together each `folder`, or the names that share a regular expression',
    }),
    keep: Flags.string({description: 'an earlier split, whose assignments are kept [default: the one at --out]'}),
    folds: Flags.integer({
      description: 'cross-validate: deal the photos into this many folds',
      min: 2,
      max: 100,
      dependsOn: ['fold'],
      exclusive: ['keep'],
    }),
    fold: Flags.integer({description: 'the fold to hold out for test, from 1', min: 1, dependsOn: ['folds']}),
    seed: Flags.integer({description: 'seed of the random choices [default: 0]'}),
    threads,
    ...documentFlags,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Split)
    // Wrong ratios are refused before the source is read.
    if (flags.ratios) toRatios(flags.ratios)
    const {loadSource} = await import('../core/steps/dataset/load.js')
    const {readEarlierSplit} = await import('../core/steps/split/earlier.js')
    const {splitManifest} = await import('../core/steps/split/split.js')
    await this.checkOut(flags, (existing) => isUnchangedResult(existing, 'split'))
    const shared = {threads: flags.threads, reporter: this.reporter}
    const source = await loadSource(await sourceInput(args.source, this.reporter), {...shared, reviewedOnly: true})
    const manifest = await splitManifest(source, {
      ...shared,
      ratios: flags.ratios,
      seed: flags.seed,
      folds: flags.folds,
      fold: flags.fold,
      groupBy: flags['group-by'],
      keep: flags.keep ? await loadSource(flags.keep, shared) : undefined,
      replaces: flags.out ? await readEarlierSplit(flags.out, source, flags.force) : undefined,
    })
    await this.emit(manifestDocument, flags.out ? withDigest(manifest, 'split') : manifest, flags, splitSummary)
  }
}
