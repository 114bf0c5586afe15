// The CPU time from a JPEG to the network's input at 640 px, against libjpeg-turbo's bare decode through Pillow.
// That is scaled as far as leaves 640 px, and is not resized.
import {join} from 'node:path'
import {findPhotos} from '#core/media/image/find.js'
import {letterbox} from '#core/media/image/letterbox.js'
import {run} from '../support/programs.js'

const [install, ...folders] = process.argv.slice(2)
if (folders.length === 0) throw new Error('Usage: node bench/speed/decode.js PEER_INSTALL PHOTOS...')
const [PHOTOS, ROUNDS] = [16, 4]

const TURBO = `
import json, sys, time
from PIL import Image
def cost():
    start = time.process_time()
    for path in sys.argv[1:]:
        photo = Image.open(path)
        photo.draft("RGB", tuple(side * 640 // max(photo.size) for side in photo.size))
        photo.load()
    return 1000 * (time.process_time() - start) / len(sys.argv[1:])
print(json.dumps({"ms": min(cost() for _ in range(${ROUNDS}))}))`

async function cost(paths) {
  const before = process.cpuUsage()
  for (const path of paths) await letterbox(path, 640)
  const {user, system} = process.cpuUsage(before)
  return (user + system) / 1000 / paths.length
}

console.log('| photos | ours, CPU ms | libjpeg-turbo | ratio |\n| --- | --- | --- | --- |')
for (const folder of folders) {
  const paths = (await findPhotos(folder)).slice(0, PHOTOS).map((name) => join(folder, name))
  let ours = Infinity
  for (let round = 0; round < ROUNDS; round++) ours = Math.min(ours, await cost(paths))
  const {ms} = run(join(install, 'bin/python'), ['-c', TURBO, ...paths])
  console.log(`| ${folder} | ${ours.toFixed(1)} | ${ms.toFixed(1)} | ${(ours / ms).toFixed(1)}× |`)
}
