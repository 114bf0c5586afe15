// Teaching the model: the button, its progress and how it went.
import type {Errors, Status, Verdict} from '../../core/steps/label/protocol.js'
import {Button, closeDialog, Dialog, plural} from './controls.js'
import {order} from './server.js'
import {set} from './state.js'

/** The guide's size for a first round. */
const ADVISED_PHOTOS = 20

const LENGTHS = [
  {minutes: 1, use: 'for better guesses on the next photos'},
  {minutes: 3, use: 'for about 50 photos'},
  {minutes: 10, use: 'for a model to keep'},
]

export function Training({status}: {status: Status}) {
  const {training, verdict, failure, reviewed, needed} = status
  if (training) {
    return (
      <section>
        <h2>Teach the model</h2>
        <label>
          {training.task}… {Math.floor(100 * training.share)}%
          <progress value={training.share} />
        </label>
        <p class="hint">You can go on checking photos.</p>
        <Button onClick={() => order('stopTraining', {})}>Stop</Button>
      </section>
    )
  }
  return (
    <section>
      <h2>Teach the model</h2>
      <Button shortcut="T" disabled={reviewed < needed} onClick={() => set({dialog: 'train'})}>
        {reviewed < needed ? 'Train' : `Train on ${plural(reviewed, 'photo')}`}
      </Button>
      {failure && <p class="warning">That did not work: {failure}</p>}
      {verdict ? (
        <Button kind="quiet" onClick={() => set({dialog: 'verdict'})}>
          {verdict.headline}: see why
        </Button>
      ) : (
        <p class="hint">
          {reviewed < ADVISED_PHOTOS
            ? `Check about ${ADVISED_PHOTOS} photos first, and at least ${needed}.`
            : 'A minute of training gives better guesses on the rest.'}
        </p>
      )}
    </section>
  )
}

export function TrainDialog({status: {reviewed, model}}: {status: Status}) {
  const train = (minutes: number) => {
    closeDialog()
    return order('train', {minutes})
  }
  return (
    <Dialog title={`Train on ${plural(reviewed, 'photo')}`}>
      <p>Training starts from {model}. It keeps some of your photos aside, to see how well it has learnt.</p>
      <div class="choices">
        {LENGTHS.map(({minutes, use}) => (
          <Button key={minutes} onClick={() => train(minutes)}>
            <b>{plural(minutes, 'minute')}</b> {use}
          </Button>
        ))}
      </div>
    </Dialog>
  )
}

export function VerdictDialog({verdict: {headline, sentences, rows, warnings, run}}: {verdict: Verdict}) {
  const change = ({before, after}: Verdict['rows'][number], kind: keyof Errors) => (
    <td>
      {before[kind]} → <b>{after[kind]}</b>
    </td>
  )
  return (
    <Dialog title={headline}>
      {sentences.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      <table>
        <tr>
          <th>before → now</th>
          <th>fruit</th>
          <th>missed</th>
          <th>false alarms</th>
        </tr>
        {rows.map((row) => (
          <tr key={row.name}>
            <th>{row.name}</th>
            <td>{row.targets}</td>
            {change(row, 'missed')}
            {change(row, 'falseAlarms')}
          </tr>
        ))}
      </table>
      {warnings.length > 0 && (
        <details class="hint">
          <summary>Technical notes ({warnings.length})</summary>
          {warnings.map((warning) => (
            <p key={warning}>Warning: {warning}</p>
          ))}
        </details>
      )}
      <p class="hint">
        The guesses now come from this model. It is saved in <code>{run}</code>, where <code>strawberry detect</code>{' '}
        finds it.
      </p>
      <Button kind="primary" isFirst onClick={closeDialog}>
        Go on
      </Button>
    </Dialog>
  )
}
