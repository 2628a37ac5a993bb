// `vpt hotcode remove` and `debug`: what becomes of cold code.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bulk, bulkText, collect, hotcode, misses, session, thrownBy, train, trained } from '../support/hotcode.mjs'
import { PAGE, holders, launch, mentions, place, project, read, scratch, succeeds, tree } from '../support/index.mjs'

const dir = project({
  'app.js': `App({ hot: () => 'hot', one() { return ${bulk('ONE')} }, two() { return ${bulk('TWO')} }, async later() { return ${bulk('LATER')} } })`,
  [`${PAGE}.js`]: `Page({ load: () => import('../../lazy.js') })`,
  'lazy.js': `export function f() { return ${bulk('LAZY')} }`,
})
const profile = await train(dir, app => app.hot())
const removed = hotcode('remove', dir, '--profile', profile)

test('a trap logs a numbered HotcodeError, and throws the same one', t => {
  assert.deepEqual(['ONE', 'TWO', 'LATER'].flatMap(mark => holders(removed, mark)), [])
  const host = launch(t, place(removed))
  assert.deepEqual([host.app.hot(), host.logs], ['hot', []])
  const errors = [host.app.one, host.app.two, host.app.one].map(thrownBy)
  assert.deepEqual(misses(host).map((error, i) => error === errors[i]), [true, true, true])
  assert.deepEqual(errors.map(({ id }) => id === errors[0].id), [true, false, true])
  for (const error of errors) {
    assert.ok(error instanceof host.intrinsics.Error)
    mentions(error.message, new RegExp(`\\b${error.id}\\b`), 'app.js')
  }
})

test('a removed async function rejects', async t => {
  await assert.rejects(launch(t, place(removed)).app.later(), { name: 'HotcodeError' })
})

test('a chunk that training never loaded stays whole', () => {
  for (const file of ['lazy.js', `${PAGE}.js`]) assert.equal(read(removed, file), read(dir, file))
})

test('prune is an alias', () => assert.deepEqual(tree(hotcode('prune', dir, '--profile', profile)), tree(removed)))

test('it prints the bytes of each chunk, before and after', async () => {
  const both = await train(dir, async (_, host) => (await host.openPage(PAGE)).load()), out = scratch()
  const lines = succeeds(['hotcode', 'remove', dir, '--profile', both, '--out', out]).output.replaceAll(',', '').split('\n')
  for (const file of ['app.js', 'lazy.js']) {
    const [before, after] = [dir, out].map(each => Buffer.byteLength(read(each, file)))
    mentions(lines.find(line => line.includes(file)), new RegExp(`\\b${before}\\b.*\\b${after}\\b`))
  }
})

test('a block smaller than its trap stays', async t => {
  const small = project({ 'app.js': 'App({ f: x => (x ? 1 : 2), g: () => 3 })' })
  const { app } = launch(t, place(await trained('remove', small, app => app.f(0))))
  assert.deepEqual([app.f(1), app.g()], [1, 3])
})

test('--keep-switch leaves cases alone, and nothing else', async t => {
  const cases = project({ 'app.js': `App({ f(x) { switch (x) { case 0: return 0; case 1: return ${bulk('CASE')}; default: return ${bulk('DEFAULT')} } }, g() { return ${bulk('BODY')} } })` })
  const left = out => ['CASE', 'DEFAULT', 'BODY'].filter(mark => holders(out, mark).length)
  assert.deepEqual(left(await trained('remove', cases, app => app.f(0))), [])
  const kept = await trained('remove', cases, app => app.f(0), '--keep-switch')
  assert.deepEqual(left(kept), ['CASE', 'DEFAULT'])
  assert.equal(launch(t, place(kept)).app.f(1), bulkText('CASE'))
})

test('declarations that only cold code used go, unless they are exported or have an effect', async t => {
  const code = `const TABLE = { a: ['GONE_TABLE', 1] }, kept = 'STAYS_HOT', TEXT = 'GONE_TEXT'
    function GONE_FUNCTION() { return GONE_MUTUAL() } function GONE_MUTUAL() { return GONE_FUNCTION() + TEXT }
    class GONE_CLASS { m() { return TABLE } }
    export const exported = 'STAYS_EXPORT'
    const effect = console.log('STAYS_EFFECT')
    App({ hot: () => kept, cold() { return [GONE_FUNCTION, GONE_CLASS, exported, effect] } })`
  const out = await trained('remove', project({ 'app.js': code }), app => app.hot())
  assert.deepEqual(read(out, 'app.js').match(/(GONE|STAYS)_\w+/g), ['STAYS_HOT', 'STAYS_EXPORT', 'STAYS_EFFECT'])
  const host = launch(t, place(out))
  assert.deepEqual([host.app.hot(), host.logs[0].args[0]], ['STAYS_HOT', 'STAYS_EFFECT'])
})

test("a minifier's notes on the code that stays, and licences, are kept", async () => {
  const code = `const made = /* @__PURE__ */ Object.freeze({}); App({ made, cold() { /*! a licence */ return ${bulk('COLD')} } })`
  mentions(read(await trained('remove', project({ 'app.js': code }), () => {}), 'app.js'), '/* @__PURE__ */ Object.freeze', '/*! a licence */')
})

test('debug runs cold code, and logs each block once under the number of its trap', t => {
  const host = launch(t, place(hotcode('debug', dir, '--profile', profile))), { app } = launch(t, place(removed))
  assert.deepEqual([host.app.hot(), misses(host)], ['hot', []])
  assert.deepEqual([host.app.one(), host.app.one(), host.app.two()], ['ONE', 'ONE', 'TWO'].map(bulkText))
  assert.deepEqual(misses(host).map(({ id }) => id), [app.one, app.two].map(cold => thrownBy(cold).id))
})

test('debug goes on recording, also in chunks that training never loaded', async () => {
  const log = await session(place(hotcode('debug', dir, '--profile', profile)), async (app, host) => {
    app.one()
    await (await host.openPage(PAGE)).load()
  })
  const out = hotcode('remove', dir, '--profile', collect(log, await train(dir, app => app.hot())))
  assert.deepEqual(['ONE', 'TWO', 'LAZY'].filter(mark => holders(out, mark).length), ['ONE'])
})
