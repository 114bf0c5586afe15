// Lists as people type them. PowerShell hands `a,b` over as `a b`, so spaces part items where that is not ambiguous.

/** Items that cannot hold a space, such as numbers. An item that was left empty stays, to be refused. */
export function splitWords(text: string): string[] {
  return text.trim().split(/\s*,\s*|\s+/)
}

/** An empty item gives NaN. */
export function splitNumbers(text: string): number[] {
  return splitWords(text).map((item) => Number(item || Number.NaN))
}

/** Names may hold spaces. One that is not known is cut at its spaces, if exactly one way of cutting gives known names. */
export function splitNames(names: string[], isKnown: (name: string) => boolean): string[] {
  return names.flatMap((name) => {
    if (isKnown(name)) return name
    const words = name.split(/\s+/)
    // ways[n] has the ways to cut the first n words. Two are enough to show that it is ambiguous.
    const ways: string[][][] = [[[]]]
    for (let end = 1; end <= words.length; end++) {
      const longer = ways.flatMap((before, start) => {
        const last = words.slice(start, end).join(' ')
        return before.length > 0 && isKnown(last) ? before.map((way) => [...way, last]) : []
      })
      ways.push(longer.slice(0, 2))
    }
    return ways[words.length].length === 1 ? ways[words.length][0] : name
  })
}

/** `a=b,c=d` as its pairs. `a=b c=d` is cut only where one word lies on each side of the space. */
export function splitPairs(text: string): string[] {
  return text.split(/,|(?<==\s*[^\s=]+)\s+(?=[^\s=,]+\s*=)/)
}
