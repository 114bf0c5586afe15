import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {force, json, seed, sizeFlag, threads} from '../cli/flags.js'
import {sourceInput} from '../cli/input.js'
import {summarisePredictions} from '../cli/predictions-summary.js'
import {splitSummary} from '../cli/split-summary.js'
import {manifestDocument} from '../core/base/documents/manifest.js'
import {CAMERAS} from '../core/vision/render/camera-path.js'

export default class Synth extends StrawberryCommand {
  static override summary = 'Render scenes of strawberry plants, with exact labels'
  static override description =
    'The scenes show fruit of every stage among leaves, flowers and other fruit, in changing light. Each strawberry has its box, outline, points, visible share, ripeness, position and size. The same seed gives the same scenes.'

  static override examples = [
    '<%= config.bin %> synth --count 500 --out scenes | <%= config.bin %> train --minutes 3',
    '<%= config.bin %> synth --count 2000 --backgrounds farm.json --out scenes',
    '<%= config.bin %> synth --video --camera shake --count 300 --out row | <%= config.bin %> count',
  ]

  static override flags = {
    count: Flags.integer({description: 'how many scenes, or frames of the video', default: 100, min: 1, max: 100_000}),
    out: Flags.string({description: 'the folder for the scenes and their manifest', default: 'scenes'}),
    backgrounds: Flags.string({description: 'labelled photos to show behind the plants in half of the scenes'}),
    size: sizeFlag({description: 'the width of a scene, in pixels [default: 640]'}),
    depth: Flags.boolean({description: 'also write depth pictures: 16-bit PNGs in millimetres'}),
    video: Flags.boolean({
      description: 'film a row of plants instead, with an id for each fruit',
      exclusive: ['backgrounds', 'depth'],
    }),
    camera: Flags.option({
      description: 'how the camera moves in the video [default: walk]',
      options: CAMERAS,
      dependsOn: ['video'],
    })(),
    seed,
    threads,
    force,
    json,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Synth)
    const {loadLabels} = await import('../core/steps/dataset/load.js')
    const {synthesise} = await import('../core/steps/synth/synth.js')
    const shared = {threads: flags.threads, reporter: this.reporter}
    if (flags.video) {
      const {filmRow} = await import('../core/steps/synth/film.js')
      return this.emit(manifestDocument, await filmRow({...flags, ...shared}), {json: flags.json}, summarisePredictions)
    }
    const backgrounds = flags.backgrounds
      ? await loadLabels(await sourceInput(flags.backgrounds, this.reporter), shared)
      : undefined
    await this.emit(
      manifestDocument,
      await synthesise({...flags, ...shared, backgrounds}),
      {json: flags.json},
      splitSummary,
    )
  }
}
