// The count from a real video, which should not change when it is reversed, mirrored, or halved in rate or size.
import {execFileSync} from 'node:child_process'
import {join} from 'node:path'
import {sum} from '#core/base/statistics.js'
import {asInput, countFruit, detectPhotos} from '#core/index.js'
import {temporaryFolder} from '../support/programs.js'

const [model, video] = process.argv.slice(2)
if (!video) throw new Error('Usage: node bench/counting/real-video.js MODEL VIDEO')
const FILTERS = {
  reversed: 'reverse',
  mirrored: 'hflip',
  'half the rate': 'framestep=2',
  'half the size': 'scale=iw/2:-2',
}

function filtered(filter) {
  const path = join(temporaryFolder(), 'video.mp4')
  execFileSync('ffmpeg', ['-v', 'error', '-i', video, '-an', '-vf', filter, '-preset', 'ultrafast', '-crf', '16', path])
  return path
}

console.log('| the video | counted | left out |\n| --- | --- | --- |')
for (const [name, filter] of [['as it is'], ...Object.entries(FILTERS)]) {
  const found = await detectPhotos([filter ? filtered(filter) : video], model)
  const {total, leftOut = 0} = await countFruit([asInput(found)])
  console.log(`| ${name} | ${sum(Object.values(total))} | ${leftOut} |`)
}
