import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {cpuQuota} from '#core/base/system/threads.js'
import {folderWith} from '../../../support/labels.js'

test("a container's quota is found in both versions of control groups", () => {
  const quota = (own, files) => {
    const groups = Object.entries(files).map(([path, text]) => [`sys/fs/cgroup/${path}`, text])
    return cpuQuota(folderWith({'proc/self/cgroup': own, ...Object.fromEntries(groups)}))
  }
  assert.is(quota('0::/\n', {'cpu.max': '150000 100000\n'}), 1.5)
  assert.is(quota('0::/\n', {'cpu.max': 'max 100000\n'}), Infinity)
  assert.is(quota('0::/pod/job\n', {'pod/cpu.max': '200000 100000\n', 'pod/job/cpu.max': 'max 100000\n'}), 2)
  const version1 = (us) => ({'cpu/cpu.cfs_quota_us': us, 'cpu/cpu.cfs_period_us': '100000\n'})
  assert.is(quota('5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n', version1('400000\n')), 4)
  assert.is(quota('4:cpu,cpuacct:/\n', version1('-1\n')), Infinity)
  assert.is(cpuQuota(folderWith({})), Infinity)
})

test.run()
