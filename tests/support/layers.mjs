// Which of the crate's modules use which. `sources` is always { path under src/: text }.

const moduleOf = file => file.replace(/(^|\/)(mod|lib)\.rs$|\.rs$/, '').split('/').filter(Boolean)

/** The paths that `file` names through `crate` or `super`. Each word of a list in braces counts as an item of it. */
function* namedPaths(file, text) {
  const code = text.replace(/#\[cfg\(test\)\]\r?\nmod tests \{[^]*/, '').replace(/^\s*\/\/.*/gm, '')
  for (const [, start, rest, list] of code.matchAll(/\b(crate::|(?:super::)+)((?:\w+::)*\w*)(\{[^;]*)?/g)) {
    const base = start === 'crate::' ? [] : moduleOf(file).slice(0, -start.length / 'super::'.length)
    for (const last of list?.match(/\w+/g) ?? ['']) yield [...base, ...(rest + last).split('::')]
  }
}

/** Each use of a module by a sibling of it, or by anything inside that sibling: `{ file, from, to }`. */
export function usesIn(sources) {
  const known = new Set(Object.keys(sources).map(file => moduleOf(file).join('/')))
  return Object.entries(sources).flatMap(([file, text]) => [...namedPaths(file, text)].flatMap(target => {
    const own = moduleOf(file), depth = own.findIndex((name, index) => name !== target[index])
    const [from, to] = [own, target].map(names => names.slice(0, depth + 1).join('/'))
    return depth >= 0 && known.has(to) ? [{ file, from, to }] : []
  }))
}

/** A circle for each module that lies on one. */
export function circlesIn(uses) {
  const used = new Map()
  for (const { from, to } of uses) used.set(from, (used.get(from) ?? new Set()).add(to))
  function circleFrom(trail) {
    for (const next of used.get(trail.at(-1)) ?? []) {
      const circle = next === trail[0] ? trail : !trail.includes(next) && circleFrom([...trail, next])
      if (circle) return circle
    }
  }
  return [...used.keys()].map(module => circleFrom([module])).filter(Boolean)
}
