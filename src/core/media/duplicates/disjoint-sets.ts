/** Union-find over the numbers from 0 to `count` − 1. */
export class DisjointSets {
  private readonly parents: Int32Array

  constructor(count: number) {
    this.parents = Int32Array.from({length: count}, (_, item) => item)
  }

  join(a: number, b: number): void {
    this.parents[this.root(a)] = this.root(b)
  }

  /** Joins the items that have equal keys. */
  joinByKey(keys: readonly (string | undefined)[]): void {
    const firstWith = new Map<string, number>()
    keys.forEach((key, item) => {
      if (key === undefined) return
      if (!firstWith.has(key)) firstWith.set(key, item)
      this.join(item, firstWith.get(key) ?? item)
    })
  }

  areJoined(a: number, b: number): boolean {
    return this.root(a) === this.root(b)
  }

  /** Each in rising order, and ordered by their first items. */
  sets(): number[][] {
    const byRoot = new Map<number, number[]>()
    for (let item = 0; item < this.parents.length; item++) {
      const set = byRoot.get(this.root(item)) ?? []
      set.push(item)
      byRoot.set(this.root(item), set)
    }
    return [...byRoot.values()]
  }

  private root(start: number): number {
    const {parents} = this
    let item = start
    while (parents[item] !== item) {
      parents[item] = parents[parents[item]]
      item = parents[item]
    }
    return item
  }
}
