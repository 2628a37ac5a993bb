export const sum = list => list.reduce((a, b) => a + b, 0)
export const mean = list => sum(list) / list.length
export const geometricMean = list => Math.exp(mean(list.map(Math.log)))
export const median = list => list.toSorted((a, b) => a - b)[list.length >> 1]

/** Numbers from 0 up to 1, the same for the same seed. */
export const random = seed => () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32
