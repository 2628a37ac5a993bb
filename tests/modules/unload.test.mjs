// What unload() drops, keeps and refuses.
import assert from 'node:assert/strict'
import { PAGE } from '../support/index.mjs'
import { FAILS_ONCE, onEachClient, rejection, thrownBy, traced } from '../support/modes.mjs'

/** An app with `unload`, and a method that imports each of `modules`. */
const unloading = (modules, head = '') => ({
  'app.js': `import { unload } from 'vpt:runtime'; ${head}; App({ unload, ${Object.keys(modules).map(name => `${name}: () => import('./${name}.js')`)} })`,
  ...traced(modules),
})
const refusal = (app, namespace) => thrownBy(() => app.unload(namespace)).message

onEachClient('the next import() runs the module and what only it used afresh, with no download', unloading({
  a: `import './own.js'; import './shared.js'; import './start.js'; export let n = 0; export const bump = () => ++n`, b: `import './shared.js'`, own: '', shared: '', start: '',
}, `import './start.js'`), async ({ app, ran, stats }) => {
  const first = await app.a(), b = await app.b(), downloads = stats.downloads.length
  assert.deepEqual([first.bump(), ran()], [1, ['start', 'own', 'shared', 'a', 'b']])
  app.unload(first)
  const second = await app.a()
  assert.deepEqual([second.n, first.n, ran(), stats.downloads.length], [0, 1, ['own', 'a'], downloads])
  app.unload(second)
  app.unload(b)
  await app.b()
  assert.deepEqual(ran(), ['shared', 'b'])
})

onEachClient('a dependency that was itself imported stays', unloading({ a: `import './dep.js'`, dep: '' }), async ({ app, ran }) => {
  const a = await app.a(), dep = await app.dep()
  app.unload(a)
  await app.a()
  assert.deepEqual([await app.dep() === dep, ran()], [true, ['dep', 'a', 'a']])
})

onEachClient('its subscriptions end, and those of others go on', unloading({
  a: `import { n } from './store.js'; export const read = () => n`, store: 'export let n = 0; export const bump = () => ++n',
}), async ({ app }) => {
  const { bump } = await app.store(), old = await app.a()
  app.unload(old)
  const fresh = await app.a()
  bump()
  assert.deepEqual([old.read(), fresh.read()], [0, 1])
})

onEachClient('a cycle goes as a whole', unloading({
  a: `import { b } from './b.js'; export function a() { return 1 } export const v = b + 1`, b: `import { a } from './a.js'; export const b = a() + 1`,
}), async ({ app, ran }) => {
  app.unload(await app.a())
  assert.deepEqual([(await app.a()).v, ran()], [3, ['b', 'a', 'b', 'a']])
})

onEachClient('a module with top-level await runs afresh', unloading({ a: `export { v } from './slow.js'`, slow: 'export const v = await 2' }), async ({ app, ran }) => {
  app.unload(await app.a())
  assert.deepEqual([(await app.a()).v, ran()], [2, ['slow', 'a', 'slow', 'a']])
})

onEachClient('JSON is parsed afresh, and CommonJS keeps its state', {
  ...unloading({ a: `export { default as list } from './list.json' with { type: 'json' }; export { next } from './old.js'` }),
  'list.json': '[]', 'old.js': 'let n = 0; exports.next = () => ++n',
}, async ({ app }) => {
  const first = await app.a()
  first.list.push(first.next())
  app.unload(first)
  const second = await app.a()
  assert.deepEqual([second.list.length, second.next()], [0, 2])
})

onEachClient('a deferred namespace can be unloaded without running', {
  'app.js': `import { unload } from 'vpt:runtime'; App({ unload, defer: () => import.defer('./a.js') })`, ...traced({ a: 'export const v = 1' }),
}, async ({ app, ran }) => {
  const first = await app.defer()
  app.unload(first)
  const second = await app.defer()
  assert.deepEqual([first === second, ran(), second.v, ran()], [false, [], 1, ['a']])
})

onEachClient('a module that threw keeps its error when its dependency is unloaded', unloading({ bad: `import './dep.js'; throw new Error('broken')`, dep: '' }), async ({ app, ran }) => {
  const error = await rejection(app.bad())
  app.unload(await app.dep())
  assert.equal(await rejection(app.bad()), error)
  await app.dep()
  assert.deepEqual([error.message, ran()], ['broken', ['dep', 'bad', 'dep']])
})

onEachClient('a failed download leaves nothing loading', unloading({ a: '' }), async ({ app, ran }) => {
  assert.match((await rejection(app.a())).message, /a\.js.*loadSubpackage:fail/)
  app.unload(await app.a())
  await app.a()
  assert.deepEqual(ran(), ['a', 'a'])
}, FAILS_ONCE)

// The padding puts b in a package of its own, so that it is still on its way.
onEachClient('a dependency may go while another importer downloads', unloading({
  a: `import './dep.js'`, b: `export { v } from './dep.js'; export const padding = '${'x'.repeat(300_000)}'`, dep: 'export const v = 1',
}), async ({ app, ran }) => {
  const a = await app.a(), pending = app.b()
  app.unload(a)
  assert.deepEqual([(await pending).v, ran()], [1, ['dep', 'a', 'dep', 'b']])
})

onEachClient('startup code is refused, also that of a page which is not open yet', {
  ...unloading({ start: '', forPage: '' }, `import './start.js'`), [`${PAGE}.js`]: `import '../../forPage.js'; Page({})`,
}, async ({ app }) => {
  assert.match(refusal(app, await app.start()), /start\.js.*startup code/)
  assert.match(refusal(app, await app.forPage()), /forPage\.js.*startup code/)
})

onEachClient('a module that a loaded one imports is refused, until that one goes', unloading({ a: `import './dep.js'`, dep: '' }), async ({ app, ran }) => {
  const a = await app.a(), dep = await app.dep()
  assert.match(refusal(app, dep), /dep\.js: a\.js imports it/)
  assert.ok(await app.dep() === dep)
  app.unload(a)
  app.unload(dep)
  await app.a()
  assert.deepEqual(ran(), ['dep', 'a', 'dep', 'a'])
})

onEachClient('a module that is still loading is refused', unloading({
  a: `import * as self from './a.js'; await new Promise(resume => global.started({ self, resume })); export const v = 1`,
}), async ({ app, globalThis }) => {
  const started = new Promise(resolve => (globalThis.global.started = resolve)), pending = app.a()
  const { self, resume } = await started
  assert.match(refusal(app, self), /a\.js.*still loading/)
  resume()
  assert.equal((await pending).v, 1)
  app.unload(self)
})

onEachClient('anything but a loaded namespace is a TypeError', unloading({ a: '' }), async ({ app }) => {
  const old = await app.a()
  app.unload(old)
  const fresh = await app.a()
  for (const value of [old, undefined, null, {}, 'a.js']) assert.equal(thrownBy(() => app.unload(value)).name, 'TypeError')
  assert.ok(await app.a() === fresh)
})
