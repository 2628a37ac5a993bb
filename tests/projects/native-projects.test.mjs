// A project as DevTools opens it, with no bundler, behaves as it would have after the tools had compiled it.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import {
  PAGE, appJson, component, exists, files, launch, mentions, place, placeInPlace, plain, project, projectFile, read, refusesProject, scratch, start,
  succeeds, tree, unit, write,
} from '../support/index.mjs'

const ES6 = projectFile({ es6: true, enhance: true })
const warnings = input => succeeds(['place', project(input), '--out', scratch()]).stderr

const TOOLING = {
  'package.json': '{}', 'eslint.config.js': `import js from '@eslint/js'; export default [js]`, 'scripts/upload.js': `require('miniprogram-ci')`,
  'utils/date.test.js': `import test from 'node:test'`, 'typings/wx.d.ts': 'declare const wx: any', 'private.wx0.key': 'SECRET', '.vscode/settings.json': '{ // mine\n}',
}
const CLOUD = { ...projectFile({ es6: true }, { cloudfunctionRoot: 'cloud/' }), 'cloud/login/index.js': `exports.main = event => require('sdk')?.run(event)` }
const WITH_TOOLING = { ...TOOLING, ...CLOUD, 'app.js': 'App({ load: name => [import(name), require(name)] })', 'LICENSE': 'MIT', 'docs/shot.webp': 'x' }

test('tooling draws no warning, and an output elsewhere does without it', () => {
  const out = scratch()
  assert.equal(succeeds(['place', project(WITH_TOOLING), '--out', out]).stderr, '')
  assert.deepEqual(Object.keys(TOOLING).filter(name => exists(out, name) || read(out, 'vpt.lock').includes(name)), [])
})

test('cloud functions pass through unchanged, and stay out of the upload', () => {
  const out = place(project(WITH_TOOLING))
  assert.equal(read(out, 'cloud/login/index.js'), CLOUD['cloud/login/index.js'])
  assert.deepEqual(JSON.parse(read(out, 'project.config.json')).packOptions.ignore, [{ type: 'folder', value: 'cloud' }])
})

test('in place, tooling is never changed', () => {
  const dir = project(WITH_TOOLING), names = Object.keys(TOOLING), before = tree(dir, names)
  assert.deepEqual(tree(placeInPlace(dir, '--in-place'), names), before)
})

test('tooling that the app names is part of it', t => {
  assert.equal(start(t, { ...ES6, 'package.json': '{}', 'app.js': `App({ v: require('./api.config').v + require('./scripts/v').v })`, 'api.config.js': 'exports.v = 1', 'scripts/v.js': 'exports.v = 2' }).app.v, 3)
})

test('an installed node_modules is not read', () => {
  const out = place(project({ ...ES6, 'app.js': 'App({})', 'node_modules/@a/b/package.json': '{}', 'node_modules/@a/b/A.js': '', 'node_modules/@a/b/a.png': '' }))
  assert.ok(!exists(out, 'node_modules'))
})

const TYPESCRIPT = projectFile({ es6: true, useCompilerPlugins: ['typescript'] })

test('TypeScript wins over a script of the same name, and loses its types', async t => {
  const out = place(project({
    ...TYPESCRIPT, 'app.ts': `import { Shape, Side, type Only } from './shape'; import { Gone } from './types'; App<{}>({ side: Side.Right as Shape['side'] } satisfies Gone)`,
    'shape.ts': 'export interface Shape { side: Side } export type Only = 1; export enum Side { Left = 2, Right }', 'types.d.ts': 'export type Gone = {}',
    [`${PAGE}.ts`]: `class A { v = 1 } class B extends A { v!: number; constructor(public w: number) { super() } } namespace N { export const n = 5 }
      Page({ all: [new B(4).v, new B(4).w, N.n, require('../../shape').Side[2]] })`,
  }))
  const host = launch(t, out)
  assert.deepEqual([host.app.side, plain((await host.openPage(PAGE)).all)], [3, [1, 4, 5, 'Left']])
  assert.deepEqual(files(out).filter(file => file.endsWith('.ts')), [])
  assertEdition(out, 2018)
})

test('a fault in TypeScript has its position there', () => {
  refusesProject({ ...TYPESCRIPT, 'app.ts': 'interface A {}\nconst a: = 1' }, 'app.ts:2:10')
  refusesProject({ ...TYPESCRIPT, 'app.ts': `interface A {\n}\n\ntype B = 1; import { v } from './gone'; App({ v })` }, 'app.ts:4:31')
  refusesProject({ ...TYPESCRIPT, 'app.ts': `App(${'['.repeat(50_000)})` }, 'app.ts', 'nests too deeply')
})

test("specifiers resolve as in WeChat's loader: beside the caller first, and then in npm, with ./ or without", async t => {
  const host = start(t, {
    ...ES6, ...appJson({ resolveAlias: { '~/*': '/*' } }), 'app.js': 'App({})', 'root.js': `exports.v = 'root'`, 'pages/i/near.js': `exports.v = 'near'`,
    'miniprogram_npm/near/index.js': `exports.v = 'hidden'`, 'miniprogram_npm/pkg/index.js': `exports.v = 'pkg'`,
    [`${PAGE}.js`]: `import { v as a } from 'near'; import { v as b } from './pkg'; import { v as c } from '~/root'
      Page({ all: [a, b, c, require('near.js').v, require('./pkg').v, require('~/root').v] })`,
  })
  assert.deepEqual(plain((await host.openPage(PAGE)).all), ['near', 'pkg', 'root', 'near', 'pkg', 'root'])
})

test("a leading slash leads beside the caller, as in WeChat's loader, and else to the root", async t => {
  const host = start(t, {
    ...ES6, 'app.js': 'App({})', 'both.js': `exports.v = 'hidden'`, 'pages/i/both.js': `exports.v = 'near'`, 'root.js': `exports.v = 'root'`, 'pages/i/lang/zh.js': `exports.v = 'zh'`,
    [`${PAGE}.js`]: `import { v as a } from '/both'; import { v as b } from '/root'; const load = name => require('/lang/' + name)
      Page({ all: [a, b, require('/both.js').v, load('zh').v] })`,
  })
  assert.deepEqual(plain((await host.openPage(PAGE)).all), ['near', 'root', 'near', 'zh'])
})

test("in a bundler's module, a leading slash leads to the root", async t => {
  const host = start(t, { 'app.js': 'App({})', 'both.js': `export const v = 'root'`, 'pages/i/both.js': `export const v = 'near'`, [`${PAGE}.js`]: `import { v } from '/both.js'; Page({ v })` })
  assert.equal((await host.openPage(PAGE)).v, 'root')
})

const IS_STRICT = '(function () { return this === undefined })()'
const STRICTNESS = {
  'nothing transpiles': [{ es6: false }, '', false],
  'es6 is on': [{ es6: true }, '', true],
  'swc is on': [{ swc: true }, '', true],
  'disableUseStrict is on': [{ es6: true, disableUseStrict: true }, '', false],
  'the file opts out': [{ es6: true }, '// use strict disable;\n', false],
  'the file is exempt': [{ es6: true, babelSetting: { ignore: ['app.js'] } }, '', false],
  'the file says so itself': [{ es6: false }, '"use strict";', true],
}
for (const [when, [setting, opening, expected]] of Object.entries(STRICTNESS)) {
  test(`a plain script is ${expected ? 'strict' : 'sloppy'} if ${when}`, t => {
    assert.equal(start(t, { ...projectFile(setting), 'app.js': `${opening}App({ v: ${IS_STRICT} })` }).app.v, expected)
  })
}

test('a plain script that is imported is a module, whatever the project says', t => {
  assert.equal(start(t, { ...projectFile({ es6: false }), 'app.js': `import './a.js'; App({ v: global.v })`, 'a.js': `global.v = ${IS_STRICT}` }).app.v, true)
})

test('the private project file has no say in a build', t => {
  assert.equal(start(t, { ...ES6, 'project.private.config.json': '{"setting":{"es6":false,"enhance":false}}', 'app.js': `App({ v: ${IS_STRICT} })` }).app.v, true)
})

test('the project file above the app holds for it too', t => {
  const dir = project({ 'app.ts': `App({ v: ${IS_STRICT} as boolean })` })
  write(path.dirname(dir), projectFile({ es6: true, useCompilerPlugins: ['typescript'] }, { miniprogramRoot: 'dist/' }))
  assert.equal(launch(t, place(dir)).app.v, true)
})

test('a name that is not exported is undefined, and a warning if it is used', t => {
  const input = { ...ES6, 'app.js': `import { here, gone, idle } from './lib'; App({ all: [here, typeof gone] })`, 'lib.js': 'export const here = 1' }
  const message = warnings(input)
  mentions(message, 'warning', '`gone`', 'app.js:1:')
  assert.doesNotMatch(message, /`idle`/)
  assert.deepEqual(plain(start(t, input).app.all), [1, 'undefined'])
})

test('a variable that is read before its declaration is undefined, as after the transpiler', t => {
  const dir = project({
    ...ES6, 'a.js': `import { b } from './b'; export const a = 1, seen = b`, 'b.js': `import { a } from './a'; export const b = typeof a`,
    'app.js': `import { seen } from './a'
      const early = () => typeof late, all = [seen, early()]
      let late = 1
      switch (1) { case 0: let kept = 0; case 1: kept = 2; all.push(kept) }
      const turns = []; for (let i = 0; i < 2; i++) { const j = i; turns.push(() => i + j) }
      try { early = 2 } catch (error) { all.push(error.name) }
      App({ all: [...all, ...turns.map(turn => turn())] })`,
  })
  for (const flags of [[], ['--target', 'es2018']]) {
    assert.deepEqual(plain(launch(t, place(dir, ...flags)).app.all), ['undefined', 'undefined', 2, 'TypeError', 0, 2])
  }
})

test('a module may use module.exports anywhere, as after the transpiler', t => {
  const { app } = start(t, { ...ES6, 'app.js': `App({ v: require('./a').v })`, 'a.js': `import './b'; Object.assign(module.exports, { v: 1 })`, 'b.js': '' })
  assert.equal(app.v, 1)
})

test('a page that a CommonJS helper registers is not registered again for its default export', async t => {
  const host = start(t, { ...ES6, 'app.js': 'App({})', 'page.js': 'module.exports = options => (Page(options), options)', [`${PAGE}.js`]: `export default require('../../page')({ v: 1 })` })
  assert.equal((await host.openPage(PAGE)).v, 1)
})

test('all faults come in one run', () => {
  refusesProject({
    ...appJson({ pages: [PAGE, 'gone'] }), 'app.js': `require('./util.js'); App({})`, 'app.wxss': '@import "theme.wxss";', 'lib.js': 'export {}', 'bad.js': 'const = 1',
    ...unit(PAGE, `import './first.js'; import './second.js'; import { name } from '../../lib.js'; import '../../bad.js'; Page({ name })`, { usingComponents: { a: './absent' } }),
  }, 'gone', 'util.js', 'theme.wxss', 'first.js', 'second.js', '`name`', 'bad.js:1:', './absent')
})

const MISSING = {
  'in a function': [`App({ go: () => require('./gone.js') })`, true],
  'that is asynchronous': [`App({ go: require.async('./gone.js').catch(() => {}) })`, true],
  'with callbacks': [`App({ go: () => require('./gone.js', () => {}) })`, true],
  'behind a condition': [`if (global.debug) require('./gone.js'); App({})`, true],
  'in a try': [`try { require('./gone.js') } catch (error) {} App({})`, false],
  'behind a test for Node': [`const fs = typeof process === 'object' ? require('gone') : null; App({})`, false],
}
for (const [where, [code, isNamed]] of Object.entries(MISSING)) {
  test(`a require of a missing file ${where} is ${isNamed ? 'a warning' : 'accepted'}`, () => {
    assert.equal(/warning[^]*gone[^]*app\.js:1:/.test(warnings({ 'app.js': code })), isNamed)
  })
}

test("a require of one of Node's modules behind a flag is accepted", () => {
  assert.doesNotMatch(warnings({ 'app.js': `if (global.IS_NODE) require('fs'), require('node:gone'); App({})` }), /warning/)
})

test('a missing file is refused if the first page needs it, and a warning on any other', async t => {
  const broken = `import './gone.js'; Page({})`, input = { ...ES6, ...appJson({ pages: [PAGE, 'other'] }), 'app.js': 'App({})', ...unit('other', broken) }
  refusesProject({ ...input, [`${PAGE}.js`]: `(function () { require('./first') })(); Page({})` }, './first')
  refusesProject({ ...input, ...appJson({ pages: [PAGE, 'other'], entryPagePath: 'other' }) }, './gone.js')
  mentions(warnings(input), 'warning', './gone.js')
  await assert.rejects(start(t, input).openPage('other'), /gone\.js/)
})

test('a require across packages is refused if the app cannot start, and else named', () => {
  const input = { ...appJson({ subPackages: [{ root: 'shop', pages: [] }] }), 'shop/a.js': 'exports.v = 1' }
  refusesProject({ ...input, 'app.js': `App({ v: require('./shop/a') })` }, 'shop/a.js', 'app.js:1:')
  mentions(warnings({ ...input, 'app.js': `App({ go: () => require('./shop/a') })` }), 'warning', 'shop/a.js')
})

const DEAD = {
  'dead.js': 'exports.v = 1', 'dead.wxml': '<view/>', 'dead.wxss': '.a {}', 'dead.wxs': 'module.exports = 1', ...component('ui/dead', 'Component({})'),
  'miniprogram_npm/dead/index.js': 'exports.v = 1',
}

test('code that nothing can load does not ship, and the summary says so; assets and data stay', () => {
  const kept = { 'ui/dead.png': 'x', 'data/cities.json': '[]' }, out = scratch()
  mentions(succeeds(['place', project({ ...ES6, 'app.js': 'App({})', ...DEAD, ...kept }), '--out', out]).stdout, 'Left out', '8 files')
  assert.deepEqual(Object.keys({ ...DEAD, ...kept }).filter(name => exists(out, name)), Object.keys(kept))
})

test('what packOptions.include names ships', () => {
  const out = place(project({ ...projectFile({}, { packOptions: { include: [{ type: 'prefix', value: 'dead.w' }, { type: 'file', value: 'dead.js' }] } }), 'app.js': 'App({})', ...DEAD }))
  assert.deepEqual(Object.keys(DEAD).filter(name => exists(out, name)), ['dead.js', 'dead.wxml', 'dead.wxss', 'dead.wxs', 'ui/dead.wxml'])
})

const COMPUTED = {
  'with a known start': `name => require('./lang/' + name)`,
  'that Babel wrote': `name => require('./lang/'.concat(name, '.js'))`,
  'with no known start': `name => (path => require(path))(['.', 'lang', name].join('/'))`,
  'under another name': `name => (load => load('./lang/' + name))(require)`,
  'into an npm package': `name => require('lang/' + name)`,
}
for (const [how, code] of Object.entries(COMPUTED)) {
  test(`a computed require ${how} finds its file`, t => {
    const file = how.includes('npm') ? 'miniprogram_npm/lang/zh.js' : 'lang/zh.js'
    assert.equal(start(t, { ...ES6, 'app.js': `App({ load: ${code} })`, [file]: `export const v = 'zh'` }).app.load('zh').v, 'zh')
  })
}

for (const minified of [false, true]) {
  test(`an npm bundle finds the packages that it lists${minified ? ', and names them once its comment is gone' : ''}`, t => {
    const out = place(project({
      ...projectFile({ es6: true, minified, ignoreUploadUnusedFiles: true }), 'app.js': `App({ v: require('outer').v })`, 'miniprogram_npm/inner/index.js': 'exports.v = 1',
      'miniprogram_npm/outer/index.js': `var load = function (name) { return require(name) }; exports.v = load(['inner'][0]).v\n//miniprogram-npm-outsideDeps=["inner","fs"]\n`,
    }))
    assert.equal(launch(t, out).app.v, 1)
    assert.match(read(out, 'miniprogram_npm/outer/index.js'), minified ? /require\("\.\.\/inner\/index\.js"\)/ : /outsideDeps/)
  })
}
