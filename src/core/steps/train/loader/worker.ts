import {workerData} from 'piscina'
import {microBatchComposer} from './compose.js'

export default microBatchComposer(workerData)
