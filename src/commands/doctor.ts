import {StrawberryCommand} from '../cli/command.js'
import {json} from '../cli/flags.js'
import {type Diagnosis, doctorDocument} from '../core/base/documents/doctor.js'

export default class Doctor extends StrawberryCommand {
  static override summary = 'List what works on this machine'
  static override description = 'Tries each device that --device can name, and says how to get those that are missing.'
  static override examples = ['<%= config.bin %> doctor', '<%= config.bin %> doctor --json > machine.json']
  static override flags = {json}

  async run(): Promise<void> {
    const {flags} = await this.parse(Doctor)
    const {examineMachine} = await import('../core/runtime/device/doctor.js')
    await this.emit(doctorDocument, await examineMachine(), flags, summary)
  }
}

const NAME_WIDTH = 12

function stateOf({name, works, gpu, fault, remedy}: Diagnosis['devices'][number]): string {
  const advice = remedy ? `\n${' '.repeat(NAME_WIDTH)}${remedy}` : ''
  if (!works) return `missing: ${fault}${advice}`
  return gpu || name === 'cpu' ? 'works' : `works, but with no GPU behind it, so auto never takes it${advice}`
}

function summary({hardware: {cpu, threads, vnni, platform, node, onnxruntime}, devices, ffmpeg}: Diagnosis): string {
  const rows = [
    ['machine', `${cpu}, ${platform}, Node ${node}, ONNX Runtime ${onnxruntime}`],
    ['threads', String(threads)],
    ['VNNI', vnni === undefined ? 'not known' : vnni ? 'yes, so INT8 is at its fastest' : 'no, so INT8 gains less'],
    ['ffmpeg', ffmpeg ?? 'missing: only videos and cameras need it'],
    ...devices.map((device) => [device.name, stateOf(device)]),
  ]
  return rows.map(([name, state]) => name.padEnd(NAME_WIDTH) + state).join('\n')
}
