// Neither the build nor the runtime recurses on the depth of the module graph.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { launch, place, project, start } from '../support/index.mjs'

const DEPTH = 10_000

/** m0.js is `bottom`, and each later chunk is `link` to the one before. */
function chain(bottom, link = from => `import { n as m } from ${from}; export const n = m + 1`) {
  const chunks = Array.from({ length: DEPTH }, (_, i) => [`m${i}.js`, i ? link(`'./m${i - 1}.js'`) : bottom])
  return { ...Object.fromEntries(chunks), 'app.js': `App({ load: () => import('./m${DEPTH - 1}.js') })` }
}

test('a static chain 10,000 chunks deep loads', async t => {
  assert.equal((await start(t, chain('export const n = 1')).app.load()).n, DEPTH)
})

test('a cycle of 10,000 chunks loads', async t => {
  assert.equal((await start(t, chain(`import './m${DEPTH - 1}.js'; export const n = 1`)).app.load()).n, DEPTH)
})

test('top-level await at the bottom of the chain resumes it, or fails it', async t => {
  const out = place(project(chain(`export const n = await 1; if (global.fail) throw new Error('at the bottom')`)))
  assert.equal((await launch(t, out).app.load()).n, DEPTH)
  const failing = launch(t, out, { prelude: 'global.fail = true' })
  await assert.rejects(failing.app.load(), { message: 'at the bottom' })
})

test('a live binding passes through 10,000 re-exports of both kinds', async t => {
  const link = from => (/[05]\.js/.test(from) ? `export { n, bump } from ${from}` : `export * from ${from}`)
  const top = await start(t, chain('export let n = 1; export const bump = () => n++', link)).app.load()
  top.bump()
  assert.equal(top.n, 2)
})

test('a barrel of many stars hides, doubles and passes on names as a small one does', async t => {
  const many = Array.from({ length: 30 }, (_, i) => i)
  const { barrel } = await start(t, {
    'app.js': `App({ load: () => import('./user.js') })`,
    'user.js': `export * as barrel from './barrel.js'`,
    'barrel.js': [...many, 'hiding', 'twin', 'again', 'plain'].map(name => `export * from './${name}.js'`).join('\n'),
    ...Object.fromEntries(many.map(i => [`${i}.js`, `export const a${i} = ${i}; export default 0`])),
    'hiding.js': `export const zHidden = 'outer'; export * from './hidden.js'`,
    'hidden.js': `export const zHidden = 'inner', zDeep = 'deep', zDoubled = 1`,
    'twin.js': 'export const zDoubled = 2',
    'again.js': `export { zDeep } from './hidden.js'`,
    'plain.js': `exports.zLate = 'late'`,
  }).app.load()
  assert.deepEqual([barrel.a29, barrel.zHidden, barrel.zDeep, barrel.zLate], [29, 'outer', 'deep', 'late'])
  assert.deepEqual(['zDoubled', 'default'].filter(name => name in barrel), [])
})

test('a chain whose every chunk is a target of import() keeps neighbours together', async t => {
  const length = 1500, all = Array.from({ length }, (_, i) => i)
  const out = place(project({
    'app.js': `App({ load: [${all.map(i => `() => import('./m${i}.js')`)}] })`,
    ...Object.fromEntries(all.map(i => [`m${i}.js`, `${i ? `import { n as m } from './m${i - 1}.js'` : 'const m = 0'}; export const n = m + 1, text = '${'x'.repeat(3000)}'`])),
  }))
  const host = launch(t, out)
  assert.equal((await host.app.load[99]()).n, 100)
  assert.equal(host.stats.downloads.length, 1)
  assert.equal((await host.app.load[length - 1]()).n, length)
})
