import {writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {test} from 'uvu'
import * as assert from 'uvu/assert'
import {summariseBenchmark} from '#cli/benchmark-summary.js'
import {benchmarkDocument} from '#core/base/documents/benchmark.js'
import {assertClose} from '../support/assert.js'
import {assertRefused, documentFrom, strawberry} from '../support/cli.js'
import {colourModel, colourPhoto, saveModel} from '../support/graphs.js'
import {scratchFolder} from '../support/scratch.js'

const [free, fixed] = [saveModel(colourModel()), saveModel(colourModel({inputShape: [1, 3, 64, 64]}))]
const BRIEF = ['--seconds', 0.01]

test('several models give one document and one table', () => {
  const benchmark = benchmarkDocument.schema.parse(documentFrom(['benchmark', free, fixed, '--threads', 1, ...BRIEF]))
  assert.is(benchmark.hardware.threads, 1)
  assert.equal(
    benchmark.results.map(({model, size, fps}) => [model, size, fps]),
    [
      [free, 128, undefined],
      [fixed, 64, undefined],
    ],
  )
  for (const {latencyMs, networkFps} of benchmark.results) {
    assert.ok(latencyMs.p50 > 0 && latencyMs.p95 >= latencyMs.p50)
    assertClose(networkFps * latencyMs.p50, 1000, 1)
  }
  assert.match(summariseBenchmark(benchmark), /p50 ms.*\n.*fp32 on cpu +128 .*\n.*fp32 on cpu +64 /)
})

test("--min-fps fails when missed, on the user's photos, and still prints the figures", async () => {
  const photo = join(scratchFolder(), 'a.jpg')
  await colourPhoto().toFile(photo)
  const run = (least) => strawberry(['benchmark', '--photos', photo, free, '--min-fps', least, ...BRIEF])
  const {status, stdout, stderr} = run(1e9)
  const {photos, results} = JSON.parse(stdout)
  assert.equal([status, photos], [1, photo])
  assert.match(stderr, `reaches ${results[0].fps} photos a second, below --min-fps`)
  assert.is(run(1e-9).status, 0)
  writeFileSync(photo, 'not a photo')
  assertRefused(run(1), 1, /a\.jpg cannot be read/)
  await colourPhoto().toFile(join(dirname(photo), 'b.jpg'))
  const among = strawberry(['benchmark', '--photos', dirname(photo), free, ...BRIEF])
  assert.is(among.status, 0, among.stderr)
  assert.match(among.stderr, /left out of the timing: .*a\.jpg/)
})

test.run()
