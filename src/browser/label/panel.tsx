// Beside the photo: the model's questions, the classes and the slider.
import {useState} from 'preact/hooks'
import {Button, plural} from './controls.js'
import {answerDoubt, canEdit, chooseClass, setReach} from './edits.js'
import {openDoubts, REACH} from './guesses.js'
import {order} from './server.js'
import {classes, colourOf, drawingClass, selectedBox, state} from './state.js'

export function Question() {
  const [doubt, ...others] = openDoubts()
  if (!doubt) return null
  return (
    <section class="question" aria-live="polite">
      <h2>Look at the ring</h2>
      <p>{doubt.question}</p>
      <div class="row">
        <Button shortcut="Y" onClick={() => answerDoubt(true)}>
          Yes
        </Button>
        <Button shortcut="X" onClick={() => answerDoubt(false)}>
          No
        </Button>
      </div>
      {others.length > 0 && <p class="hint">{plural(others.length, 'more question')} on this photo.</p>}
    </section>
  )
}

function ClassForm({onDone}: {onDone(): void}) {
  const [name, setName] = useState('')
  async function add(event: Event) {
    event.preventDefault()
    const count = classes().length
    if (!(await order('addClass', {name}))) return
    chooseClass(classes()[count])
    onDone()
  }
  return (
    <form class="row" onSubmit={add}>
      <input
        ref={focus}
        aria-label="Name of the new class"
        placeholder="New class, such as flower"
        required
        pattern=".*\S.*"
        maxLength={100}
        value={name}
        onInput={({currentTarget}) => setName(currentTarget.value)}
        onKeyDown={({key}) => key === 'Escape' && onDone()}
      />
      <button type="submit">Add</button>
    </form>
  )
}

const focus = (input: HTMLInputElement | null) => input?.focus()

export function Classes() {
  const [isChanging, setChanging] = useState(false)
  const box = selectedBox()
  return (
    <section>
      <h2 aria-live="polite">{box ? 'The selected box is' : 'New boxes are'}</h2>
      <ul class="classes">
        {classes().map((name, index) => (
          <li key={name}>
            <Button kind="class" pressed={name === (box?.class ?? drawingClass())} onClick={() => chooseClass(name)}>
              <kbd style={{background: colourOf(name)}}>{index + 1}</kbd>
              <span>{name}</span>
              <small>{plural(state.boxes.filter((each) => each.class === name).length, 'box', 'boxes')}</small>
            </Button>
            {isChanging && (
              <Button kind="quiet" label={`Remove the class ${name}`} onClick={() => order('removeClass', {name})}>
                ✕
              </Button>
            )}
          </li>
        ))}
      </ul>
      {isChanging && <ClassForm onDone={() => setChanging(false)} />}
      <Button kind="quiet" onClick={() => setChanging(!isChanging)}>
        {isChanging ? 'Done' : 'Add or remove a class'}
      </Button>
    </section>
  )
}

export function Guesses() {
  return (
    <section>
      <h2>The model's guesses</h2>
      <input
        type="range"
        aria-label="Show weaker guesses"
        {...REACH}
        value={state.reach}
        disabled={!canEdit()}
        onInput={({currentTarget}) => setReach(currentTarget.valueAsNumber)}
      />
      <div class="row ends hint">
        <span>
          Less <kbd>L</kbd>
        </span>
        <span>
          More <kbd>M</kbd>
        </span>
      </div>
      <p class="hint">Dashed boxes are guesses. If a fruit has none, slide right, or drag across it.</p>
    </section>
  )
}
