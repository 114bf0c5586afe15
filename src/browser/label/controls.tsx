// The parts that the page's sections share.
import type {ComponentChildren} from 'preact'
import {useLayoutEffect, useRef} from 'preact/hooks'
import {set} from './state.js'

interface ButtonProps {
  onClick(): unknown
  children: ComponentChildren
  /** The key that does the same. */
  shortcut?: string
  /** For a button that has only a sign on it. */
  label?: string
  kind?: 'primary' | 'quiet' | 'class'
  disabled?: boolean
  pressed?: boolean
  /** It has the focus when its dialog opens. */
  isFirst?: boolean
}

export function Button({onClick, children, shortcut, label, kind, disabled, pressed, isFirst}: ButtonProps) {
  return (
    <button
      type="button"
      class={kind}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      autofocus={isFirst}
      onClick={() => onClick()}
    >
      {children}
      {shortcut && <kbd>{shortcut}</kbd>}
    </button>
  )
}

export const closeDialog = () => set({dialog: undefined})

export function Dialog({title, isWide, children}: {title: string; isWide?: boolean; children: ComponentChildren}) {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => dialog.current?.showModal(), [])
  return (
    <dialog ref={dialog} class={isWide ? 'wide' : undefined} aria-label={title} onClose={closeDialog}>
      <h2>{title}</h2>
      {children}
      <span class="close">
        <Button kind="quiet" label="Close" onClick={closeDialog}>
          ✕
        </Button>
      </span>
    </dialog>
  )
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : nouns}`
}
