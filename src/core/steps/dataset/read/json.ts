// The lines of faults in JSON. They are looked up only once there is a fault, as JSON.parse is far faster.
import {printParseErrorCode, visit} from 'jsonc-parser'
import {SyntaxFault} from '../annotations.js'

const MAX_DEPTH = 64

/** The parser that knows lines is recursive. */
function depthGuard() {
  let depth = 0
  const enter = () => {
    if (++depth > MAX_DEPTH) throw new SyntaxFault(`not valid JSON, or nested more than ${MAX_DEPTH} deep`)
  }
  const leave = () => void depth--
  return {onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave}
}

export function parseLabelJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    const onError = (code: number, offset: number, length: number, line: number) => {
      const found = text.slice(offset, offset + Math.min(length, 40))
      const reason = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&')
      throw new SyntaxFault(
        `not valid JSON: ${found ? `${reason.toLowerCase()} at ${found}` : 'it ends too soon'}`,
        line + 1,
      )
    }
    visit(text, {...depthGuard(), onError}, {disallowComments: true})
    throw new SyntaxFault('not valid JSON')
  }
}

/** The line on which each of the objects starts, by its path joined with `/`. */
export function linesOfObjects(text: string, paths: (string | number)[][]): Map<string, number> {
  const wanted = new Set(paths.map((path) => path.join('/')))
  const lines = new Map<string, number>()
  const deepest = Math.max(...paths.map((path) => path.length))
  try {
    visit(text, {
      onObjectBegin(_offset, _length, line, _column, pathOf) {
        const path = pathOf()
        if (wanted.has(path.join('/'))) lines.set(path.join('/'), line + 1)
        return path.length < deepest
      },
      // The parser resumes after an object that was passed over only if this is given.
      onObjectEnd() {},
    })
  } catch (error) {
    // Nesting that overflows the stack costs only the line numbers.
    if (!(error instanceof RangeError)) throw error
  }
  return lines
}
