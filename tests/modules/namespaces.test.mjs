// Namespace objects and import.meta.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, lazyApp, plain, start } from '../support/index.mjs'
import { sameAsNative } from '../support/semantics.mjs'

const DEP = { 'dep.js': 'export let b = 1, a = 2, B = 3, $ = 4, _ = 5; export default 6; export const bump = () => a++' }
const REFLECT = `[
  Object.keys(ns), Object.getPrototypeOf(ns), Object.prototype.toString.call(ns), Object.isExtensible(ns), 'toString' in ns,
  Object.getOwnPropertyDescriptor(ns, Symbol.toStringTag),
  [() => ns.a = 0, () => ns.extra = 0, () => delete ns.a, () => Object.defineProperty(ns, 'a', { value: 0 }), () => Object.setPrototypeOf(ns, {})].map(attempt),
  (ns.bump(), ns.a),
]`
const REFLECTED = [
  ['$', 'B', '_', 'a', 'b', 'bump', 'default'], null, '[object Module]', false, false,
  { value: 'Module', writable: false, enumerable: false, configurable: false },
  Array(5).fill('TypeError'),
  3,
]

sameAsNative('a namespace has sorted keys, no prototype and a tag, and is closed and read-only', {
  ...DEP, 'main.js': `import * as ns from './dep.js'; import { attempt } from './helpers.js'; export const result = ${REFLECT}`,
}, REFLECTED)

test('it is the same on a client with no Proxy', async t => {
  const host = start(t, {
    ...DEP,
    ...lazyApp(`import * as ns from '../dep.js'; const attempt = f => { try { f() } catch (error) { return error.name } }; export const result = ${REFLECT}`),
  }, { prelude: 'delete globalThis.Proxy' })
  assert.deepEqual(plain((await host.app.load()).result), REFLECTED)
})

sameAsNative('keys sort by UTF-16 code unit', {
  'dep.js': `const a = 1; export { a as '\uff5e', a as '😀', a as z }`,
  'main.js': `import * as ns from './dep.js'; export const result = Object.keys(ns)`,
}, ['z', '😀', '\uff5e'])

sameAsNative('a module has one namespace, however it is reached', {
  ...DEP,
  'via.js': `export * as one from './dep.js'; import * as two from './dep.js'; export { two }`,
  'main.js': `import * as ns from './dep.js'; import { one, two } from './via.js'
    export const result = import('./dep.js').then(three => [one, two, three].map(each => each === ns))`,
}, [true, true, true])

sameAsNative('a member of a namespace is live and read-only, and a call of it has the namespace as its receiver', {
  'dep.js': `export let n = 0, swapped = () => 0; export const bump = () => ++n; export class C {}
    export function self() { return this } export function swap() { swapped = self }`,
  'main.js': `import * as ns from './dep.js'
    const fails = run => { try { run() } catch (error) { return error.name } }
    ns.swap()
    export const result = [ns.bump(), ns.n, ns.absent === undefined, new ns.C() instanceof ns.C,
      [ns.self(), (ns.self)(), ns.self?.(), ns.self\`\`, ns.swapped()].every(receiver => receiver === ns),
      ...[() => ns.n = 5, () => (ns.n)++, () => [ns.n] = [5], () => delete ns.n, () => { for (ns.n of [5]); }].map(fails), ns.n]`,
}, [1, 1, true, true, true, ...Array(5).fill('TypeError'), 1])

test('a call through an imported namespace does not go through its trap', t => {
  const prelude = `global.reads = 0; const Real = Proxy
    Proxy = function (target, traps) { return new Real(target, { ...traps, get: (...args) => (global.reads++, traps.get(...args)) }) }`
  const host = start(t, { 'dep.js': 'export function next(x) { return x + 1 }', 'app.js': `import * as ns from './dep.js'; App({ v: ns.next(1), ns })` }, { prelude })
  assert.deepEqual([host.app.v, host.globalThis.global.reads], [2, 0])
  assert.deepEqual([host.app.ns.next(2), host.globalThis.global.reads], [3, 1])
})

sameAsNative('import.meta is one plain object a module', {
  'dep.js': 'export const meta = import.meta',
  'main.js': `import { meta } from './dep.js'; import.meta.own = 1
    export const result = [import.meta === (() => import.meta)(), import.meta === meta, import.meta.own, 'own' in meta, Object.getPrototypeOf(meta)]`,
}, [true, false, 1, false, null])

test('import.meta.url is the module ID, wherever the chunk lies', async t => {
  const host = start(t, { ...lazyApp('export const url = import.meta.url'), [`${PAGE}.js`]: 'Page({ url: import.meta.url })' })
  assert.deepEqual([(await host.app.load()).url, (await host.openPage(PAGE)).url], ['common/lazy.js', `${PAGE}.js`])
})
