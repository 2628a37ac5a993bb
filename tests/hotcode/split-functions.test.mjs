// A moved function is the same function. Each case defines `run`, which is called on the original and after ready().
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bulk, misses, trained } from '../support/hotcode.mjs'
import { holders, launch, packages, place, plain, project } from '../support/index.mjs'

const M = `void ${bulk('MUST_MOVE')}.length;`
const S = `void ${bulk('MAY_STAY')}.length;`

// Top-level code makes the closures, so that they are cold functions inside hot ones.
const CASES = {
  'identity and properties': [`function f() { ${M} return [f === before, f.tag] } f.tag = 1; const before = f, run = () => f()`, [true, 1]],
  'name and length': [`function f(a, b = 1, c) { ${M} } const g = (a, { b }, ...c) => { ${M} }, o = { ['k' + 1]([a], b, c) { ${M} } }
    const run = () => [f, g, o.k1].map(each => each.name + each.length)`, ['f1', 'g2', 'k13']],
  'a named function expression': [`const g = function f(n) { ${M} return n ? f(n - 1) : f === g }, f = 0, run = () => g(2)`, true],
  'this': [`function f() { ${M} return typeof this } const o = { p: 1, make() { return () => { ${M} return this.p } } }, arrow = o.make()
    const run = () => [f(), f.call(1), f.call(null), arrow.call({ p: 2 })]`, ['undefined', 'number', 'object', 1]],
  'arguments': [`function f(a, b) { ${M} a = 9; return [arguments.length, ...arguments] } const run = () => [f(), f(1, 2, 3)]`, [[0], [3, 1, 2, 3]]],
  'defaults, run once and in order': [`let n = 0; function f(a = ++n, { b = ++n } = {}, ...c) { ${M} return [a, b, c, n] } const run = () => f(undefined, {}, 7)`, [1, 2, [7], 2]],
  'a default that closes over a parameter': [`function f(a, get = () => a) { ${S} a = 2; return get() } function g(a, get = () => a) { ${S} var a = 2; return [a, get()] } const run = () => [f(1), g(1)]`, [2, [2, 1]]],
  'new.target and prototypes': [`function F() { ${M} if (!new.target) return 'called'; this.by = new.target.name } class G extends F {}
    const run = () => [F(), new F().by, new G().by, new G() instanceof F]`, ['called', 'F', 'G', true]],
  'super.m()': [`class A { m(x) { return this.p + x } static s() { return this.name } } class B extends A { p = 1; m(x) { ${M} return super.m(x) } static s() { ${M} return super.s() } }
    const run = () => [new B().m(2), B.s()]`, [3, 'B']],
  'super.m() after the prototype has changed': [`const o = { __proto__: { m: () => 1 }, m() { ${M} return super.m() } }
    const run = () => [o.m(), Object.setPrototypeOf(o, { m: () => 2 }).m(), o.m.call({})]`, [1, 2, 2]],
  'super.m is read before its arguments': [`const base = { m: () => 'old' }, o = { __proto__: base, m() { ${S} return super.m(base.m = () => 'new') } }, run = () => o.m()`, 'old'],
  'a derived constructor': [`const seen = []; class A { constructor(x) { seen.push('A' + x + new.target.name) } }
    class B extends A { p = seen.push('field'); constructor(x) { ${M} try { this.q } catch (e) { seen.push(e.name) } super(x + 1); seen.push(this.p) } }
    const run = () => (new B(1), seen)`, ['ReferenceError', 'A2B', 'field', 3]],
  'a constructor that returns an object, or forgets super': [`class B extends Object { constructor(x) { ${S} if (x) return x } }
    function run() { try { new B() } catch (e) { return [new B({ a: 1 }), e.name] } }`, [{ a: 1 }, 'ReferenceError']],
  'getters and setters': [`const o = { get a() { ${M} return this.b }, set a(x) { ${M} this.b = x * 2 } }, run = () => ((o.a = 2), o.a)`, 4],
  'a generator': [`const seen = []; function* g(a = seen.push('default')) { ${M} try { seen.push(yield 1) } catch (e) { yield e } finally { seen.push('finally') } }
    function run() { const a = g(), b = g(0); seen.push('made'); return [a.next(), a.next('sent'), b.next(), b.throw('thrown'), b.return(5), a instanceof g, seen] }`,
  [{ value: 1, done: false }, { done: true }, { value: 1, done: false }, { value: 'thrown', done: false }, { value: 5, done: true }, true, ['default', 'made', 'sent', 'finally', 'finally']]],
  'captured variables that either side writes': [`function counter() { let n = 0; return { up() { ${M} return ++n }, add: x => (n += x) } }
    const a = counter(), b = counter(); a.add(0); const run = () => [a.up(), a.add(5), a.up(), b.up()]`, [1, 6, 7, 1]],
  'a variable that changes during the call': [`let n = 0; const bump = () => n++; bump(); function f() { ${M} const before = n; bump(); return [before, n] } const run = () => f()`, [1, 2]],
  'a closure that outlives the moved call': [`function outer() { let n = 1; return [() => { ${M} return () => n }, () => n++] } const [make, bump] = outer(); bump()
    function run() { const get = make(); bump(); return get() }`, 3],
  'let and var in loops': [`const all = []; for (let i = 0; i < 2; i++) all.push(() => { ${M} return i }); for (var j = 0; j < 2; j++) all.push(() => { ${M} return j })
    const run = () => all.map(f => f())`, [0, 1, 2, 2]],
  'a dead zone that the call does not touch': [`function outer(early) { const f = x => { ${M} return x ? late : 'untouched' }; const result = early(f); const late = 1; return result } outer(() => {})
    function run() { try { outer(f => f(1)) } catch (e) { return [outer(f => f(0)), e.name] } }`, ['untouched', 'ReferenceError']],
  'a write to a constant': [`const c = 1; function f() { ${S} c = 2 } function run() { try { f() } catch (e) { return [e.name, c] } }`, ['TypeError', 1]],
  'a captured function is called without a this': [`let f = function () { return typeof this }; const swap = () => (f = f.bind()); function g() { ${M} return [f(), f?.(), f\`\`] } const run = () => [g(), typeof swap]`, [['undefined', 'undefined', 'undefined'], 'function']],
  'shorthand, patterns and inferred names': [`let a = 1, b, c; function f() { ${S} ({ a, b = () => {} } = { a: a + 1 }); c = function () {}; return { a } } const run = () => [f(), a, b.name, c.name]`, [{ a: 2 }, 2, 'b', 'c']],
  'private names, super.x and the arguments of a parent': [`class A { get x() { return 1 } } class B extends A { #p = 2; m() { ${S} return [this.#p, super.x] } }
    const arrow = (function () { return () => { ${S} return arguments[0] } })(3), run = () => [new B().m(), arrow(4)]`, [[2, 1], 3]],
  'the timing of promises': [`const seen = []; async function f(x) { ${S} seen.push('start'); await x; return 1 } const g = async () => { ${S} throw 2 }; async function* h() { ${S} yield 3 }
    async function run() {
      let ticks = Promise.resolve()
      for (const tick of 'abcd') ticks = ticks.then(() => seen.push(tick))
      f().then(x => seen.push(x)); g().catch(x => seen.push(x)); h().next().then(x => seen.push(x.value))
      await ticks
      return seen
    }`, ['start', 'a', 2, 'b', 1, 3, 'c', 'd']],
  'imports, exports and namespaces': [`import { count, bump } from './state.js'; import * as state from './state.js'; import named from './state.js'
    function f() { ${M} bump(); return [count, state.count] } const run = () => [f(), f(), count, named(), named.name]`, [[1, 1], [2, 2], 2, 2, 'default']],
  'import() and import.meta': [`import { where } from './deep/where.js'; const run = async () => (([url, lazy]) => lazy.then(({ a }) => [url.endsWith('deep/where.js'), a]))(where())`, [true, 1]],
}
const OTHERS = {
  'state.js': `export let count = 0; export function bump() { ${M} count++ } export default function () { ${M} return count }`,
  'deep/where.js': `export function where() { ${S} return [import.meta.url, import('./lazy.js')] }`,
  'deep/lazy.js': 'export const a = 1',
}

for (const [name, [code, expected]] of Object.entries(CASES)) {
  test(name, async t => {
    const dir = project({ ...(code.startsWith('import') && OTHERS), 'app.js': `import { ready } from 'vpt:runtime'; ${code}\nApp({ ready, run })` })
    assert.deepEqual(plain(await launch(t, place(dir)).app.run()), expected, 'the expectation differs from the original')

    const placed = place(await trained('split', dir, () => {})), host = launch(t, placed)
    await host.app.ready()
    assert.deepEqual([plain(await host.app.run()), misses(host)], [expected, []])
    if (code.includes(M)) assert.deepEqual(holders(placed, 'MUST_MOVE').filter(file => !packages(placed).of(file)), [], 'a function stayed in the main package')
  })
}

test('sloppy code keeps its this, its aliased arguments and its module', async t => {
  const dir = project({
    'app.js': `import { ready } from 'vpt:runtime'; import old from './lib/old.js'; App({ ready, run: old.run })`,
    'lib/old.js': `function f(a) { ${S} a = 2; return [typeof this, arguments[0], require('./other.js'), module.exports === exports] } exports.run = () => f(1)`,
    'lib/other.js': 'module.exports = 3',
  })
  const { app } = launch(t, place(await trained('split', dir, () => {})))
  await app.ready()
  assert.deepEqual(plain(app.run()), ['object', 2, 3, true])
})

test('a loaded function costs one extra call', async t => {
  const dir = project({ 'app.js': `import { ready } from 'vpt:runtime'; App({ ready, depth() { ${M} return new Error().stack.split('\\n').length } })` })
  const depths = []
  for (const built of [dir, await trained('split', dir, () => {})]) {
    const { app } = launch(t, place(built), { prelude: 'Error.stackTraceLimit = 100' })
    await app.ready()
    app.depth() // The first call fills the table.
    depths.push(app.depth())
  }
  assert.equal(depths[1], depths[0] + 1)
})
