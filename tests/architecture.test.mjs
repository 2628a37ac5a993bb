// No modules import each other in a circle, at any level of the crate.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, files, read } from './support/index.mjs'

const SOURCE = path.join(ROOT, 'src')
const moduleOf = file => file.replace(/(^|\/)(mod|lib)\.rs$|\.rs$/, '').split('/').filter(Boolean)
const sources = files(SOURCE).filter(file => file !== 'main.rs')
const known = new Set(sources.map(file => moduleOf(file).join('/')))

/** The paths that `file` names through `crate` or `super`, with a list in braces written out one level deep. */
function* namedPaths(file) {
  const code = read(SOURCE, file).split('#[cfg(test)]\nmod tests {')[0].replace(/\/\/.*/g, '')
  for (const [, start, rest, list] of code.matchAll(/\b(crate::|(?:super::)+)((?:\w+::)*\w*)(\{[^;]*)?/g)) {
    const base = start === 'crate::' ? [] : moduleOf(file).slice(0, -start.length / 'super::'.length)
    for (const last of list?.match(/\w+/g) ?? ['']) yield [...base, ...(rest + last).split('::')]
  }
}

/** For each module, the siblings that it or anything inside it uses. */
const uses = new Map()
for (const file of sources) {
  const own = moduleOf(file)
  for (const target of namedPaths(file)) {
    const depth = own.findIndex((name, index) => name !== target[index])
    const [from, to] = [own, target].map(names => names.slice(0, depth + 1).join('/'))
    if (depth >= 0 && known.has(to)) uses.set(from, (uses.get(from) ?? new Set()).add(to))
  }
}

function circleFrom(trail) {
  for (const next of uses.get(trail.at(-1)) ?? []) {
    const circle = next === trail[0] ? trail : !trail.includes(next) && circleFrom([...trail, next])
    if (circle) return circle
  }
}

test('no modules use each other in a circle', () => {
  assert.ok(uses.get('place').has('syntax') && uses.get('place/emit').has('place/assign'))
  assert.deepEqual([...uses.keys()].map(module => circleFrom([module])).filter(Boolean), [])
})

test('placing and the passes touch no file, and hotcode knows nothing of placing', () => {
  const beyond = (layer, ...allowed) => [...uses.get(layer)].filter(used => !['base', 'graph', 'host', 'input', 'scan', 'syntax', ...allowed].includes(used))
  assert.deepEqual([beyond('place', 'codec'), beyond('passes', 'place'), beyond('codec')], [[], [], []])
  const rewriters = sources.filter(file => /^passes\/(hotcode|mover)\//.test(file))
  assert.deepEqual(rewriters.filter(file => [...namedPaths(file)].some(([layer]) => layer === 'place')), [])
})
