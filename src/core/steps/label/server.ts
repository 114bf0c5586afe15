// The page's server. It listens on loopback only, and answers only those who know its secret address.
import {randomBytes, timingSafeEqual} from 'node:crypto'
import {once} from 'node:events'
import {createServer, type IncomingMessage, type Server, type ServerResponse} from 'node:http'
import type {AddressInfo} from 'node:net'
import {text} from 'node:stream/consumers'
import {parseJson, validated} from '../../base/documents/document.js'
import {InputError, isSystemError, messageOf, UsageError} from '../../base/errors.js'
import {readBrowserFile} from '../../base/files/browser.js'
import {withPhoto} from '../../media/image/photo.js'
import {type Action, REQUESTS} from './protocol.js'
import type {Session} from './session.js'

/** The same port each time lets a browser hand over the changes that a killed server never got. */
const DEFAULT_PORT = 8741
const LOOPBACK = '127.0.0.1'
const MAX_REQUEST_BYTES = 64 * 2 ** 20
/** Long sides, in pixels. Tablets refuse to draw larger pictures than the first. */
const SIDES = {'photo.jpg': 4096, 'thumbnail.jpg': 320}

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
}

const PAGE = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>strawberry label</title><link rel="icon" href="data:,"><link rel="stylesheet" href="label.css">
<script defer src="label.js"></script><body></body></html>`

interface Answer {
  status?: number
  type?: string
  body: string | Uint8Array
  location?: string
}

const FORBIDDEN = {status: 403, body: 'Open the address that `strawberry label` printed in the terminal.'}
const NOT_FOUND = {status: 404, body: 'There is nothing at this address.'}

const secret = () => randomBytes(18).toString('base64url')

function isSecret(given: string, expected: string): boolean {
  const [first, second] = [given, expected].map((each) => Buffer.from(each))
  return first.length === second.length && timingSafeEqual(first, second)
}

/** Host shows a site that has pointed its own name at this machine, and Origin one that sends a request here. */
function isOwn({headers: {host, origin}, socket}: IncomingMessage): boolean {
  const own = [LOOPBACK, 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`))
  return own.some((url) => host === url.host && (origin ?? url.origin) === url.origin)
}

async function get(session: Session, name: string, query: URLSearchParams): Promise<Answer> {
  if (name === '') return {type: 'text/html; charset=utf-8', body: PAGE}
  if (name === 'label.js') return {type: 'text/javascript; charset=utf-8', body: await readBrowserFile(name)}
  if (name === 'label.css') return {type: 'text/css; charset=utf-8', body: await readBrowserFile(name)}
  if (name !== 'photo.jpg' && name !== 'thumbnail.jpg') return NOT_FOUND
  // Encoded anew: upright, in a form that every browser shows, and never the bytes of a file.
  const body = await withPhoto(session.fileOf(query.get('path') ?? ''), (photo) =>
    photo.resize(SIDES[name], SIDES[name], {fit: 'inside', withoutEnlargement: true}).jpeg({quality: 90}).toBuffer(),
  )
  return {type: 'image/jpeg', body}
}

async function post(session: Session, name: string, request: IncomingMessage): Promise<Answer> {
  if (!Object.hasOwn(REQUESTS, name)) return NOT_FOUND
  if (!(Number(request.headers['content-length']) <= MAX_REQUEST_BYTES))
    return {status: 413, body: 'The request is too large.'}
  const body = await text(request)
  let parsed: unknown
  try {
    parsed = validated<unknown>(REQUESTS[name as Action], parseJson(body, 'the request', '.').value, 'the request')
  } catch (error) {
    throw new UsageError(messageOf(error))
  }
  return {type: 'application/json', body: JSON.stringify(await session.actions[name as Action](parsed as never))}
}

/** The page gives up a request that is wrong in itself (400), and keeps any other change to send again. */
function refusal(error: unknown): Answer {
  return {status: error instanceof UsageError ? 400 : error instanceof InputError ? 409 : 500, body: messageOf(error)}
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, LOOPBACK), 'listening')
  } catch (error) {
    if (!isSystemError(error)) throw error
    if (port === undefined) return listen(server, 0)
    throw new InputError(`port ${port} cannot be used (${error.code})\n  Choose another --port, or leave it out.`)
  }
}

export interface Served {
  url: string
  /** Leads to `url`, once. It is for a browser's command line, which other users of the machine can read. */
  launchUrl: string
  /** Waits for the requests that are under way. */
  close(): Promise<void>
}

export async function serve(session: Session, port?: number): Promise<Served> {
  const [token, ticket] = [secret(), secret()]
  let isTicketUsed = false

  async function answer(request: IncomingMessage): Promise<Answer> {
    if (!isOwn(request)) return FORBIDDEN
    const {pathname, searchParams} = new URL(`http://${LOOPBACK}${request.url}`)
    const [, key, ...rest] = pathname.split('/')
    const toPage = {status: 303, location: `/${token}/`, body: ''}
    if (!isTicketUsed && isSecret(key, ticket)) {
      isTicketUsed = true
      return toPage
    }
    if (!isSecret(key, token)) return FORBIDDEN
    if (rest.length === 0) return toPage
    if (request.method === 'GET') return get(session, rest.join('/'), searchParams)
    return request.method === 'POST' ? post(session, rest.join('/'), request) : NOT_FOUND
  }

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const {status = 200, type = 'text/plain; charset=utf-8', body, location} = await answer(request).catch(refusal)
    response.writeHead(status, {...HEADERS, 'content-type': type, ...(location && {location})}).end(body)
  }

  const busy = new Set<Promise<void>>()
  const server = createServer((request, response) => {
    const responded: Promise<void> = respond(request, response).finally(() => busy.delete(responded))
    busy.add(responded)
  })
  await listen(server, port)
  const origin = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`
  return {
    url: `${origin}/${token}/`,
    launchUrl: `${origin}/${ticket}`,
    async close() {
      server.close()
      await Promise.allSettled(busy)
      server.closeAllConnections()
    },
  }
}
