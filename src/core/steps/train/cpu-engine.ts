// Runs training steps on this machine's cores. Small graphs use one core far better than several, so each replica
// of the gradient graph takes its own micro-batches, and then the cores share the update, part by part.

import {InputError} from '../../base/errors.js'
import {sum} from '../../base/statistics.js'
import {memoryLimit} from '../../base/system/memory.js'
import {startPool} from '../../base/system/pool.js'
import {peakBytes} from '../../nn/compile/memory.js'
import {trace} from '../../nn/compile/trace.js'
import {layoutOf} from '../../nn/model/network.js'
import {compile, compileGraph, cpuTarget} from '../../runtime/onnx/compile.js'
import {gradientComputation} from './gradient.js'
import {buffersOf, type MicroBatchShape} from './loader/micro-batch.js'
import {partUpdate} from './optimiser/update.js'
import type {ReplicaSetup, ReplicaTask} from './replica-worker.js'
import type {Settings} from './settings.js'
import {createSharedState} from './shared-state.js'
import {type Losses, type Steps, updateScalars, VECTORS, type Vectors} from './steps.js'
import type {UpdateSetup, UpdateTask} from './update-worker.js'

/** Parts of this many weights stay in the cache. The runtime's results are new arrays, and long ones fault in every page. */
const LONGEST_PART = 2 ** 17
/** More would only wait for the memory. */
const MOST_UPDATERS = 8

/** What the runtime's arena takes, as a multiple of what is alive in it; and what is left for photos and everything else. */
const ARENA_GROWTH = 2
const RESERVED_BYTES = 2e9

/** Tracing takes time and memory in step with a micro-batch's pixels, so a far larger one is first judged from this sample. */
const SAMPLE = {images: 4, canvas: 640}

function assertFits(graphBytes: number, memory = memoryLimit()): void {
  if (ARENA_GROWTH * graphBytes <= memory) return
  const [needed, present] = [ARENA_GROWTH * graphBytes, memory].map((bytes) => (bytes / 1e9).toFixed(1))
  throw new InputError(
    `this training needs about ${needed} GB of memory, and there are ${present}\n  Choose a smaller --norm-group, --size or --width.`,
  )
}

function roomFor(graphBytes: number, memory = memoryLimit()): number {
  return Math.floor((0.8 * memory - RESERVED_BYTES) / (ARENA_GROWTH * graphBytes))
}

/** As many as fit in the memory and share the micro-batches evenly, so that none waits for the others. */
export function replicaCount(
  microBatches: number,
  threads: number,
  graphBytes: number,
  memory = memoryLimit(),
): number {
  assertFits(graphBytes, memory)
  const fitting = Math.max(1, roomFor(graphBytes, memory))
  return Math.ceil(microBatches / Math.ceil(microBatches / Math.min(microBatches, threads, fitting)))
}

export async function startCpuEngine(settings: Settings, shape: MicroBatchShape, threads: number): Promise<Steps> {
  const layout = layoutOf(settings.network)
  const parts = layout.parts(LONGEST_PART)
  const stretches = Object.fromEntries(parts.map((part) => [`gradient ${part.start}`, part]))
  const pieces = Object.fromEntries(Object.entries(stretches).map(([name, {specs}]) => [name, specs]))
  const target = await cpuTarget()
  const samples = (shape.images / SAMPLE.images) * (shape.canvas / SAMPLE.canvas) ** 2
  if (samples > 4) assertFits(samples * peakBytes(trace(gradientComputation(settings, {...shape, ...SAMPLE}), target)))
  const traced = trace(gradientComputation(settings, shape, pieces), target)
  const graphBytes = peakBytes(traced)
  const replicas = replicaCount(settings.batch / shape.images, threads, graphBytes)
  const state = createSharedState(layout, replicas)

  const replicaPool = startPool<ReplicaTask, Losses[]>(new URL('./replica-worker.js', import.meta.url), replicas, {
    ...state,
    compiled: compileGraph(traced),
    stretches,
    threads: Math.floor(threads / replicas),
    // Without its arena a step takes nearly twice as long, in a fifth less memory.
    hasArena: roomFor(graphBytes) >= 1 || graphBytes < RESERVED_BYTES,
  } satisfies ReplicaSetup)
  const updaters = Math.min(threads, parts.length, MOST_UPDATERS)
  const updatePool = startPool<UpdateTask, number>(new URL('./update-worker.js', import.meta.url), updaters, {
    ...state,
    parts: parts.map((part) => ({...part, compiled: compile(partUpdate(part, settings.recipe))})),
  } satisfies UpdateSetup)
  const forEachPart = (scalars?: UpdateTask['scalars']) =>
    Promise.all(parts.map((_, part) => updatePool.run({part, scalars})))

  return {
    async load(given) {
      for (const name of VECTORS) state.vectors[name].set(given[name])
    },
    vectors: async () => Object.fromEntries(VECTORS.map((name) => [name, state.vectors[name].slice()])) as Vectors,
    async step(microBatches, rates, updates) {
      const shares = Array.from({length: replicas}, (_, replica) => ({
        replica,
        microBatches: microBatches.filter((_, index) => index % replicas === replica),
      }))
      // Copies left here would set off a full garbage collection every few steps, which is slow beside a large manifest.
      const runs = shares.map((task) => replicaPool.run(task, task.microBatches.flatMap(buffersOf)))
      const losses = (await Promise.all(runs)).flat()
      const squares = await forEachPart()
      const gradientNorm = Math.sqrt(sum(squares.filter((_, part) => parts[part].start < layout.learntSize)))
      await forEachPart({
        ...updateScalars(rates, updates, microBatches.length),
        gradientNorm: Float32Array.of(gradientNorm),
      })
      return {losses, gradientNorm}
    },
    async release() {
      await Promise.all([replicaPool.close(), updatePool.close()])
    },
  }
}
