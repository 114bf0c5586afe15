/** The indices of the paths in order of name, frame9 before frame10, whatever the platform and its locale. */
export function orderByName(paths: readonly string[]): number[] {
  const keys = paths.map((path) => path.normalize().replace(/\d+/g, (digits) => digits.padStart(20, '0')))
  const compare = (a: string, b: string) => Number(a > b) - Number(a < b)
  return [...paths.keys()].sort((a, b) => compare(keys[a], keys[b]) || compare(paths[a], paths[b]))
}
