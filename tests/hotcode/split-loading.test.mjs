// When the cold code of a split build arrives, and what happens until it has.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { HURRY, bulk, bulkText, hotcode, misses, saved, textOf, thrownBy, train } from '../support/hotcode.mjs'
import { homeOf, launch, mentions, place, project, scratch, succeeds, vpt } from '../support/index.mjs'

const dir = project({
  'app.js': `import { ready, onMiss } from 'vpt:runtime'
    App({ ready, onMiss, onLaunch() { wx.launched?.() }, hot() { return ${bulk('HOT')} }, cold() { return ${bulk('COLD')} }, other() { return ${bulk('OTHER')} } })`,
})
const profile = await train(dir, app => app.hot())
const placed = place(hotcode('split', dir, '--profile', profile))
const OPTIONS = { timeout: 60_000 }

/** A launch whose downloads fail until `network.isUp`. Node's test runner fails on an unhandled rejection. */
function offline(t) {
  const network = { isUp: false }
  return { network, ...launch(t, placed, { prelude: HURRY, failDownload: () => !network.isUp }) }
}

test('the download starts by itself, after startup', async t => {
  const events = [], wx = { launched: () => events.push('launched') }
  const host = launch(t, placed, { globals: { wx }, downloadDelay: () => (events.push('download'), 0) })
  assert.equal(host.app.hot(), bulkText('HOT'))
  await host.idle()
  assert.deepEqual(events, ['launched', 'download'])
  assert.deepEqual([host.app.cold(), host.logs, host.errors], [bulkText('COLD'), [], []])
})

test('a cold call before it logs and throws a HotcodeError that explain knows, and works afterwards', async t => {
  const host = launch(t, placed), error = thrownBy(host.app.cold)
  assert.deepEqual([error.name, misses(host)], ['HotcodeError', [error]])
  mentions(error.message, new RegExp(`\\b${error.id}\\b`))
  mentions(succeeds(['hotcode', 'explain', String(error.id), dir]).output, 'app.js:2:', 'cold()')
  await host.app.ready()
  assert.deepEqual([host.app.cold(), misses(host).length], [bulkText('COLD'), 1])
})

test('many needs share one download', async t => {
  const host = launch(t, placed)
  thrownBy(host.app.cold)
  await Promise.all([host.app.ready(), host.app.ready()])
  await host.idle()
  await host.app.ready()
  const quiet = launch(t, placed)
  await quiet.idle()
  assert.deepEqual([host.stats.downloads.length, host.stats.asyncCalls], [1, quiet.stats.asyncCalls])
})

test('a failure is retried a bounded number of times, with growing waits', OPTIONS, async t => {
  const waits = [], prelude = '{ const wait = setTimeout; setTimeout = (run, ms) => (wx.waited(ms), wait(run)) }'
  const host = launch(t, placed, { prelude, failDownload: true, globals: { wx: { waited: ms => ms > 0 && waits.push(ms) } } })
  await host.idle()
  const tries = host.stats.failedDownloads.length
  assert.ok(tries > 1 && tries <= 20, `${tries} tries`)
  assert.ok(waits.length > 1 && waits.at(-1) > waits[0], `waited ${waits}`)
  assert.deepEqual([host.app.hot(), host.errors], [bulkText('HOT'), []])
})

test('a retry that succeeds needs no call', OPTIONS, async t => {
  const host = launch(t, placed, { prelude: HURRY, failDownload: (_, attempt) => attempt <= 2 })
  await host.idle()
  assert.equal(host.app.cold(), bulkText('COLD'))
})

test('ready() rejects when the download fails, and tries again when it is next called', OPTIONS, async t => {
  const host = offline(t)
  await assert.rejects(host.app.ready())
  await host.idle()
  host.network.isUp = true
  await host.app.ready()
  assert.equal(host.app.cold(), bulkText('COLD'))
})

test('a cold call tries again too, and its failure is no unhandled rejection', OPTIONS, async t => {
  const host = offline(t)
  for (const isUp of [false, true]) {
    await host.idle()
    host.network.isUp = isUp
    assert.throws(host.app.cold, { name: 'HotcodeError' })
  }
  await host.idle()
  assert.deepEqual([host.app.cold(), host.errors], [bulkText('COLD'), []])
})

const turn = () => new Promise(setImmediate)

test('onMiss tells each listener of each miss, until it stops', async t => {
  const { app } = offline(t), [first, second] = [[], []]
  const stop = app.onMiss(error => first.push(error))
  app.onMiss(error => second.push(error))
  const errors = [thrownBy(app.cold), thrownBy(app.other)]
  await turn()
  stop()
  stop()
  errors.push(thrownBy(app.cold))
  await turn()
  assert.deepEqual([first, second], [errors.slice(0, 2), errors])
})

// A listener's own exception may surface as a rejection, which the test runner would take for a failure.
const SWALLOW = `{
  const { then } = Promise.prototype
  Promise.prototype.then = function (...handlers) { const next = then.apply(this, handlers); then.call(next, null, () => {}); return next }
}`

test('a listener that throws hides the miss from nobody', async t => {
  const { app } = launch(t, placed, { prelude: SWALLOW }), heard = []
  app.onMiss(() => { throw new Error('a faulty listener') })
  app.onMiss(error => heard.push(error.name))
  assert.equal(thrownBy(app.cold).name, 'HotcodeError')
  await turn()
  assert.deepEqual(heard, ['HotcodeError'])
})

// Training has no misses, so what a listener calls is usually cold.
test('a listener that calls cold code does not keep the download from ever arriving', async t => {
  const host = launch(t, placed, { prelude: SWALLOW })
  let calls = 0
  host.app.onMiss(() => ++calls < 100 && host.app.other())
  thrownBy(host.app.cold)
  await host.app.ready()
  assert.ok(calls > 0 && calls < 10, `the listener was called ${calls} times`)
})

test("a miss's record goes back into the profile, and its function then stays", t => {
  const { record } = thrownBy(offline(t).app.cold), copy = saved(textOf(profile), 'profile.json')
  assert.match(record, /^vpt-hotcode\S+$/)
  succeeds(['hotcode', 'collect', '--profile', copy, '--build', dir], { input: JSON.stringify({ record }) })
  const next = place(hotcode('split', dir, '--profile', copy))
  assert.deepEqual(['HOT', 'COLD', 'OTHER'].map(mark => homeOf(next, mark) === ''), [true, true, false])
  assert.equal(launch(t, next).app.cold(), bulkText('COLD'))
})

test('a miss is no proof that the rest of its chunk is cold', async t => {
  const { record } = thrownBy(offline(t).app.cold), fresh = scratch('profile.json'), out = scratch()
  vpt(['hotcode', 'collect', '--profile', fresh, '--build', dir], { input: record })
  if (vpt(['hotcode', 'remove', dir, '--profile', fresh, '--out', out]).status === 0) assert.equal(launch(t, place(out)).app.hot(), bulkText('HOT'))
})

test('in a build that was not split, ready() resolves at once and nothing downloads', async t => {
  for (const built of [dir, hotcode('slot', dir), hotcode('remove', dir, '--profile', profile)]) {
    const host = launch(t, place(built), { failDownload: true })
    assert.equal(await Promise.race([host.app.ready().then(() => 'ready'), new Promise(setImmediate)]), 'ready')
    assert.equal(host.app.onMiss(assert.fail)(), undefined)
    assert.equal(host.stats.asyncCalls, 0)
  }
})
