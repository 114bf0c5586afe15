// The page of `strawberry label`. Each change to the state draws it again.
import {h, render} from 'preact'
import {App} from './label/app.js'
import {listenForKeys} from './label/keys.js'
import {listenToPointer} from './label/pointer.js'
import {notify, onChange} from './label/state.js'
import {start} from './label/sync.js'

onChange(() => render(h(App, {}), document.body))
addEventListener('error', ({error}) => error && notify(`That did not work: ${error.message}`))
listenForKeys()
listenToPointer()
void start()
