// The runtime on the host model's slow and failing network.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, homeOf, launch, padding, place, plain, project } from '../support/index.mjs'

const chunk = (name, code) => ({ [`${name}.js`]: `global.ran.push('${name}'); ${code}; /*! MARK_${name} */ ${padding(1000)}` })
const prelude = 'global.ran = []'
const ran = host => plain(host.globalThis.global.ran)

// Four packages: a -> b -> c, and other -> c.
const out = place(project({
  'app.js': `App({ a: () => import('./a.js'), other: () => import('./other.js') })`,
  ...chunk('a', `import { b } from './b.js'; export const a = b + 1`),
  ...chunk('b', `import { c } from './c.js'; export const b = c + 1`),
  ...chunk('c', 'export const c = 1'),
  ...chunk('other', `export { c } from './c.js'`),
}), '--budget', '1500')

for (const name of ['a', 'b', 'c']) {
  test(`a failed download of ${name}.js rejects with an Error that names it, and the next import() tries again`, async t => {
    const root = homeOf(out, `MARK_${name}`)
    const host = launch(t, out, { prelude, failDownload: (each, attempt) => each === root && attempt <= 2 })
    for (let i = 0; i < 2; i++) {
      const error = await host.app.a().then(() => assert.fail('it loaded'), error => error)
      assert.ok(error instanceof host.intrinsics.Error)
      assert.ok(error.message.includes(`loadSubpackage:fail ${root}`) && error.message.includes(`${name}.js`), error.message)
      await host.idle()
    }
    assert.deepEqual(ran(host), [])
    assert.equal((await host.app.a()).a, 3)
    assert.deepEqual(ran(host), ['c', 'b', 'a'])
  })
}

test('a retry from the rejection handler works, while other downloads are still under way', async t => {
  const root = homeOf(out, 'MARK_b')
  const host = launch(t, out, { prelude, downloadDelay: each => (each === root ? 0 : 10), failDownload: (each, attempt) => each === root && attempt === 1 })
  assert.equal((await host.app.a().catch(host.app.a)).a, 3)
  assert.deepEqual([ran(host), host.stats.failedDownloads], [['c', 'b', 'a'], [root]])
})

test('when every download fails, every import() rejects and no rejection goes unhandled', async t => {
  let offline = true
  const host = launch(t, out, { prelude, failDownload: () => offline })
  const results = await Promise.allSettled([host.app.a(), host.app.a(), host.app.other()])
  await host.idle() // node:test fails the test on an unhandled rejection
  assert.deepEqual(results.map(result => result.status), Array(3).fill('rejected'))
  offline = false
  assert.deepEqual([(await host.app.other()).c, (await host.app.a()).a, ran(host)], [1, 3, ['c', 'other', 'b', 'a']])
})

test('a failure does not touch an import() that shares only the packages that arrived', async t => {
  const root = homeOf(out, 'MARK_b')
  const host = launch(t, out, { prelude, failDownload: each => each === root })
  const [a, other] = await Promise.allSettled([host.app.a(), host.app.other()])
  assert.deepEqual([a.status, other.value.c, ran(host)], ['rejected', 1, ['c', 'other']])
})

test('all subpackages of one import() start downloading at once, and no others', async t => {
  const started = []
  let atFirstArrival
  const host = launch(t, out, { prelude, downloadDelay: root => (started.push(root), 1), failDownload: () => void (atFirstArrival ??= [...started]) })
  await host.app.a()
  const needed = ['a', 'b', 'c'].map(name => homeOf(out, `MARK_${name}`)).sort()
  assert.deepEqual([atFirstArrival.sort(), started.length], [needed, 3])
})

test('the order of arrival does not change the order of evaluation', async t => {
  for (const order of [['a', 'b', 'c'], ['c', 'b', 'a'], ['b', 'a', 'c']]) {
    const roots = order.map(name => homeOf(out, `MARK_${name}`))
    const host = launch(t, out, { prelude, downloadDelay: root => 5 * roots.indexOf(root) })
    await host.app.a()
    assert.deepEqual(ran(host), ['c', 'b', 'a'])
  }
})

test('concurrent imports share one load, and a cached one calls no loader', async t => {
  const alone = launch(t, out, { prelude }), host = launch(t, out, { prelude, downloadDelay: 5 })
  await alone.app.a()
  const [first, second] = await Promise.all([host.app.a(), host.app.a()])
  const { asyncCalls, requireCalls } = host.stats
  assert.equal(first, second)
  assert.equal(await host.app.a(), first)
  assert.deepEqual([asyncCalls, host.stats.asyncCalls, host.stats.requireCalls], [alone.stats.asyncCalls, asyncCalls, requireCalls])
})

const shared = place(project({
  'app.js': `App({ load: () => import('./lazy.js') })`,
  ...chunk('shared', 'export const v = 7'),
  'lazy.js': `export { v } from './shared.js'; await 0`,
  [`${PAGE}.js`]: `import { v } from '../../shared.js'; Page({ v })`,
}))

test('a page opens at any moment of an import() that shares its code', async t => {
  for (let tasks = 0; tasks < 5; tasks++) {
    for (let microtasks = 0; microtasks < 12; microtasks++) {
      const host = launch(t, shared, { prelude }), loading = host.app.load()
      for (let i = 0; i < tasks; i++) await new Promise(setImmediate)
      for (let i = 0; i < microtasks; i++) await null
      assert.deepEqual([(await host.openPage(PAGE)).v, (await loading).v, ran(host)], [7, 7, ['shared']])
    }
  }
})

test('a page opens after a failed import() that shares its code', async t => {
  const host = launch(t, shared, { prelude, failDownload: true })
  await assert.rejects(host.app.load(), /loadSubpackage:fail/)
  assert.deepEqual([(await host.openPage(PAGE)).v, ran(host)], [7, ['shared']])
})
