// Live bindings, re-exports and the names of exports.
import { sameAsNative } from '../support/semantics.mjs'

// Each runs with v = 6: the statement, what it returns, and v afterwards.
const WRITES = [
  ['return v = 1', 1, 1], ['return v += 2', 8, 8], ['return v **= 2', 36, 36], ['return v &&= 3', 3, 3], ['return v ||= 3', 6, 6], ['return v ??= 3', 6, 6],
  ['return v++', 6, 7], ['return --v', 5, 5], ['return (v)++', 6, 7], ['v = "5"; return v++', 5, 6], ['return v = w = 2', 2, 2],
  ['return [v, w] = [1, 2]', [1, 2], 1], ['return { a: v } = { a: 2 }', { a: 2 }, 2], ['return { v = 3 } = {}', {}, 3], ['return [...v] = [4]', [4], [4]],
  ['try { [v, [w]] = [9] } catch { return 0 }', 0, 9], ['return [v, w = seen()] = [3], w', 3, 3],
  ['const all = []; for (v of [1, 2]) all.push(seen()); return all', [1, 2], 2], ['for (v in { k: 0 }) return seen()', 'k', 'k'],
  ['x: for ({ v } of [{ v: 1 }]) continue x; return 0', 0, 1], ['for (v = 0; v < 3; v++); return 0', 0, 3],
  ['return (v = 2, seen())', 2, 2], ['return ((a = v = 4) => a)()', 4, 4], ['return (v = function () {}).name + (v = 0)', 'v0', 0],
  ['{ let v = 0; v++ } return 0', 0, 6], ['return (v => ++v)(1)', 2, 6],
]

for (const [where, head] of [['', ''], [', on a cycle', `import './main.js';`]]) {
  sameAsNative(`every kind of write reaches importers${where}`, {
    'state.js': `${head} export let v, w; export { v as alias }; export const reset = () => { v = 6 }
      export const writes = [${WRITES.map(([code]) => `seen => { ${code} }`).join(',\n')}]`,
    'via.js': `export { alias as renamed } from './state.js'; export * from './state.js'`,
    'main.js': `import { v, reset, writes } from './state.js'; import { renamed } from './via.js'; import * as ns from './via.js'
      export const result = writes.map(write => (reset(), [write(() => v), v, renamed, ns.v]))`,
  }, WRITES.map(([, returned, after]) => [returned, after, after, after]))

  sameAsNative(`imports cannot be assigned${where}`, {
    'dep.js': `${head} export let v = 1`,
    'main.js': `import { v } from './dep.js'; import * as ns from './dep.js'; import { attempt } from './helpers.js'
      let evaluated = 0
      const writes = [() => v = ++evaluated, () => v++, () => v += 1, () => [v] = [2], () => ({ v } = { v: 2 }), () => { for (v of [2]); }, () => ns = 2]
      export const result = [writes.map(attempt), attempt(() => v ||= 2), evaluated, v]`,
  }, [Array(7).fill('TypeError'), 1, 1, 1])

  sameAsNative(`an imported function is called with no receiver${where}`, {
    'dep.js': `${head} export function self() { return typeof this } export class K { k = 1 }`,
    'main.js': `import { self, K } from './dep.js'; import * as ns from './dep.js'
      export const result = [self(), self\`\`, self?.(), (self)(), ns.self(), new K().k, (new K).k]`,
  }, ['undefined', 'undefined', 'undefined', 'undefined', 'object', 1, 1])

  sameAsNative(`an import is told from properties, labels and inner names${where}`, {
    'dep.js': `${head} export const a = 1`,
    'main.js': `import { a } from './dep.js'; a: for (;;) break a
      export const result = [{ a }, { a: 2 }.a, { [a]: a }, (a => a)(3), (function a() { return typeof a })(), ((b = a) => { var a = 5; return b + a })()]`,
  }, [{ a: 1 }, 2, { 1: 1 }, 3, 'function', 6])

  const DEFAULTS = ['function () {}', 'class {}', '() => {}', '(function () {})', 'async function* () {}', 'function own() {}', 'class Own {}', '(0, function () {})', `class { static name() {} }`]
  sameAsNative(`default exports get their names${where}`, {
    ...Object.fromEntries(DEFAULTS.map((code, i) => [`d${i}.js`, `${head} export default ${code}`])),
    'main.js': `${DEFAULTS.map((_, i) => `import d${i} from './d${i}.js';`).join('')}
      export const result = [${DEFAULTS.map((_, i) => `d${i}`)}].map(({ name }) => (typeof name === 'string' ? name : typeof name))`,
  }, [...Array(5).fill('default'), 'own', 'Own', '', 'function'])
}

sameAsNative('declarations of every shape are exported', {
  'dep.js': `export const { a, b: [c, ...d], ...e } = { a: 1, b: [2, 3], f: 4 }; export var g; { var g = 5 } for (var h of [6]); export { h }; export function i() {} i = 7`,
  'main.js': `import * as ns from './dep.js'; export const result = { ...ns }`,
}, { a: 1, c: 2, d: [3], e: { f: 4 }, g: 5, h: 6, i: 7 })

sameAsNative('a default expression is a copy, and a default binding is live', {
  'copy.js': 'let n = 1; export default n; n++',
  'live.js': 'let n = 1; export { n as default }; export const bump = () => n++',
  'named.js': 'export default function f() { f = 3 }',
  'main.js': `import copy from './copy.js'; import live, { bump } from './live.js'; import f from './named.js'; bump(); f(); export const result = [copy, live, f]`,
}, [1, 2, 3])

sameAsNative('export * drops default and ambiguous names, and yields to local ones', {
  'a.js': `export const clash = 'a', shadowed = 'a', onlyA = 'a'; export default 'a'; export { same } from './c.js'`,
  'b.js': `export const clash = 'b'; export * from './c.js'; export * from './all.js'`,
  'c.js': `export const same = 'c'`,
  'all.js': `export * from './a.js'; export * from './b.js'; export const shadowed = 'own'`,
  'main.js': `import * as ns from './all.js'; export const result = { ...ns }`,
}, { onlyA: 'a', same: 'c', shadowed: 'own' })

sameAsNative('any string is an export name', {
  'dep.js': `const a = 1; export { a as 'a-b', a as '', a as '"\\\\\\n', a as '微信', a as '*', a as __proto__, a as constructor, a as class }`,
  'via.js': `export { 'a-b' as 'c d', '*' as star } from './dep.js'; export * as 'all of it' from './dep.js'`,
  'main.js': `import { 'c d' as x, star, 'all of it' as ns } from './via.js'; import { __proto__ } from './dep.js'
    export const result = [x, star, __proto__, Object.keys({ __proto__ }), Object.entries(ns)]`,
}, [1, 1, 1, ['__proto__'], ['', '"\\\n', '*', '__proto__', 'a-b', 'class', 'constructor', '微信'].map(name => [name, 1])])
