// The page's layout: the photo in the middle, and the next step always at the lower right.
import type {PhotoView, Status} from '../../core/steps/label/protocol.js'
import {mountCanvas} from './canvas.js'
import {Button, plural} from './controls.js'
import {ExistingLabels, HelpDialog, PhotosDialog} from './dialogs.js'
import {canEdit, canUndo, confirm, deleteSelected, undo} from './edits.js'
import {ZOOM_STEP} from './keys.js'
import {back, canGoBack, forward, returnToSkipped} from './navigation.js'
import {Classes, Guesses, Question} from './panel.js'
import {order} from './server.js'
import {selectedBox, set, state} from './state.js'
import {TrainDialog, Training, VerdictDialog} from './training.js'
import {fit, zoomBy} from './viewport.js'

const STATES: Record<PhotoView['state'], string> = {
  new: 'Does every fruit have a box?',
  draft: 'Does every fruit have a box?',
  labelled: 'Are your earlier labels right?',
  reviewed: '✓ You have checked this photo',
}

async function finish({training}: Status): Promise<void> {
  if (training && !window.confirm('Stop the training, and finish?')) return
  if (await order('finish', {})) set({isFinished: true})
}

function Header({status}: {status: Status}) {
  const {reviewed, photos, out} = status
  return (
    <header>
      <label class="tally">
        <b>{reviewed.toLocaleString('en')}</b> of {plural(photos, 'photo')} checked
        <progress value={reviewed} max={photos} />
      </label>
      <span class="saved hint">
        {state.unsaved === 0 ? `✓ All changes saved to ${out}` : state.trouble ? 'Not saved' : 'Saving…'}
      </span>
      <Button shortcut="P" onClick={() => set({dialog: 'photos'})}>
        Photos
      </Button>
      <Button shortcut="?" onClick={() => set({dialog: 'help'})}>
        Help
      </Button>
      <Button onClick={() => finish(status)}>Finish</Button>
    </header>
  )
}

/** What stands in the photo's place when there is none. */
function Vacancy({status: {photos, reviewed}}: {status: Status}) {
  if (state.picture) return null
  if (state.isLoading) return <p class="vacancy">Choosing a photo…</p>
  if (state.photo) return <p class="vacancy">{state.photo.error ?? 'This photo cannot be shown.'} Skip it.</p>
  return (
    <div class="vacancy">
      <h2>{reviewed === photos ? 'Every photo is checked' : 'That was the last photo'}</h2>
      <p>Train the model on your photos, or press Finish.</p>
      {reviewed < photos && <Button onClick={returnToSkipped}>Show the {photos - reviewed} skipped</Button>}
    </div>
  )
}

function ViewTools() {
  const {isPanning, hidesBoxes, photo} = state
  return (
    <div class="tools">
      <p class="prompt">
        {photo && STATES[photo.state]}
        <small class="name">{photo?.path}</small>
      </p>
      <Button pressed={hidesBoxes} shortcut="H" onClick={() => set({hidesBoxes: !hidesBoxes})}>
        Hide boxes
      </Button>
      <Button pressed={isPanning} shortcut="Space" onClick={() => set({isPanning: !isPanning})}>
        Move photo
      </Button>
      <Button label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
        −
      </Button>
      <Button label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
        +
      </Button>
      <Button shortcut="0" onClick={fit}>
        Fit
      </Button>
    </div>
  )
}

function Footer() {
  const {photo, boxes, isLoading} = state
  // With a box selected, the arrows move it.
  const arrow = (key: string) => (selectedBox() ? undefined : key)
  return (
    <footer>
      <Button shortcut="Z" disabled={!canUndo() || isLoading} onClick={undo}>
        Undo
      </Button>
      <Button shortcut="Del" disabled={!selectedBox()} onClick={deleteSelected}>
        Delete box
      </Button>
      <span class="steps">
        <Button shortcut={arrow('←')} disabled={!canGoBack() || isLoading} onClick={back}>
          Back
        </Button>
        <Button shortcut={arrow('→')} disabled={!photo || isLoading} onClick={forward}>
          {photo?.state === 'reviewed' ? 'Next' : 'Skip'}
        </Button>
        <Button kind="primary" shortcut="Enter" disabled={!canEdit()} onClick={confirm}>
          {boxes.length === 0 && photo ? 'No fruit here' : 'All correct'}
        </Button>
      </span>
    </footer>
  )
}

function Farewell({status: {reviewed, out, verdict}}: {status: Status}) {
  return (
    <div class="farewell">
      <h1>✓ All saved</h1>
      <p>
        You have checked {plural(reviewed, 'photo')}, and the labels are in <code>{out}</code>.{' '}
        {verdict && (
          <>
            Your model is in <code>{verdict.run}</code>.
          </>
        )}
      </p>
      <p>You can close this tab. To go on another day, run the same command.</p>
    </div>
  )
}

export function App() {
  const {status, trouble, notice, dialog} = state
  if (!status) return <p class="farewell">{trouble}</p>
  if (state.isFinished) return <Farewell status={status} />
  return (
    <div class="app" aria-busy={state.isLoading}>
      <Header status={status} />
      <main class={state.isPanning ? 'panning' : undefined}>
        <div
          class="canvas"
          ref={mountCanvas}
          role="img"
          aria-label={`The photo, with ${plural(state.boxes.length, 'box', 'boxes')}`}
        />
        <Vacancy status={status} />
        <ViewTools />
        <div class="alerts" role="alert">
          {trouble && (
            <p class="warning">
              {trouble} {state.unsaved > 0 && 'Your last changes wait in this browser until they can be saved.'}
            </p>
          )}
          {notice && notice !== trouble && <p class="warning">{notice}</p>}
        </div>
      </main>
      <aside>
        <Question />
        <Classes />
        <Guesses />
        <Training status={status} />
        <ExistingLabels status={status} />
        {status.unsurveyed > 0 && !status.training && (
          <p class="hint">Looking for mistakes in {plural(status.unsurveyed, 'more photo')}.</p>
        )}
      </aside>
      <Footer />
      {dialog === 'help' && <HelpDialog />}
      {dialog === 'photos' && <PhotosDialog status={status} />}
      {dialog === 'train' && <TrainDialog status={status} />}
      {dialog === 'verdict' && status.verdict && <VerdictDialog verdict={status.verdict} />}
    </div>
  )
}
