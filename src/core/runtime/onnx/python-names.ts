// Class names as YOLO's exporters store them: the text of a Python dictionary or list.

/** One entry and the comma after it: an optional number and colon, then a string in either kind of quotes. */
const ENTRY = /\s*(?:["']?(\d+)["']?\s*:\s*)?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*(?:,|$)/gy
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5}|0010[\da-f]{4})|(.))/g
const CONTROLS: Record<string, string> = {n: '\n', r: '\r', t: '\t', b: '\b', f: '\f'}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, byte, unit, point, other) =>
    other ? (CONTROLS[other] ?? other) : String.fromCodePoint(Number.parseInt(byte ?? unit ?? point, 16)),
  )
}

/** `{0: 'ripe', 1: 'unripe'}` or `['ripe', 'unripe']`. Undefined for anything else, or if a number is missing. */
export function parseClassNames(text: string): string[] | undefined {
  const inside = /^[{[](.*)[}\]]$/s.exec(text.trim())?.[1].trim()
  if (!inside) return undefined
  const entries = [...inside.matchAll(ENTRY)]
  if (entries.reduce((length, [entry]) => length + entry.length, 0) < inside.length) return undefined
  const byNumber = new Map(entries.map(([, key, single, double], at) => [key ? Number(key) : at, single ?? double]))
  const names = entries.map((_, number) => byNumber.get(number))
  return names.every((name) => name !== undefined) ? names.map(unescaped) : undefined
}
