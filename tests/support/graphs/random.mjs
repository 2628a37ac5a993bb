/** A seeded generator, the same on every machine. */
export function createRandom(seed) {
  let state = seed
  const next = () => {
    let x = (state = (state + 0x9e3779b9) | 0)
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b)
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35)
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32
  }
  const below = n => Math.floor(next() * n)
  return {
    below,
    chance: p => next() < p,
    pick: items => items[below(items.length)],
    shuffle: items => items.map(item => [next(), item]).sort((a, b) => a[0] - b[0]).map(pair => pair[1]),
  }
}
