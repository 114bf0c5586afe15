// Small videos, made by the installed ffmpeg.
import {execFileSync, spawnSync} from 'node:child_process'
import {test} from 'uvu'
import {colourPhoto} from './graphs.js'

const hasFfmpeg = spawnSync('ffmpeg', ['-version']).status === 0

/** Like `test`, but skipped with a note where there is no ffmpeg. */
export function videoTest(name, body) {
  if (hasFfmpeg) return test(name, body)
  console.log(`Skipped, as ffmpeg is not installed: ${name}`)
  test.skip(name, body)
}

export function ffmpeg(...args) {
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args.map(String)])
}

/** Encodes frames of one size at 30 a second. `options` are ffmpeg's for the output. */
export async function writeVideo(path, frames, {width, height}, options) {
  const raw = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-r', '30', '-i', '-']
  const input = Buffer.concat(frames.map(({data}) => data))
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...raw, ...options, path], {input})
  return path
}

export const colourFrame = {data: await colourPhoto().raw().toBuffer(), width: 256, height: 144}

/** `colourPhoto`, standing still. */
export function colourVideo(path, frames = 6, options = []) {
  return writeVideo(path, Array(frames).fill(colourFrame), colourFrame, ['-pix_fmt', 'yuv420p', ...options])
}
