// Modules that were written for the tools' transpiler. With no import() they become plain CommonJS, and else capsules.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, exists, launch, place, plain, project, projectFile, unit } from './support/index.mjs'

const CASES = {
  'every form of import and export': [{
    'app.js': `import d, { a, b as renamed, 'odd name' as odd } from './lib'; import * as ns from './lib'; import anonymous, { all, c } from './relay'
      App({ all: [d(), a, renamed, odd, ns.a, Object.keys(ns).sort(), new anonymous().v, all.a, c, { a }] })`,
    'lib.js': `export const a = 1; const b = 2; export { b, b as 'odd name' }; export default function () { return this === undefined } // the end`,
    'relay.js': `export * as all from './lib'; export { b as c } from './lib'; export default class { v = 3 }`,
  }, [true, 1, 2, 2, 1, ['a', 'b', 'default', 'odd name'], 3, 1, 2, { a: 1 }]],
  'export *, under names of its own': [{
    'app.js': `import * as ns from './all'; App({ all: [Object.keys(ns).sort(), ns.a, ns.b] })`,
    'all.js': `export * from './lib'; export * from './native'; export const a = 'own'`, 'lib.js': 'export const a = 1, b = 2; export default 3', 'native.js': 'exports.c = 4',
  }, [['a', 'b', 'c'], 'own', 2]],
  'live bindings': [{
    'app.js': `import { n, bump } from './relay'; bump(); App({ all: [n, require('./lib').n] })`,
    'relay.js': `export { n, bump } from './lib'`, 'lib.js': 'export let n = 0; n++; export function bump() { n++ }',
  }, [2, 2]],
  'CommonJS, in both directions': [{
    'app.js': `import plain, { v } from './plain'; import * as ns from './plain'; import marked from './marked'; const lib = require('./lib')
      App({ all: [plain, v, ns.v, ns.default, marked, lib.default, lib.__esModule] })`,
    'plain.js': 'exports.v = 1', 'marked.js': 'exports.__esModule = true; exports.default = 2', 'lib.js': 'export default 3',
  }, [{ v: 1 }, 1, 1, { v: 1 }, 2, 3, true]],
  'imports that run first, in order': [{
    'app.js': `global.order.push('app'); import './b'; import './a'; App({ all: [...global.order, typeof this] })`,
    'a.js': `import './b'\nglobal.order.push('a')`, 'b.js': `global.order = ['b']`,
  }, ['b', 'a', 'app', 'undefined']],
  'a cycle, with hoisted functions and no dead zone': [{
    'app.js': `import { seen } from './a'; App({ all: seen })`,
    'a.js': `import { early, later } from './b'; export const v = 1, seen = [...early, later()]; export function hoisted() { return 'hoisted' }`,
    'b.js': `import { v, hoisted } from './a'; export const early = [typeof v, hoisted()], later = () => v`,
  }, ['undefined', 'hoisted', 1]],
  'a module that also fills module.exports': [{
    'app.js': `import whole, { v } from './mixed'; App({ all: [whole, v] })`, 'mixed.js': `import { one } from './lib'; module.exports = { v: one }`, 'lib.js': 'export const one = 1',
  }, [{ v: 1 }, 1]],
  'newer syntax': [{ 'app.js': `import { A } from './lib'; App({ all: [new A().v, A?.w ?? 2] })`, 'lib.js': 'export class A { #v = 1; v = this.#v }' }, [1, 2]],
}
const LAZY = { [`${PAGE}.js`]: `Page({ load: () => import('./lazy') })`, 'pages/i/lazy.js': 'export {}' }

for (const [name, [input, expected]] of Object.entries(CASES)) {
  test(name, t => {
    for (const minified of [false, true]) {
      for (const more of [{}, LAZY]) {
        const out = place(project({ ...projectFile({ es6: true, minified }), ...input, ...more }))
        assert.deepEqual(plain(launch(t, out).app.all), expected)
        assert.equal(exists(out, 'vpt/runtime.js'), more === LAZY)
      }
    }
  })
}

test('what only the runtime can do still works', async t => {
  const host = launch(t, place(project({
    ...projectFile({ es6: true }), 'app.js': `import { v } from './lib'; App({ v })`, 'lib.js': 'const exports = 1; export const v = exports', ...unit(PAGE, 'export default { v: 2 }'),
  })))
  assert.deepEqual([host.app.v, (await host.openPage(PAGE)).v], [1, 2])
})
