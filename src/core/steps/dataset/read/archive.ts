// A zip file as a source. A manifest's photos must be files, so it is unpacked, once, into the user's cache.
import {createWriteStream, existsSync, rmSync} from 'node:fs'
import {mkdir, mkdtemp, rename, statfs} from 'node:fs/promises'
import {homedir} from 'node:os'
import {dirname, join} from 'node:path'
import type {Readable} from 'node:stream'
import {pipeline} from 'node:stream/promises'
import {promisify} from 'node:util'
import {crc32} from 'node:zlib'
import {onExit} from 'signal-exit'
import yauzl, {type Entry, type Options, type ZipFile} from 'yauzl'
import {InputError, messageOf} from '../../../base/errors.js'
import {decodeText} from '../../../base/files/text.js'
import {shortHash} from '../../../base/hash.js'
import type {Reporter} from '../../../base/reporter.js'
import {shown} from '../../../base/wording.js'

const MAX_FILES = 1_000_000
/** Photos hardly shrink in a zip, and labels to about a tenth. Small archives may shrink more. */
const MOST_GROWTH = 100
const ALWAYS_ALLOWED_BYTES = 500 * 2 ** 20

const openZip = promisify<string, Options, ZipFile>(yauzl.open)

function cacheFolder(): string {
  const {XDG_CACHE_HOME, LOCALAPPDATA} = process.env
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'strawberry', 'unpacked')
}

function entriesOf(zip: ZipFile): Promise<Entry[]> {
  if (zip.entryCount > MAX_FILES) throw new Error(`it is over the limit of ${MAX_FILES} files`)
  const entries: Entry[] = []
  return new Promise((resolve, reject) => {
    zip.on('entry', (entry) => entries.push(entry) && zip.readEntry())
    zip.on('end', () => resolve(entries))
    zip.on('error', reject)
    zip.readEntry()
  })
}

/** As UTF-8, which macOS uses without saying so. */
function nameOf({fileName}: Entry): string {
  const name = decodeText(fileName as unknown as Buffer).replaceAll('\\', '/')
  const fault = yauzl.validateFileName(name)
  if (fault) throw new Error(fault)
  return name
}

/** A link becomes a plain file, so nothing is written outside the folder. */
async function unpackFile(zip: ZipFile, entry: Entry, path: string): Promise<void> {
  if (entry.isEncrypted()) throw new Error('it needs a password')
  await mkdir(dirname(path), {recursive: true})
  async function* checked(chunks: AsyncIterable<Buffer>) {
    let sum = 0
    for await (const chunk of chunks) {
      sum = crc32(chunk, sum)
      yield chunk
    }
    if (sum !== entry.crc32) throw new Error(`${nameOf(entry)} is damaged`)
  }
  const bytes = await promisify<Entry, Readable>(zip.openReadStream).call(zip, entry)
  await pipeline(bytes, checked, createWriteStream(path, {flags: 'wx'}))
}

async function unpack(zip: ZipFile, reporter: Reporter): Promise<string> {
  const files = (await entriesOf(zip)).filter((entry) => !nameOf(entry).endsWith('/'))
  const contents = files.map((entry) => [nameOf(entry), entry.uncompressedSize, entry.crc32])
  const folder = join(cacheFolder(), shortHash(JSON.stringify(contents)))
  if (existsSync(folder)) return folder
  const bytes = files.reduce((sum, entry) => sum + entry.uncompressedSize, 0)
  if (bytes > Math.max(ALWAYS_ALLOWED_BYTES, MOST_GROWTH * zip.fileSize))
    throw new Error(`it would grow past the limit of ${MOST_GROWTH} times its size`)
  await mkdir(cacheFolder(), {recursive: true})
  const {bavail, bsize} = await statfs(cacheFolder())
  if (bytes > bavail * bsize) throw new Error(`${cacheFolder()} has no room for its ${Math.ceil(bytes / 2 ** 20)} MB`)
  const staging = await mkdtemp(join(cacheFolder(), '.partial-'))
  const clear = () => rmSync(staging, {recursive: true, force: true})
  const forget = onExit(clear)
  try {
    for (const [index, entry] of files.entries()) {
      await unpackFile(zip, entry, join(staging, nameOf(entry)))
      reporter.progress('Unpacking', index + 1, files.length)
    }
    await rename(staging, folder)
  } catch (error) {
    // Another command may have unpacked the same archive meanwhile.
    if (!existsSync(folder)) throw error
  } finally {
    clear()
    forget()
  }
  return folder
}

/** The folder with the archive's files. It is named for their contents, so the same archive has the same paths. */
export async function unpacked(path: string, reporter: Reporter): Promise<string> {
  let zip: ZipFile | undefined
  try {
    zip = await openZip(path, {lazyEntries: true, autoClose: false, decodeStrings: false})
    const folder = await unpack(zip, reporter)
    reporter.note(`${shown(path)} is unpacked in ${folder}.`)
    return folder
  } catch (error) {
    throw new InputError(`${shown(path)} cannot be unpacked: ${messageOf(error)}`)
  } finally {
    zip?.close()
  }
}
