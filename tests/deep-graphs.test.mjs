// Neither the build nor the runtime recurses on the depth of the module graph.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { launch, place, project, start } from './support/index.mjs'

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
