// A visit that comes before the cold code of a split build.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { HURRY, bulk, bulkText, collect, hotcode, misses, session, thrownBy, train, trained } from '../support/hotcode.mjs'
import { PAGE, appJson, holders, homeOf, launch, mentions, place, plain, project, read, scratch, succeeds, unit } from '../support/index.mjs'

const LIB = { 'lib.js': `export function format(n) { return ${bulk('COLD')} + n }` }
const FORMATTED = bulkText('COLD') + 1

/** A launch whose cold code cannot be downloaded until `arrive()`. Other downloads work. */
function early(t, placed, options) {
  let isUp = false
  const host = launch(t, placed, { prelude: HURRY, failDownload: root => !isUp && root === homeOf(placed, 'COLD'), ...options })
  return { ...host, arrive: () => host.idle().then(() => ((isUp = true), host.app.ready())) }
}
const app = members => `import { ready } from 'vpt:runtime'; import { format } from './lib.js'; App({ ready, format, ${members} })`

const UNTRAINED = {
  'a module': { 'lazy.js': `import { format } from './lib.js'; export const v = format(1)` },
  'what a module imports': { 'lazy.js': `export { v } from './deep.js'`, 'deep.js': `export const v = getApp().format(1)` },
  CommonJS: { 'lazy.js': `exports.v = getApp().format(1)` },
}
for (const [name, lazy] of Object.entries(UNTRAINED)) {
  test(`an import() of ${name} that training never loaded waits for the cold code`, async t => {
    const placed = place(await trained('split', project({ ...LIB, ...lazy, 'app.js': app(`load: () => import('./lazy.js')`) }), () => {}))
    assert.notEqual(homeOf(placed, 'COLD'), '')
    const slow = launch(t, placed, { downloadDelay: root => (root === homeOf(placed, 'COLD') ? 30 : 0) })
    assert.deepEqual([(await slow.app.load()).v, misses(slow)], [FORMATTED, []])

    const host = early(t, placed)
    await assert.rejects(host.app.load(), /cannot download/)
    await host.arrive()
    assert.equal((await host.app.load()).v, FORMATTED)
  })
}

// Each is trained without `wx.isRare`.
const TOP_LEVEL = `export const v = wx.isRare ? format(1) : 0`
const TRAINED = {
  'a module': { 'lazy.js': `import { format } from './lib.js'; ${TOP_LEVEL}` },
  'a module and its importer': { 'lazy.js': `import { v as w } from './deep.js'; export const v = w`, 'deep.js': `import { format } from './lib.js'; ${TOP_LEVEL}` },
  'a module that awaits': { 'lazy.js': `import { v as w } from './deep.js'; export const v = w`, 'deep.js': `import { format } from './lib.js'; await 0; ${TOP_LEVEL}` },
  'a cycle': {
    'lazy.js': `import { format } from './lib.js'; import { read } from './deep.js'; const own = wx.isRare ? format(1) : 0; export function get() { return own }; export const v = read()`,
    'deep.js': `import { get } from './lazy.js'; export const read = get`,
  },
}
for (const [name, lazy] of Object.entries(TRAINED)) {
  test(`${name} that missed at its top level runs again once the cold code is there`, async t => {
    const dir = project({ ...LIB, ...lazy, 'app.js': app(`load: () => import('./lazy.js')`) })
    const host = early(t, place(await trained('split', dir, app => app.load()), '--budget', '1'), { globals: { wx: { isRare: true } } })
    await assert.rejects(host.app.load(), { name: 'HotcodeError' })
    await host.arrive()
    assert.equal((await host.app.load()).v, FORMATTED)
  })
}

test('a page that missed at its top level opens once the cold code is there, and other errors are kept', async t => {
  const dir = project({
    ...LIB,
    'app.js': app(`load: () => import('./faulty.js')`),
    'faulty.js': `wx.runs = (wx.runs ?? 0) + 1; throw new Error('faulty'); export {}`,
    ...unit(PAGE, `import { format } from '../../lib.js'; let n = 1; Page({ v: wx.isRare ? format(n++) : 0, own() { return ${bulk('OWN')} + n } })`),
  })
  const split = await trained('split', dir, (app, host) => Promise.allSettled([host.openPage(PAGE), app.load()]))
  const host = early(t, place(split, '--budget', '1'), { globals: { wx: { isRare: true } } })
  await assert.rejects(host.openPage(PAGE), { name: 'HotcodeError' })
  await assert.rejects(host.app.load(), /faulty/)
  await host.arrive()
  const page = await host.openPage(PAGE)
  await assert.rejects(host.app.load(), /faulty/)
  assert.deepEqual([page.v, page.own(), host.context.wx.runs], [FORMATTED, bulkText('OWN') + 2, 1])
})

const SHARED = {
  ...LIB,
  ...appJson({ subPackages: [{ root: 'share', pages: ['p', 'other'] }] }),
  ...unit('share/other', 'Page({})'),
  'app.js': app(`own() { return ${bulk('OWN')} }`),
  ...unit('share/p', `import { format } from '../lib.js'; Page({ onLoad() { this.shown = format(1) } })`),
}
// Without `lazyCodeLoading`, WeChat runs the script of each page in a package as soon as it has that.
const UNOPENED = { loaded: () => {}, opened: (_, host) => host.openPage('share/other') }
for (const [name, use] of Object.entries(UNOPENED)) {
  test(`a page that training never ${name} is named, and opens at once`, async t => {
    const dir = project(SHARED), out = scratch(), profile = collect(await session(place(hotcode('slot', dir)), use, { runsAll: true }))
    const { stdout, stderr } = succeeds(['hotcode', 'split', dir, '--profile', profile, '--out', out])
    mentions(stderr, 'warning', 'share/p')
    mentions(stdout, /3\d\d are imported by a page that training never opened/)
    const placed = place(out), host = launch(t, placed, { failDownload: root => root !== 'share' })
    assert.deepEqual([(await host.openPage('share/p')).shown, homeOf(placed, 'OWN') === ''], [FORMATTED, false])
  })
}

test('a page counts as opened even if slot was told to leave it out', async () => {
  const dir = project({ ...SHARED, 'lib.js': `${LIB['lib.js']}\nexport function other() { return ${bulk('OTHER')} }` })
  const profile = await train(dir, (_, host) => host.openPage('share/p'), '--include', 'lib.js')
  assert.notEqual(homeOf(place(hotcode('split', dir, '--profile', profile)), 'OTHER'), '')
})

const ASYNC = app(`
  async plain(n) { return ${bulk('PLAIN')} + n },
  async steps(n) { wx.log.push(n); await 0; return this.format(n) + ${bulk('STEPS')}.slice(0, 0) },
  arrow: async n => ${bulk('ARROW')} + n`)

test('cold async functions wait for the download, and then run in order', async t => {
  const placed = place(await trained('split', project({ ...LIB, 'app.js': ASYNC }), () => {})), log = []
  const host = launch(t, placed, { downloadDelay: 10, globals: { wx: { log } } }), { app } = host
  assert.deepEqual(['PLAIN', 'STEPS', 'ARROW'].filter(mark => homeOf(placed, mark) === ''), [])
  const results = await Promise.all([app.plain(1), app.steps(1), app.steps(2), app.arrow(1)])
  assert.deepEqual([results, log, misses(host)], [[bulkText('PLAIN') + 1, FORMATTED, bulkText('COLD') + 2, bulkText('ARROW') + 1], [1, 2], []])
})

test('if the download fails, such a function rejects with a HotcodeError, and works afterwards', async t => {
  const host = early(t, place(await trained('split', project({ ...LIB, 'app.js': ASYNC }), () => {})))
  const error = await host.app.plain(1).catch(error => error)
  assert.deepEqual([error.name, misses(host)], ['HotcodeError', [error]])
  assert.match(error.record, /:miss:/)
  await host.arrive()
  assert.equal(await host.app.plain(1), bulkText('PLAIN') + 1)
})

const handler = name => `${name}(event) { ${bulk('HANDLER')}.length; this.calls.push([/${name}/.source, event]); return 'result' }`
const HANDLERS = {
  ...LIB,
  'app.js': app(''),
  [`${PAGE}.wxml`]: '<view bindtap="tapped" capture-catch:longpress="shared"><input bind:input="typed" /></view>',
  [`${PAGE}.js`]: `Page({ calls: [], ${['tapped', 'shared', 'typed', 'onReachBottom', 'unbound'].map(handler)}, use() { return this.shared() } })`,
}

test('a cold event handler waits, unless its result or its effect may be needed at once', async t => {
  const placed = place(await trained('split', project(HANDLERS), (_, host) => host.openPage(PAGE)))
  const host = launch(t, placed, { downloadDelay: 10 }), page = await host.openPage(PAGE)
  assert.deepEqual([page.tapped(1), page.onReachBottom(2), misses(host)], [undefined, undefined, []])
  for (const name of ['shared', 'typed', 'unbound']) assert.equal(thrownBy(() => page[name]()).name, 'HotcodeError')
  await host.idle()
  assert.equal(page.tapped(3), 'result')
  assert.deepEqual(plain(page.calls), [['tapped', 1], ['onReachBottom', 2], ['tapped', 3]])
})

test('a handler whose download fails logs a miss, and does not run late', async t => {
  const host = early(t, place(await trained('split', project(HANDLERS), (_, host) => host.openPage(PAGE)))), page = await host.openPage(PAGE)
  page.tapped(1)
  await host.idle()
  await host.arrive()
  assert.deepEqual([misses(host).length, page.calls.length, host.errors], [1, 0, []])
})

const WORKLET = `pan(event) { 'worklet'; const inner = () => ${bulk('INNER')}; return event ? inner() + ${bulk('WORKLET')} : 0 }`
for (const command of ['slot', 'debug', 'split', 'remove']) {
  test(`${command} leaves a worklet whole, and the function that makes one`, async () => {
    const dir = project({ 'app.js': `App({ ${WORKLET}, make() { return { ${WORKLET} } }, cold() { return ${bulk('COLD')} } }); export {}` })
    const out = command === 'slot' ? hotcode('slot', dir) : await trained(command, dir, () => {})
    assert.equal(read(out, 'app.js').split(WORKLET).length, 3)
    assert.equal(holders(out, 'COLD').includes('app.js'), ['slot', 'debug'].includes(command))
  })
}

const PADDING = `/* ${'a large library '.repeat(7000)} */`
const BRANCHES = `export function pick(n) { if (n > 1) return ${bulk('BRANCH')} + n; return n ? [${bulk('ARM')}, n].join() : 'hot' }`

test('in a library the cold branches of a hot function move too, and still do after an edit elsewhere', async t => {
  const build = own => project({ 'app.js': `import { ready } from 'vpt:runtime'; ${own}\n${BRANCHES}\nApp({ ready, pick, onLaunch() { if (wx.isRare) wx.v = ${bulk('LAUNCH')} } })${PADDING}` })
  const profile = await train(build(''), app => app.pick(0))
  for (const dir of [build(''), build(`function added(n) { return n ? ${bulk('ADDED')} : 0 } wx.added = added`)]) {
    const placed = place(hotcode('split', dir, '--profile', profile)), { app } = launch(t, placed)
    assert.deepEqual(['BRANCH', 'ARM', 'LAUNCH'].map(mark => homeOf(placed, mark) === ''), [false, false, true])
    assert.deepEqual([app.pick(0), thrownBy(() => app.pick(2)).name], ['hot', 'HotcodeError'])
    await app.ready()
    assert.deepEqual([app.pick(1), app.pick(2)], [`${bulkText('ARM')},1`, bulkText('BRANCH') + 2])
  }
})

test("in the app's own small scripts they stay, so that an untrained case works at launch", async t => {
  const dir = project({ ...LIB, 'app.js': `${BRANCHES}\n${app('pick')}` })
  assert.equal(launch(t, place(await trained('split', dir, app => app.pick(0)))).app.pick(2), bulkText('BRANCH') + 2)
})
