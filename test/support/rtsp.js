// An RTSP camera on loopback (RFC 2326). It sends an MPEG-TS stream to its first client over TCP, and then drops.
import {once} from 'node:events'
import {createServer} from 'node:net'

const DESCRIPTION = 'v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 33\r\na=control:0\r\n'
/** Seven packets of MPEG-TS fill one of RTP. */
const PAYLOAD = 7 * 188

function rtpPacket(payload, number) {
  const head = Buffer.from([0x24, 0, 0, 0, 0x80, 33, ...Array(10).fill(0)])
  head.writeUInt16BE(12 + payload.length, 2)
  head.writeUInt16BE(number, 6)
  return Buffer.concat([head, payload])
}

/** Gives the camera's address. */
export async function rtspCamera(stream) {
  const server = createServer((socket) => {
    server.close()
    socket.on('error', () => {})
    socket.on('data', (data) => {
      const [, method, number] = /^(\w+) .*CSeq: (\d+)/s.exec(data) ?? []
      if (!method || socket.writableEnded) return
      const body = method === 'DESCRIBE' ? DESCRIPTION : ''
      const headers = `CSeq: ${number}\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1`
      socket.write(`RTSP/1.0 200 OK\r\n${headers}\r\nContent-Length: ${body.length}\r\n\r\n${body}`)
      if (method !== 'PLAY') return
      for (let at = 0; at < stream.length; at += PAYLOAD) {
        socket.write(rtpPacket(stream.subarray(at, at + PAYLOAD), at / PAYLOAD))
      }
      socket.end()
    })
  }).listen(0, '127.0.0.1')
  await once(server.unref(), 'listening')
  return `rtsp://127.0.0.1:${server.address().port}/camera`
}
