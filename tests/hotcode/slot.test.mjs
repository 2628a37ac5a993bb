// `vpt hotcode slot`: what an instrumented app prints, and when.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { bootDriven, bulk, bulkText, collect, consoleText, hotcode, textOf } from '../support/hotcode.mjs'
import { PAGE, ROOT, launch, mentions, place, project, read, refuses, scratch, succeeds, tree } from '../support/index.mjs'

const APP = { 'app.js': `App({ one() { return ${bulk('ONE')} }, two() { return ${bulk('TWO')} } })` }

function driven(t, files, flags = [], options = {}) {
  const host = bootDriven(place(hotcode('slot', project(files), ...flags)), options)
  t.after(host.close)
  return host
}

test('the record is printed every few seconds, but only when there is news', t => {
  const host = driven(t, APP), counts = []
  assert.deepEqual(host.intervals.map(({ ms }) => ms >= 1000 && ms <= 10_000), [true])
  for (const step of [() => {}, () => {}, host.app.one, host.app.one, host.app.two]) {
    step()
    host.tick()
    counts.push(host.logs.length)
  }
  assert.deepEqual(counts, [1, 1, 2, 2, 3])
  for (const { args } of host.logs) assert.match(args.join(' '), /^vpt-hotcode\S+$/)
})

test('hiding the app prints what the timer would have', t => {
  const profiles = ['hide', 'tick'].map(event => {
    const host = driven(t, APP)
    host.app.one()
    host[event]()
    return textOf(collect(consoleText(host)))
  })
  assert.equal(profiles[0], profiles[1])
})

test('one timer serves every chunk, also one that loads late', async t => {
  const host = driven(t, { ...APP, [`${PAGE}.js`]: `Page({ load: () => import('../../lazy.js') })`, 'lazy.js': 'export const a = 1' })
  host.tick()
  await (await host.openPage(PAGE)).load()
  host.tick()
  assert.equal(host.intervals.length, 1)
  assert.deepEqual(JSON.parse(textOf(collect(consoleText(host)))).chunks.map(({ id }) => id), ['app.js', 'lazy.js', `${PAGE}.js`])
})

test('the record of many blocks is compact, in lines that a console shows whole', t => {
  const arms = Array.from({ length: 12_000 }, (_, i) => `if (x === ${i}) out.push(${i}, x);`).join('\n')
  const host = driven(t, { 'app.js': `App({ f(x, out) { ${arms} } })` })
  host.app.f(7, [])
  host.hide()
  const text = consoleText(host)
  assert.ok(text.length < 4000, `${text.length} characters`)
  assert.ok(text.split('\n').every(line => line.length <= 1000))
  assert.equal(JSON.parse(textOf(collect(text))).chunks[0].blocks, 12_002)
})

test('--send posts the lines as well as printing them, and nothing is posted without it', t => {
  const posts = [], wx = { request: post => posts.push(post) }, url = 'http://127.0.0.1:1/a?b="c"'
  driven(t, APP, [], { wx }).hide()
  assert.deepEqual(posts, [])
  const host = driven(t, APP, ['--send', url], { wx })
  host.hide()
  host.tick()
  assert.deepEqual(posts.map(post => [post.url, post.method, post.data.trim()]), [[url, 'POST', consoleText(host).trim()]])
})

test('what a failed post held is sent with the next', t => {
  const posts = [], host = driven(t, APP, ['--send', 'http://127.0.0.1:1'], { wx: { request: post => posts.push(post) } })
  host.tick()
  posts[0].fail({ errMsg: 'request:fail' })
  host.app.one()
  host.tick()
  assert.equal(textOf(collect(posts[1].data)), textOf(collect(consoleText(host))))
})

test('a host without wx.onAppHide, wx.request or wx itself is no error', t => {
  for (const prelude of ['wx = {}', 'delete globalThis.wx']) {
    const host = driven(t, APP, ['--send', 'http://127.0.0.1:1'], { prelude })
    assert.equal(host.app.one(), bulkText('ONE'))
    host.tick()
    assert.match(consoleText(host), /^vpt-hotcode/)
  }
})

test('the app sees no new global and no used-up random number', t => {
  const files = { 'app.js': 'App({ seen: [Object.keys(globalThis), Object.keys(global), Math.random()].join() })' }
  const prelude = '{ let n = 0; Math.random = () => ++n }', dir = project(files)
  assert.equal(launch(t, place(hotcode('slot', dir)), { prelude }).app.seen, launch(t, place(dir), { prelude }).app.seen)
})

test('place says when a build is instrumented, and only then', () => {
  const said = dir => succeeds(['place', dir, '--out', scratch()]).output
  mentions(said(hotcode('slot', project(APP))), /instrumented/)
  assert.doesNotMatch(said(project(APP)), /instrumented/)
})

test('instrument is an alias, and the output does not depend on the directory', () => {
  assert.deepEqual(tree(hotcode('instrument', project(APP))), tree(hotcode('slot', project(APP))))
})

test('a syntax error is refused with its file', () => {
  const dir = project({ 'app.js': `import './broken.js'; App({})`, 'broken.js': 'export const = 1' })
  refuses(dir, ['hotcode', 'slot', dir], 'broken.js')
})

test('a build that the probes take over the limit is placed, with a warning', () => {
  const dir = project({ 'app.js': `App({ f(x) { ${'if (x) x = x.next + 1;'.repeat(90_000)} } })` })
  mentions(succeeds(['place', hotcode('slot', dir), '--out', scratch()]).stderr, 'over the limit', 'only in the simulator')
})

test('probes add at most 15% to a minified library', async () => {
  const lodash = JSON.stringify(path.join(ROOT, 'node_modules/lodash-es/lodash.js'))
  const dir = await bundle('esbuild', project({ 'app.js': `import _ from ${lodash}; App({ _ })` }), scratch('dist'))
  assert.ok(Buffer.byteLength(read(hotcode('slot', dir), 'app.js')) < 1.15 * Buffer.byteLength(read(dir, 'app.js')))
})
