import {workerData} from 'piscina'
import {moving} from '../../../base/system/pool.js'
import {microBatchComposer} from './compose.js'
import {buffersOf} from './micro-batch.js'

const compose = microBatchComposer(workerData)

export default async function composeAndMove(first: number) {
  const composed = await compose(first)
  return moving(composed, buffersOf(composed.batch))
}
