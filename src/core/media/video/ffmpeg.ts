// Running the user's ffmpeg and ffprobe.
import {spawn} from 'node:child_process'
import {resolve} from 'node:path'
import {text} from 'node:stream/consumers'
import {InputError} from '../../base/errors.js'
import {withoutSecrets} from '../../base/files/video-names.js'

type Program = 'ffmpeg' | 'ffprobe'

const INSTALL =
  'Install ffmpeg: `apt install ffmpeg` on Debian and Ubuntu, `brew install ffmpeg` on macOS, `winget install ffmpeg` on Windows.'

/** `succeeded` rejects if the program cannot be started. */
export function start(program: Program, args: string[]) {
  // In a process group of its own, Ctrl-C reaches only us, and we can end it in good order.
  const child = spawn(program, ['-hide_banner', ...args], {detached: process.platform !== 'win32', windowsHide: true})
  const stop = () => void child.kill('SIGKILL')
  process.once('exit', stop)
  const succeeded = new Promise<boolean>((resolve, reject) => {
    child.on('close', (status) => resolve(status === 0))
    child.on('error', () => reject(new InputError(`videos need ${program}, which is not on the PATH\n  ${INSTALL}`)))
  }).finally(() => process.off('exit', stop))
  succeeded.catch(() => {})
  // A program that has failed closes its input, and its exit status says so.
  child.stdin.on('error', () => {})
  return {child, succeeded, stop}
}

/** What the program prints, or why it failed. */
export async function outputOf(program: Program, args: string[]): Promise<{output: string; fault?: string}> {
  const {child, succeeded} = start(program, args)
  const [output, log, ok] = await Promise.all([text(child.stdout), text(child.stderr), succeeded])
  return ok ? {output} : {output, fault: reasonIn(log.trim().split('\n')[0])}
}

/** A line of the log, without the name of the part that wrote it. */
export function reasonIn(line: string): string {
  return withoutSecrets(line.replace(/^(\[[^\]]*\] )*(file:.*: )?/, '').trim()) || 'ffmpeg gave no reason'
}

/** No file's name is taken for an option or a protocol, and no playlist in disguise reaches the network. */
export function fileInput(path: string): string[] {
  return ['-protocol_whitelist', 'file', '-i', `file:${resolve(path)}`]
}

let version: Promise<string> | undefined

/** What the installed ffmpeg can do. Rejects if there is none. */
export async function ffmpegBuild() {
  version ??= outputOf('ffmpeg', ['-version']).then(({output}) => output)
  const banner = await version
  const formats = Number(/libavformat +(\d+)/.exec(banner)?.[1])
  return {
    /** Neither repeats nor drops a frame to keep a steady rate. The option was renamed. */
    everyFrame: [formats < 60 ? '-vsync' : '-fps_mode', 'passthrough'],
    /** Before ffmpeg 5, `-timeout` makes it listen for a connection instead. */
    rtspTimeout: formats < 59 ? '-stimeout' : '-timeout',
    hasX264: banner.includes('--enable-libx264'),
  }
}
