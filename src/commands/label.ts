import {once} from 'node:events'
import {Flags} from '@oclif/core'
import {StrawberryCommand} from '../cli/command.js'
import {device, inputArgument, json, threads} from '../cli/flags.js'
import {defaultModel, sourceInput} from '../cli/input.js'
import {interruption} from '../cli/interruption.js'
import {type Manifest, manifestDocument} from '../core/base/documents/manifest.js'
import {counted} from '../core/base/wording.js'

export default class Label extends StrawberryCommand {
  static override summary = "Correct a model's boxes in the browser, and train on them"
  static override description =
    'Every change is saved at once, to --out only, and the same command goes on with the work. Only this machine can reach the page. Its Finish button, or Ctrl-C, ends the command.'
  static override examples = [
    '<%= config.bin %> label photos --out farm.json',
    '<%= config.bin %> label data.yaml --out checked.json --model run',
    '<%= config.bin %> label photos --out farm.json && <%= config.bin %> train farm.json --minutes 3',
  ]
  static override args = {source: inputArgument('a folder of photos, or any labels or predictions')}
  static override flags = {
    out: Flags.string({description: 'the file for the labels, such as farm.json', required: true}),
    model: Flags.string({description: 'the model that guesses [default: the newest run, or the bundled one]'}),
    port: Flags.integer({description: 'the port of the page [default: 8741, or any free one]', min: 0, max: 65535}),
    open: Flags.boolean({description: 'open the page in the browser', default: true, allowNo: true}),
    device,
    threads,
    json,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Label)
    const {reporter} = this
    const source = await sourceInput(args.source, reporter)
    const model = flags.model ?? (await defaultModel(reporter))
    const {startLabelling} = await import('../core/steps/label/label.js')
    const labelling = await startLabelling(source, {...flags, model, reporter})
    const interrupted = once(interruption(reporter, 'Ending. Every change is saved.'), 'abort')
    reporter.note(`Label the photos at ${labelling.url}\nTo end, press Finish on the page, or Ctrl-C here.`)
    if (flags.open) {
      const {default: open} = await import('open')
      await open(labelling.launchUrl).catch(() => reporter.note('No browser opened. Copy that address into one.'))
    }
    await Promise.race([labelling.finished, interrupted])
    await this.emit(manifestDocument, await labelling.close(), {json: flags.json}, (saved) => summary(saved, flags.out))
  }
}

function summary({images}: Manifest, out: string): string {
  const reviewed = images.filter((image) => image.reviewed).length
  if (reviewed === 0) return 'No photo is checked yet. Run the same command to go on.'
  return `${reviewed} of ${counted(images.length, 'photo')} checked, in ${out}. Run the same command to go on.`
}
