// Code that a careless probe or trap would change. Each case is the body of f(x), trained with x = 0.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import vm from 'node:vm'
import { collect, consoleText, hotcode, misses, runCommonJs, session } from '../support/hotcode.mjs'
import { launch, place, project } from '../support/index.mjs'

const LONG = `String(x).concat('long enough to be worth removing').length`

// With x = 1, each of these reaches code that must have become a trap.
const COLD = {
  'a hoisted var': `var a = 'outer'; (function () { if (x) { var a = ${LONG} } a = 'inner' })(); return a`,
  'a var as a whole branch': `if (x) var a = ${LONG}; return a`,
  'a var in a pattern and in a loop head': `let r = (() => { if (x) { var { a, b: [c] } = { b: [] }; for (var k in {}); } a = c = k = 1; return 2 })(); return r + typeof a + typeof c + typeof k`,
  'a var after the exit': `const set = () => { a = 1; return a }; if (!x) return set() + typeof globalThis.a; var a = ${LONG}; return a`,
  'a let after the exit': `const get = () => { try { return a } catch (e) { return e.name } }; if (!x) return get(); let a = ${LONG}; return a`,
  'a class after the exit': `const get = () => { try { return typeof A } catch (e) { return e.name } }; if (!x) return get(); class A {} return ${LONG}`,
  'a function after the exit': `if (!x) return g(); ${LONG}; return 1; function g() { return 'g' }`,
  'a cold case above a hot one': `switch (x) { case 1: { return 'viewed' + ${LONG} } case 0: { return 'deleted' } }`,
  'fall-through': `let r = ''; switch (x) { case 0: r += 'a'; case 2: r += 'b'; break; default: r += ${LONG} } return r`,
  'a function declared in a cold case': `switch (x) { case 1: function g() { return 'g' } return ${LONG}; case 0: return g() }`,
  'a let shared by cases': `switch (x) { case 0: let a = 'a'; case 2: return a; case 1: return ${LONG} + a }`,
  'a let declared in a cold case': `let a = 'outer'; switch (x) { case 1: let a = ${LONG}; return a; case 0: return a }`,
  'the break of an endless loop': `for (let i = 0; ; i++) { if (x && i > 2) { ${LONG}; break } if (!x) return i }`,
  'a guard': `if (x) throw new Error('unpaid' + ${LONG}); return 'shipped'`,
  'a trap that a catch swallows': `try { if (x) return ${LONG}; throw 0 } catch (e) { return -1 }`,
  'a trap that a finally overrides': `try { if (x) ${LONG} } finally { return -1 }`,
  'a catch body': `try { if (x) null.a; return 1 } catch (e) { return ${LONG} }`,
  'a for body': `let r = 0; for (let i = 0; i < x; i++) r += ${LONG}; return r`,
  'a for-of body': `let r = 0; for (const i of Array(x)) { r += ${LONG} } return r`,
  'a for-in body': `let r = 0; for (const i in 'a'.repeat(x)) r += ${LONG}; return r`,
  'a while body': `let r = 0; while (r < x) r += ${LONG}; return r`,
  'a labelled loop': `let r = 0; a: for (let i = 0; i < 3; i++) b: for (;;) { r++; if (x) { r += ${LONG}; continue a } break b } return r`,
  'a labelled loop as an arm': `let r = 0; if (x) a: for (let i = 0; i < 2; i++) { r += ${LONG}; continue a } return r`,
  'an else-if': `if (!x) return 0; else if (${LONG}) return 1; else return 2`,
  'a dangling else': `let r = 0; if (x < 5) if (x) r = ${LONG}; else r = 2; return r`,
  'a ternary arm': `return x ? ${LONG} : 0`,
  'the right of &&': `return x && ${LONG}`,
  'the right of ||': `return !x || ${LONG}`,
  'the right of ??': `return [1][x] ?? ${LONG}`,
  'touching edits': `let g = () => 0; {if(x)g=()=>${LONG}}return g()`,
  'a keyword that touches its arm': `if(!x)return"hot";else"cold".concat(${LONG});return 1`,
  'no semicolons': `let r = 1\nconst g = () => { return ${LONG} }\n++r\nif (x) r = g() + ${LONG}\n;[r] = [r + 1]\nreturn r`,
  'a derived constructor': `class A {} class B extends A { constructor() { super(); this.n = ${LONG} } } return (x ? new B : new A).n`,
  'an override': `class A { m() { return 'base' } } class B extends A { m() { return 'own' + ${LONG} } } return [new A, new B][x].m()`,
  'a getter': `const o = { get a() { return ${LONG} }, b: 1 }; return o['ba'[x]]`,
  'a generator': `function* g() { yield ${LONG} } const all = [[0], g()]; return [...all[x]].join()`,
  'names that a probe or a trap might take': `const $ = 1, _ = 2, $$ = 3, $0 = 4, $T = 5, H = 6, a = 7; if (x) return ${LONG}; return [$, _, $$, $0, $T, H, a]`,
  'a free name that a trap might take': `if (x) return ${LONG}; return typeof $ + typeof _ + typeof $$`,
}

// These must give the same on both inputs, or be loud.
const SUBTLE = {
  '"use strict"': `return (function () { 'use strict'; return typeof this })() + (function () { "use strict"\n return typeof this })() + (function () { return typeof this })()`,
  'names and lengths': `let h; h ||= function (a, b) { return ${LONG} }; const k = (a = () => 1) => a.name, j = x ? () => 1 : function () {}; return h.name + h.length + k() + j.name`,
  'this through a logical operator': `const o = { m() { 'use strict'; return this === o } }; return [(x ? o.m : o.m)(), (o.m || 0)(), o.m(), o?.m()]`,
  'an arrow that returns an object': `const g = () => ({ a: ${LONG} }), h = () => (1, 2); return x ? g().a : h()`,
  'a function in a sloppy block': `if (x) { function g() { return ${LONG} } } g = typeof g; return g + typeof globalThis.g`,
  'a cold sloppy block whose function hides an outer one': `function g() {} return (() => { if (x) { function g() {} ${LONG} } return typeof g })()`,
  ...Object.fromEntries([
    'function* g() {}',
    'async function g() {}',
    '{ { function g() {} } let g }',
    '{ { function g() {} } function* g() {} }',
    'for (let g of []) { function g() {} }',
    'try {} catch ({ g }) { { function g() {} } }',
    'try {} catch (g) { { function g() {} } }',
    'switch (x) { case 1: function g() {} }',
  ].map(code => [`a cold sloppy block with ${code}`, `function g() {} return (() => { if (x) { ${code}; ${LONG} } return typeof g })()`])),
  'a hot sloppy block whose function is used only outside it': `const g = 1; return (() => { { function g() {} } return typeof g })()`,
  'with': `with ({ $: 1, _: 2, $$: 3 }) { if (x) return ${LONG}; return 'hot' + ${LONG} }`,
  'an unused initialiser with an effect': `let r = 0; const o = { get a() { return ++r }, valueOf() { return ++r } }; const a = o.a, b = +o, c = \`\${r++}\`, { a: d } = o; if (x) return [a, b, c, d, ${LONG}]; return r`,
  'an unused class with an effect': `let r = 0; class A { static a = r++ } class B { [r++]() {} } class C { static { r++ } } class D extends (r++, Object) {} if (x) return [A, B, C, D].length + ${LONG}; return r`,
  'an unused initialiser that throws': `const a = b; let b; if (x) return a + ${LONG}; return 'no error'`,
}

for (const [name, body] of Object.entries({ ...COLD, ...SUBTLE })) {
  test(name, t => {
    const code = `exports.f = x => { ${body} }`
    const dir = project({ 'app.js': code }), slotted = hotcode('slot', dir)
    const onHide = [], run = built => runCommonJs(t, built, 'app.js', { wx: { onAppHide: listener => onHide.push(listener) } })
    const call = (host, x) => vm.runInNewContext(`try { String(f(x)) } catch (error) { 'threw ' + error.name }`, { f: host.exports.f, x }, { timeout: 20_000 })
    const original = run(dir), expected = [call(original, 0), call(original, 1)]

    const training = run(slotted)
    assert.equal(call(training, 0), expected[0])
    onHide.forEach(listener => listener())
    const profile = collect(consoleText(training))
    assert.equal(call(training, 1), expected[1])

    const removed = run(hotcode('remove', dir, '--profile', profile))
    assert.deepEqual([call(removed, 0), misses(removed)], [expected[0], []])
    const result = call(removed, 1)
    if (name in COLD) assert.equal(misses(removed).length, 1)
    else if (!misses(removed).length) assert.equal(result, expected[1])
  })
}

test('a cold constructor of a derived class with fields is still loud once it is lowered', async t => {
  const dir = project({
    'app.js': `class A extends Object { a = 1; #b = 2; constructor() { super(); this.c = ${LONG} } }
      class B extends Object { a = 1; constructor() { return { b: 2 } } }
      App({ hot: () => new B().b, cold: () => new A() })`,
  })
  const profile = collect(await session(place(hotcode('slot', dir)), app => app.hot()))
  const host = launch(t, place(hotcode('remove', dir, '--profile', profile)))
  host.context.console.error = () => {}
  assert.equal(host.app.hot(), 2)
  assert.throws(() => host.app.cold(), { name: 'HotcodeError' })
})
