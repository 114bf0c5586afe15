import {readFileSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {join, posix} from 'node:path'

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim()
  } catch {
    return ''
  }
}

/**
 * The cores' worth of time that Linux's control groups allow, as `docker run --cpus` and Kubernetes set it.
 * Node 20 reports every core of the host there. The quota of any group above the process's own holds too.
 */
export function cpuQuota(root = '/'): number {
  const read = (...path: string[]) => textOf(join(root, 'sys/fs/cgroup', ...path))
  let cores = Infinity
  for (const line of textOf(join(root, 'proc/self/cgroup')).split('\n')) {
    const [, controllers, own] = /^\d+:(.*?):(\/.*)$/.exec(line) ?? []
    const isVersion2 = controllers === ''
    if (!isVersion2 && !controllers?.split(',').includes('cpu')) continue
    for (let group = own; ; group = posix.dirname(group)) {
      const [quota, period] = isVersion2
        ? read(group, 'cpu.max').split(' ')
        : ['quota', 'period'].map((name) => read('cpu', group, `cpu.cfs_${name}_us`))
      // No limit is "max", or -1.
      if (Number(quota) > 0) cores = Math.min(cores, Number(quota) / Number(period))
      if (group === '/') break
    }
  }
  return cores
}

let threads: number | undefined

/** The cores that this process may use. */
export function defaultThreads(): number {
  threads ??= Math.min(availableParallelism(), Math.ceil(cpuQuota()))
  return threads
}
