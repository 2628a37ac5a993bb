// What the pages and components of main did at launch still happens then, and little stays in main for it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, component, homesOf, launch, mentions, place, plain, project, projectFile, succeeds, unit } from '../support/index.mjs'

const SMALLEST = ['--main-budget', '0']
const CART = 'pages/cart/index', TAB = 'pages/tab/index'
const bulk = mark => `'${mark}${'x'.repeat(9000)}'`
const cart = (code, json) => unit(CART, `${code}\n;Page({ d: ${bulk('CART')} })`, json)
const app = (files, more) => project({ ...projectFile({}), ...appJson({ pages: [PAGE, CART], ...more }), 'app.js': 'App({ log: [] })', ...files })
const launched = (t, dir) => launch(t, dir, { runsAll: true, failDownload: true })
const logOf = (t, dir) => plain(launched(t, dir).app.log)
const logging = name => ({ [`lib/${name}.js`]: `getApp().log.push('${name}')` })

// Each leaves a trace by calling `hit`, which is as hard to see as anything that it is handed to.
const HIDDEN_CALLS = [
  'new (class { constructor() { hit() } })()',
  'class A { constructor() { hit() } } class B extends A {} new B()',
  'class A { static made = hit() }',
  'class A { field = hit() } new A()',
  'class A { [hit()]() {} }',
  'class A { static { hit() } }',
  'class A { m() { hit() } } class B extends A { m() { super.m() } } new B().m()',
  'class A { #m() { hit() } run() { this.#m() } } new A().run()',
  'function A() {} A.prototype.m = hit; new A().m()',
  'const o = { get v() { return hit() } }; const { v } = o',
  'const o = { get v() { return hit() } }; const copy = { ...o }',
  'const o = { set v(value) { hit() } }; Object.assign(o, { v: 1 })',
  'const o = {}; Object.defineProperty(o, "v", { get: hit }); o.v',
  'const o = Object.create({ set v(value) { hit() } }); o.v = 1',
  'const { a = hit() } = {}',
  'function f(a = hit()) {} f()',
  'const [first] = { [Symbol.iterator]() { hit(); return [1][Symbol.iterator]() } }',
  'for (const item of { [Symbol.iterator]() { hit(); return [][Symbol.iterator]() } }) {}',
  'function* g() { hit() } g().next()',
  'function* g() { hit() } [...g()]',
  'function* g() { hit() } Array.from(g())',
  '(async () => hit())()',
  'new Promise(() => hit())',
  'const tag = () => hit(); tag`x`',
  '[1].forEach(hit)',
  '[2, 1].sort(hit)',
  '[1, 2].reduce(hit)',
  'Array.from([1], hit)',
  '[[hit]].flat()[0]()',
  '[].concat([hit])[0]()',
  'const list = []; list.unshift(hit); list.pop()()',
  'const list = [() => {}, hit]; list.reverse(); list[0]()',
  'const list = [() => {}, hit]; list.shift(); list[0]()',
  'const list = [() => {}]; list.splice(0, 1, hit); list[0]()',
  'const list = new Array(3).fill(hit); list[2]()',
  '"a".replace(/a/, hit)',
  '"a".replace("a", hit)',
  '"a,b".split(",").map(hit)',
  'JSON.parse("1", hit)',
  'JSON.stringify(1, hit)',
  'JSON.stringify({ toJSON: hit })',
  '"" + { toString: hit }',
  '`${{ toString: hit }}`',
  '+{ valueOf: hit }',
  'String({ toString: hit })',
  '({})[{ toString: hit }]',
  'new Map([[1, hit]]).get(1)()',
  'new Map([[1, 2]]).forEach(hit)',
  'for (const f of new Set([hit])) f()',
  'const seen = new WeakMap(), key = {}; seen.set(key, hit); seen.get(key)()',
  'hit.call(null)',
  'hit.bind(null)()',
  'Function.prototype.call.call(hit)',
  'Reflect.apply(hit, null, [])',
  'Object.values({ hit })[0]()',
  'Object.entries({ hit }).forEach(([, f]) => f())',
  'Object.fromEntries([["f", hit]]).f()',
  'const o = { hit }; for (const name in o) o[name]()',
  'const o = { hit }; o[["h", "it"].join("")]()',
  'const o = {}; o[String(Math.random() >= 0)] = hit; o.true()',
  'new Proxy({}, { get: hit }).v',
  'try { null.v } catch (error) { hit() }',
  'try { throw hit } catch (f) { f() }',
  '(function () { try { return } finally { hit() } })()',
  'let f = () => {}; if (Date.now() > 0) f = hit; f()',
  'let f = () => {}, g = f, h = f; for (let i = 0; i < Date.now() % 2 + 3; i++) { f(); f = g; g = h; h = hit } f()',
  'for (let i = 0; i < 1000; i++) if (i === 999) hit()',
  'switch (typeof hit) { case "object": break; case "function": default: hit() }',
  'function down(n) { return n ? down(n - 1) : hit } down(Date.now() % 3 + 1)()',
  '(function () { arguments[0]() })(hit)',
  '(function (f) { arguments[0] = hit; f() })(() => {})',
  '(function () { [].shift.call(arguments); arguments[0]() })(() => {}, hit)',
  '[{ toString: hit }].join()',
  '(function () { this.f() }).call({ f: hit })',
  'with ({ f: hit }) f()',
  '{ function inBlock() { hit() } } inBlock()',
  'hoisted(); function hoisted() { hit() }',
  'const o = { f() {} }, alias = o; alias.f = hit; o.f()',
  'let f; f ||= hit; f?.()',
  '({ hit })?.hit()',
  'if (typeof wx === "object") hit()',
  'if (0 == "") hit()',
  'if (!("v" in { w: 1 })) hit()',
  'if ([] instanceof Object) hit()',
  'if ((() => {}).name === "") hit()',
  'if (((a, b) => {}).length === 2) hit()',
  'if (JSON.parse("{}") && "a".length) hit()',
  'const frozen = Object.freeze({ f: hit }); frozen.f = () => {}; frozen.f()',
  'exports.f = hit; module.exports.f()',
  'this.f = hit; exports.f()',
  '({ trim: hit }).trim()',
]
for (const code of HIDDEN_CALLS) {
  test(`it still happens at launch: ${code}`, t => {
    const dir = app(cart(`const hit = () => { getApp().log[0] = 'hit'; return 1 };\n${code}`))
    assert.deepEqual(logOf(t, dir), ['hit'], 'the input leaves no trace')
    assert.deepEqual(logOf(t, place(dir, ...SMALLEST)), ['hit'])
  })
}

const STORE = `let count = 0, handler; const list = [], map = new Map(), box = { inner: {} }
  module.exports = { list, map, box, bump: () => ++count, set(f) { handler = f }, state: () => [count, !!handler, list, [...map], box] }`
const WRITES = [
  'store.bump()', 'store.set(() => {})', 'store.list.push(1)', 'store.list.length = 2', 'store.map.set(1, 2)', 'store.box.inner.v = 1', 'delete store.box.inner',
  'Object.assign(store.box, { v: 1 })', '[].push.call(store.list, 1)', '[store.box.v] = [1]', 'for (store.box.v of [1]);', 'const o = { store }; o.store.box.v = 1',
]
for (const code of WRITES) {
  test(`a module that stays still sees this at launch: ${code}`, t => {
    const dir = app({
      ...cart(`const store = require('../../store.js');\n${code}`), 'store.js': STORE, ...unit(PAGE, `getApp().state = require('../../store.js').state; Page({})`),
    })
    const stateOf = each => JSON.stringify(launched(t, each).app.state())
    assert.notEqual(stateOf(dir), '[0,false,[],[],{"inner":{}}]')
    assert.equal(stateOf(place(dir, ...SMALLEST)), stateOf(dir))
  })
}

const WITHOUT_EFFECT = {
  'a table that it fills in a loop': 'const table = {}; for (const name of "a b c".split(" ")) table[name] = () => name; module.exports = table',
  'classes, and instances of them': 'class A { constructor(v) { this.v = v } } class B extends A { static zero = new B(0) } exports.B = B',
  'a UMD wrapper': `(function (root, make) { typeof module === 'object' ? module.exports = make() : root.Lib = make() })(this, () => ({ v: 1 }))`,
  "Babel's helpers": `function inherit(a, b) { a.prototype = Object.create(b.prototype, { constructor: { value: a } }); Object.setPrototypeOf(a, b) }
    function Base() {} function Child() { Base.apply(this, arguments) } inherit(Child, Base); exports.one = new Child()`,
  'a deep clone': `const clone = v => Array.isArray(v) ? v.map(clone) : v && typeof v === 'object' ? Object.keys(v).reduce((o, k) => (o[k] = clone(v[k]), o), {}) : v
    exports.options = clone({ a: [{ b: 1 }], c: { d: [] } })`,
  'the size of the screen': 'exports.width = wx.getWindowInfo && wx.getWindowInfo().windowWidth / 750',
  'the date': 'const now = new Date(); now.setDate(now.getDate() + 7); exports.end = now.getTime()',
}
for (const [name, code] of Object.entries(WITHOUT_EFFECT)) {
  test(`a library leaves with its page if it only makes ${name}`, () => {
    const out = place(app({ ...cart(`require('../../lib.js')`), 'lib.js': `${code}\n;module.exports.d = ${bulk('LIBRARY')}` }), ...SMALLEST)
    assert.deepEqual([homesOf(out, 'CART'), homesOf(out, 'LIBRARY')], [['pages/cart'], ['pages/cart']])
  })
}

for (const [kind, load, setting] of [['CommonJS', file => `require('${file}')`, {}], ['exact modules', file => `import '${file}'`, {}], ['transpiled modules', file => `import '${file}'`, { es6: true }]]) {
  test(`in ${kind}, only the scripts with an effect stay, and they run once and in their order`, async t => {
    const loads = (...names) => names.map(name => `${load(`../../lib/${name}.js`)};`).join('')
    const tail = kind === 'CommonJS' ? '' : '; export {}'
    const out = place(app({
      ...projectFile(setting), ...unit(PAGE, `${loads('first')} Page({})`), ...cart(loads('pure', 'third')), ...unit(TAB, `${loads('fourth')} Page({})`),
      'lib/pure.js': `${load('./second.js')}; const table = { d: ${bulk('PURE')} }; ${tail ? 'export default' : 'module.exports ='} table`,
      ...Object.fromEntries(['first', 'second', 'third', 'fourth'].map(name => [`lib/${name}.js`, `getApp().log.push('${name}')${tail}`])),
    }, { pages: [PAGE, CART, TAB], tabBar: { list: [{ pagePath: PAGE }, { pagePath: TAB }] } }), ...SMALLEST)
    const host = launch(t, out, { runsAll: true }), order = ['first', 'second', 'third', 'fourth']
    assert.deepEqual([plain(host.app.log), homesOf(out, 'CART')], [order, ['pages/cart']])
    assert.ok(!homesOf(out, 'PURE').includes(''))
    await host.openPage(CART)
    assert.deepEqual(plain(host.app.log), order)
  })
}

test('the page that stands in for a moved one may end in a return', t => {
  const out = place(app({ ...unit(PAGE, 'Page({}); return'), ...cart(`require('../../lib/setup.js')`), ...logging('setup') }), ...SMALLEST)
  assert.deepEqual([logOf(t, out), homesOf(out, 'CART')], [['setup'], ['pages/cart']])
})

test('a page stays if it loads the script with the effect only on a condition, and why tells the line', t => {
  const dir = app({ ...cart(`if (getApp().isDebug) require('../../lib/setup.js')`), ...logging('setup') }), out = place(dir, ...SMALLEST)
  assert.deepEqual([logOf(t, out), homesOf(out, 'CART')], [[], ['']])
  mentions(succeeds(['why', CART, dir]).stdout, 'lib/setup.js:1:1', 'at launch')
})

test('components with different effects stay, since the host chooses their order', t => {
  const parts = ['a', 'b'].map(name => ({ ...component(`ui/${name}`, `require('../lib/${name}.js'); Component({ d: ${bulk('PART')} })`), ...logging(name) }))
  const out = place(app(Object.assign(cart('', { usingComponents: { b: '/ui/b', a: '/ui/a' } }), ...parts)), ...SMALLEST)
  assert.deepEqual([logOf(t, out), homesOf(out, 'PART'), homesOf(out, 'CART')], [['a', 'b'], [''], ['pages/cart']])
})

test('a global component that nothing shows is left out, but for its effect', t => {
  const files = { ...cart(''), ...component('ui/toast', `require('../lib/toast.js'); Component({ d: ${bulk('TOAST')} })`), ...logging('toast') }
  const out = place(app(files, { usingComponents: { toast: '/ui/toast' } }))
  assert.deepEqual([logOf(t, out), homesOf(out, 'TOAST')], [['toast'], []])
})

test("a page that reads storage as it loads stays, and one that does so through app.js's own module moves", () => {
  const reads = `exports.token = wx.getStorageSync('token')`
  assert.deepEqual(homesOf(place(app(cart(reads)), ...SMALLEST), 'CART'), [''])
  const shared = { ...cart(`require('../../token.js')`), 'token.js': reads, 'app.js': `require('./token.js'); App({})` }
  assert.deepEqual(homesOf(place(app(shared), ...SMALLEST), 'CART'), ['pages/cart'])
})

const webpackChunk = (modules, entry) => `(global.webpackJsonp = global.webpackJsonp || []).push([[1], { ${modules} }${entry ? `, [['${entry}']]` : ''}])`
for (const [code, home] of [['exports.v = 1', 'pages/cart'], ['Date.prototype.stamp = 1', '']]) {
  test(`a page of webpack's ${home ? 'moves' : 'stays'} if a shared module that it runs has ${code}`, () => {
    const out = place(app({
      'app.js': `require('./vendor.js'); App({})`, 'vendor.js': webpackChunk(`shared(module, exports) { ${code} }`),
      ...unit(CART, webpackChunk(`page(module, exports, load) { load('shared'); Page({ d: ${bulk('CART')} }) }`, 'page')),
    }), ...SMALLEST)
    assert.deepEqual(homesOf(out, 'CART'), [home])
  })
}

// A picker and its calendar each add to one module of vendor.js as they load.
const FAMILIES = {
  'nothing else can see it': [{}, 'pages/cart'],
  'a page requires it through another module': [{ ...unit(PAGE, webpackChunk(`first(module, exports, load) { Page({ words: () => load('through') }) }`, 'first')) }, ''],
  'another page renders the calendar alone': [{ ...unit(PAGE, 'Page({})', { usingComponents: { c: '/ui/calendar' } }) }, ''],
  'the calendar has a placeholder': [{ 'ui/picker.json': JSON.stringify({ component: true, usingComponents: { c: './calendar' }, componentPlaceholder: { c: 'view' } }) }, ''],
}
for (const [when, [files, home]] of Object.entries(FAMILIES)) {
  test(`components of webpack's that write to a shared module ${home ? 'move' : 'stay'} if ${when}`, () => {
    const writer = name => webpackChunk(`${name}(module, exports, load) { load('words').${name} = 1; Component({ d: ${bulk(name.toUpperCase())} }) }`, name)
    const out = place(app({
      'app.js': `require('./vendor.js'); App({})`, 'vendor.js': webpackChunk(`words(module) { module.exports = {} }, through(module, exports, load) { exports.all = load('words') }`),
      ...unit(CART, `Page({ d: ${bulk('CART')} })`, { usingComponents: { p: '/ui/picker' } }),
      ...component('ui/picker', writer('picker'), { usingComponents: { c: './calendar' } }), ...component('ui/calendar', writer('calendar')), ...files,
    }), ...SMALLEST)
    assert.deepEqual(homesOf(out, 'PICKER'), [home])
  })
}

test('a polyfill of what the base library supplies is no effect', () => {
  assert.deepEqual(homesOf(place(app(cart('String.prototype.padStart || (String.prototype.padStart = function () {})')), ...SMALLEST), 'CART'), ['pages/cart'])
})

test('code that never ends, or nests without end, is given up on', () => {
  for (const code of ['if (Date.now() < 0) for (;;) {}', 'function down() { down() } if (Date.now() < 0) down()', 'const a = []; while (Date.now() < 0) a.push([...a, a])']) {
    assert.equal(homesOf(place(app(cart(code)), ...SMALLEST), 'CART').length, 1)
  }
})
