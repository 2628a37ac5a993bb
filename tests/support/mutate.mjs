// Seeded damage to text and to JSON.

const NUMBERS = ['0', '-1', '1.5', '255', '65536', '999999999', '2147483648', '4294967295', '4294967296', '18446744073709551615', '1e400']
const PIECES = [...'\0\r\n\t "\'`\\/.,;:*?#%~@=()[]{}<>', '\ufeff', '\u2028', '微', '😀', 'İ', '…', '../', '//', '/*', '${', '\\u', '\\ud800', '%ff', '~ff', 'gggggggggggggggB', '+/////H', ...NUMBERS]
const VALUES = [null, true, '', '.', '..', '/', '微😀', [], {}, [[]], [null], ...NUMBERS.map(Number)]

/** One to three edits of `text`. `pieces` are more things to insert. */
export function mutateText(random, text, pieces = []) {
  for (let edits = 1 + random.below(3); edits--;) {
    const at = random.below(text.length + 1), end = at + random.pick([0, 0, 1, 1, 3, 20]), from = random.below(text.length)
    const splice = middle => text.slice(0, at) + middle + text.slice(end)
    text = random.pick([
      () => splice(random.pick(PIECES)),
      () => splice(random.pick(pieces.length ? pieces : PIECES)),
      () => splice(text.slice(from, from + random.below(40))),
      () => splice(''),
      () => text.slice(0, at) + text.slice(at).replace(/\d+/, random.pick(NUMBERS)),
      () => (random.chance(0.3) ? text.slice(0, at) : splice(random.pick(PIECES).repeat(300))),
    ])()
  }
  return text
}

const slots = value => (value && typeof value === 'object' ? Object.keys(value).flatMap(key => [[value, key], ...slots(value[key])]) : [])

/** Mostly keeps the syntax, so that the damage gets past the parser. */
export function mutateJson(random, text) {
  if (random.chance(0.15)) return mutateText(random, text)
  const root = JSON.parse(text), all = slots(root)
  for (let edits = 1 + random.below(2); edits--;) {
    const [owner, key] = random.pick(all), [other, otherKey] = random.pick(all), value = owner[key]
    const alike = () => (owner[key] = typeof value === 'string' ? mutateText(random, value) : Number(random.pick(NUMBERS)))
    random.pick([
      alike,
      alike,
      () => (owner[key] = structuredClone(random.pick(VALUES))),
      () => (owner[key] = structuredClone(other[otherKey])),
      () => (owner[random.chance(0.5) ? otherKey : mutateText(random, key)] = structuredClone(value)),
      () => delete owner[key],
    ])()
  }
  return JSON.stringify(root)
}
