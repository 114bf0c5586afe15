import {Piscina} from 'piscina'

export interface Pool<Task, Result> {
  /** The `moved` buffers go to the thread without a copy, and are then empty here. */
  run(task: Task, moved?: ArrayBuffer[]): Promise<Result>
  /** Drops the tasks that wait, and lets those under way end: a thread that is stopped inside native code ends the process. */
  close(): Promise<void>
}

/** For a worker to return: the result arrives as it is, and its `buffers` without a copy. */
export function moving(result: unknown, buffers: ArrayBuffer[]): unknown {
  return Piscina.move({[Piscina.transferableSymbol]: buffers, [Piscina.valueSymbol]: result} as never)
}

const LONGEST_TASK_MS = 3_600_000

/** A fixed number of worker threads, each running the module's default export with `workerData` at hand. */
export function startPool<Task, Result>(module: URL, size: number, workerData?: unknown): Pool<Task, Result> {
  const threads = {minThreads: size, maxThreads: size}
  const pool = new Piscina<Task, Result>({filename: module.href, ...threads, workerData, closeTimeout: LONGEST_TASK_MS})
  return {run: (task, transferList) => pool.run(task, {transferList}), close: () => pool.close({force: true})}
}
