// The list of all photos, and the help.
import {useEffect, useState} from 'preact/hooks'
import type {Reply, Status} from '../../core/steps/label/protocol.js'
import {Button, closeDialog, Dialog, plural} from './controls.js'
import {KEY_HELP} from './keys.js'
import {visitPhoto} from './navigation.js'
import {ask, order, pictureUrl} from './server.js'

const PAGE = 48

export function PhotosDialog({status}: {status: Status}) {
  const [query, setQuery] = useState({reviewed: status.reviewed > 0, search: '', count: PAGE})
  const [list, setList] = useState<Reply<'list'>>()
  useEffect(() => {
    let isCurrent = true
    ask('list', query).then(
      (reply) => isCurrent && setList(reply),
      () => {},
    )
    return () => {
      isCurrent = false
    }
  }, [query, status.reviewed])

  const tab = (reviewed: boolean, text: string) => (
    <Button pressed={query.reviewed === reviewed} onClick={() => setQuery({...query, reviewed, count: PAGE})}>
      {text}
    </Button>
  )
  const open = (path: string) => {
    closeDialog()
    return visitPhoto(path)
  }
  return (
    <Dialog title="Photos" isWide>
      <div class="row">
        {tab(true, `Checked (${status.reviewed})`)}
        {tab(false, `To check (${status.photos - status.reviewed})`)}
        <input
          type="search"
          aria-label="Find by name"
          placeholder="Find by name"
          onInput={({currentTarget}) => setQuery({...query, search: currentTarget.value, count: PAGE})}
        />
      </div>
      <div class="thumbnails">
        {list?.paths.map((path) => (
          <Button key={path} kind="quiet" onClick={() => open(path)}>
            <img src={pictureUrl('thumbnail', path)} alt="" loading="lazy" />
            <small>{path}</small>
          </Button>
        ))}
      </div>
      {list?.total === 0 && <p class="hint">No photos here.</p>}
      {list && list.total > list.paths.length && (
        <Button onClick={() => setQuery({...query, count: query.count + PAGE})}>Show more</Button>
      )}
    </Dialog>
  )
}

export function ExistingLabels({status: {unconfirmed}}: {status: Status}) {
  if (unconfirmed === 0) return null
  const photos = plural(unconfirmed, 'photo')
  const accept = () => confirm(`Mark ${photos} as checked, without looking at them?`) && order('confirmLabels', {})
  return (
    <section>
      <h2>Your earlier labels</h2>
      <p class="hint">
        Likely mistakes come first. Only checked photos are trained on, so accept the rest when you trust them.
      </p>
      <Button onClick={accept}>Accept {photos}</Button>
    </section>
  )
}

export function HelpDialog() {
  return (
    <Dialog title="How to check a photo" isWide>
      <div class="help">
        <div>
          <ol>
            <li>
              <b>Give every fruit one box</b>, even if it is small or half hidden. Drag across a fruit to draw it. To
              start inside another box, hold Shift.
            </li>
            <li>
              <b>Fix wrong boxes.</b> Click or tap one, then drag it or its corners, choose its class, or delete it.
            </li>
            <li>
              <b>Press All correct.</b> A photo without fruit is worth confirming too.
            </li>
          </ol>
          <p>To zoom, scroll or pinch. To move the photo, drag with two fingers or the right button.</p>
          <p>Every change is saved at once. You can stop at any time, and go on with the same command.</p>
        </div>
        <dl>
          {KEY_HELP.map(([keys, action]) => (
            <div key={keys}>
              <dt>{keys.split(' ').map((key) => (key === '…' ? key : <kbd key={key}>{key}</kbd>))}</dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
      </div>
    </Dialog>
  )
}
