import {workerData} from 'piscina'
import {groupComposer} from './compose.js'

export default groupComposer(workerData)
