// Modules that were written for the tools' transpiler. They become CommonJS, whether or not the app has an import().
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, exists, holders, homesOf, launch, place, placeInPlace, plain, project, projectFile, read, refusesProject, unit } from '../support/index.mjs'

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
    'a.js': `import { early, later } from './b'; export const v = 1; export const seen = [...early, later()]; export function hoisted() { return 'hoisted' }`,
    'b.js': `import { v, hoisted } from './a'; export const early = [typeof v, hoisted()], later = () => v`,
  }, ['undefined', 'hoisted', 1]],
  'a module that also fills module.exports': [{
    'app.js': `import whole, { v } from './mixed'; App({ all: [whole, v] })`, 'mixed.js': `import { one } from './lib'; module.exports = { v: one }`, 'lib.js': 'export const one = 1',
  }, [{ v: 1 }, 1]],
  'newer syntax': [{ 'app.js': `import { A } from './lib'; App({ all: [new A().v, A?.w ?? 2] })`, 'lib.js': 'export class A { #v = 1; v = this.#v }' }, [1, 2]],
}
const AS_IN_ES5 = {
  'an async function is a plain one': ['Object.prototype.toString.call(async function () {})', '[object Function]'],
  'an ES5 library can extend a class': [`new (require('./old.js').extend(class { constructor() { this.x = 1 } }))().x`, 1],
  'a field is assigned': ['(set => (new class extends class { set x(x) { set.push(x) } } { x = 3 }, set))([])', [3]],
  'new works on a shorthand method': ['new ({ Timer(a) { this.a = a } }).Timer(1).a', 1],
}
const OLD = 'exports.extend = function (Base) { function Child() { return Base.call(this) || this } Child.prototype = Object.create(Base.prototype); return Child }'
for (const [name, [code, expected]] of Object.entries(AS_IN_ES5)) CASES[name] = [{ 'app.js': `App({ all: ${code} })`, 'old.js': OLD }, expected]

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

const ES6 = projectFile({ es6: true })
const TAG = 'Object.prototype.toString.call(async function () {})'

test('--target keeps the newer syntax, and the rest of the rules', t => {
  const out = place(project({
    ...ES6, 'app.js': `import store from './store'; const early = typeof late; let late; App({ all: [${TAG}, store.seen, early, late?.x ?? 1] })`,
    'store.js': `import http from './http'; export default { seen: http.seen }`, 'http.js': `import store from './store'; export default { seen: typeof store }`,
  }), '--target', 'es2018')
  assert.deepEqual(plain(launch(t, out).app.all), ['[object AsyncFunction]', 'undefined', 'undefined', 1])
})

test("a plain bundler's chunk stays exact, and a framework's is transpiled", t => {
  const manifest = { '.vite/manifest.json': JSON.stringify({ a: { file: 'app.js', name: 'app', isEntry: true } }) }
  const tagIn = code => launch(t, place(project({ ...ES6, ...manifest, 'app.js': `${code}App({ v: ${TAG} }); export {}` }))).app.v
  assert.deepEqual([tagIn(''), tagIn('global.__taroAppConfig = {};')], ['[object AsyncFunction]', '[object Function]'])
})

test('what import() loads is transpiled too, leaves main, and is the script that require gives', async t => {
  const out = place(project({
    ...ES6, 'app.js': `App({ load: () => import('./lazy'), shared: require('./shared') })`, 'shared.js': `export let env = 'prod'`,
    'lazy.js': `import { env } from './shared'; export const read = () => ['LAZY', env, ${TAG}]`,
  }))
  const { app } = launch(t, out)
  app.shared.env = 'test'
  const lazy = await app.load()
  assert.deepEqual([Object.keys(lazy), plain(lazy.read())], [['read'], ['LAZY', 'test', '[object Function]']])
  assert.ok(!homesOf(out, 'LAZY').includes(''))
})

test('a transpiled script can be unloaded, and can await at its top level', async t => {
  const { app } = launch(t, place(project({
    ...ES6, 'app.js': `import { unload } from 'vpt:runtime'; App({ unload, count: () => import('./count'), wait: () => import('./user') })`,
    'count.js': 'export const runs = (global.runs = (global.runs || 0) + 1)', 'user.js': `import { v } from './waits'; export const w = v + 1`,
    'waits.js': `import { one } from './plain'; export const v = await one`, 'plain.js': 'export const one = 1',
  })))
  app.unload(await app.count())
  assert.deepEqual([(await app.count()).runs, (await app.wait()).w], [2, 2])
})

const TWICE = 'export function twice(_, __, d) { const m = d.value; d.value = () => 2 * m(); return d }\nexport const named = c => { c.tag = "named" }'
for (const [name, exported] of [
  ['a class', '@named export class Price { @twice total() { return 4 } }'],
  ['a default', '@named export default class Price { @twice total() { return 4 } }'],
  ['an anonymous default', '@named\nexport default class { @twice total() { return 4 } }'],
]) {
  for (const [extension, flags] of [['js', []], ['ts', []], ['js', ['--target', 'es2020']]]) {
    test(`decorators run on ${name}, in .${extension} ${flags.join(' ')}`, t => {
      const { app } = launch(t, place(project({
        ...projectFile({ es6: true, useCompilerPlugins: ['typescript'] }), 'twice.js': TWICE, [`price.${extension}`]: `import { twice, named } from './twice'\n${exported}`,
        'app.js': `import * as all from './price'; const Price = all.Price || all.default; App({ all: [new Price().total(), Price.tag] })`,
      }), ...flags))
      assert.deepEqual(plain(app.all), [8, 'named'])
    })
  }
}

test('a decorated field of TypeScript stays, though it has no value', t => {
  const source = 'const seen: string[] = []; const note = (_: any, key: string) => { seen.push(key) }\nclass A { @note a: number; b: number }\nApp({ all: [seen, Object.keys(new A())] })'
  const out = place(project({ ...projectFile({ es6: true, useCompilerPlugins: ['typescript'] }), 'app.ts': source }))
  assert.deepEqual(plain(launch(t, out).app.all), [['a'], ['a']])
})

test('syntax that only the transpiler takes is refused where nothing transpiles', () => {
  refusesProject({ 'app.js': 'const d = c => c\n@d class A {}\nApp({})' }, 'a decorator', 'app.js:2:1', 'es6')
  refusesProject({ 'app.js': `export v from './v.js'; App({})`, 'v.js': 'export default 1' }, 'export name from', 'app.js:1:8')
})

test('what the transpiler cannot read, or leaves for the upload to refuse, is lowered first', t => {
  const out = place(project({ ...ES6, 'app.js': `{ using none = null }\nApp({ all: [typeof 1n, /[\\w--a]/v.test('a'), 'indices' in /a/d.exec('a')] })` }))
  assert.deepEqual(plain(launch(t, out).app.all), ['bigint', false, true])
  assert.deepEqual(holders(out, '1n'), [])
})

for (const comment of ['//use strict disable;', '\n// Use Strict Disable; // why']) {
  test(`${JSON.stringify(comment)} leaves a script sloppy, wherever it goes`, async t => {
    const sloppy = `${comment}\nleaked = [1].map(n => n); export const v = leaked`
    const { app } = launch(t, place(project({ ...ES6, 'a.js': sloppy, 'b.js': sloppy, 'app.js': `App({ v: require('./a').v, load: () => import('./b') })` })))
    assert.deepEqual(plain([app.v, (await app.load()).v]), [[1], [1]])
  })
}

test('a function stays inside its block, even in sloppy ES5', t => {
  const out = place(project({ ...projectFile({ es6: true, disableUseStrict: true }), 'app.js': '{ function inner() {} } App({ v: typeof inner })' }))
  assert.equal(launch(t, out).app.v, 'undefined')
})

test('a sloppy script can be placed again where it lies', t => {
  const dir = project({ ...ES6, 'app.js': '// use strict disable;\nleaked = () => 1; App({ v: leaked() }); export {}' })
  const first = read(placeInPlace(dir, '--in-place'), 'app.js')
  assert.deepEqual([read(placeInPlace(dir, '--in-place'), 'app.js'), launch(t, dir).app.v], [first, 1])
})
