// Whatever a computed load could mean ships and works, and a file that could not load is no error.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { appJson, exists, homesOf, launch, place, project, projectFile, scratch, succeeds, unit } from '../support/index.mjs'
import { planned } from '../support/plans.mjs'

const SMALLEST = ['--main-budget', '0']
const marked = (mark, bytes = 0) => `exports.v = '${mark}'; exports.d = '${'x'.repeat(bytes)}'`
const app = (files, setting = {}, packOptions = {}) => project({
  ...projectFile(setting, { packOptions }), ...appJson({ subPackages: ['a', 'b'].map(root => ({ root, pages: ['p'] })) }), 'package.json': '{}',
  'app.js': 'App({})', ...unit('a/p', 'Page({})'), ...unit('b/p', 'Page({})'), ...files,
})

test('a require that is handed on finds tooling, npm, and what only a subpackage names', t => {
  const files = { 'scripts/calc.js': marked('TOOL'), 'miniprogram_npm/kit/index.js': marked('KIT'), 'lib/price.js': marked('PRICE') }
  const { app: { load } } = launch(t, place(app({ 'app.js': 'App({ load: require })', 'a/p.js': `require('../lib/price.js'); Page({})`, ...files }), ...SMALLEST))
  assert.deepEqual(['./scripts/calc.js', 'kit', './lib/price.js'].map(name => load(name).v), ['TOOL', 'KIT', 'PRICE'])
})

const BROKEN = { 'gulpfile.js': `require('gulp')`, 'lib/draft.js': 'not <JavaScript>', 'lib/uses-draft.js': `require('./draft.js')`, 'lib/old.js': `import { gone } from './new.js'`, 'lib/new.js': 'export const v = 1' }
for (const load of ['require(name)', 'import(name)', 'import(`./lib/${name}.js`)']) {
  test(`what ${load} could mean and could not load is left out, with no message`, () => {
    const out = scratch(), { stderr } = succeeds(['place', app({ 'app.js': `App({ load: name => ${load} })`, ...BROKEN }), '--out', out])
    assert.deepEqual([stderr, ['gulpfile.js', 'lib/draft.js', 'lib/uses-draft.js'].filter(file => exists(out, file))], ['', []])
  })
}

test('a computed require ships nothing that the tools would have left out', () => {
  const files = { 'app.js': 'App({ load: name => require(`./lib/${name}.js`) })', 'lib/secret.js': marked('SECRET') }
  const uploads = (...settings) => planned(app(files, ...settings)).plan.packages.some(each => each.files.some(file => file.input === 'lib/secret.js'))
  assert.deepEqual([uploads({}, { ignore: [{ type: 'file', value: 'lib/secret.js' }] }), uploads({ ignoreUploadUnusedFiles: true }), uploads()], [false, false, true])
})

test('a computed import() and a require get the same CommonJS exports', async t => {
  const out = place(app({ 'app.js': "App({ en: require('./lang/en.js'), load: name => import(`./lang/${name}.js`) })", 'lang/en.js': marked('EN'), 'lang/zh.test.js': marked('ZH') }))
  const { app: { en, load } } = launch(t, out)
  assert.deepEqual([(await load('en')).default === en, (await load('zh.test')).default.v], [true, 'ZH'])
})

const TEXTS = { 'texts/en.js': `${marked('EN', 5000)}; exports.uses = 0`, 'texts/zh.js': marked('ZH', 5000) }
const reading = route => unit(route, `Page({ text: name => require('${'../'.repeat(route.split('/').length - 1)}texts/' + name + '.js') })`)

test("what a subpackage's page may require goes there", async t => {
  const out = place(app({ ...TEXTS, ...reading('a/p') }))
  assert.deepEqual([homesOf(out, 'EN'), homesOf(out, 'ZH'), (await launch(t, out).openPage('a/p')).text('zh').v], [['a'], ['a'], 'ZH'])
})

test('two subpackages each get a copy of it, and share its state', async t => {
  const out = place(app({ ...TEXTS, ...reading('a/p'), ...reading('b/p') }), ...SMALLEST), host = launch(t, out)
  ;(await host.openPage('b/p')).text('en').uses++
  assert.deepEqual([homesOf(out, 'EN'), (await host.openPage('a/p')).text('en').uses], [['a', 'b'], 1])
})

test('it stays within reach of lazy code, which may lie anywhere', async t => {
  const out = place(app({ ...TEXTS, 'app.js': `App({ load: () => import('./lazy.js') })`, 'lazy.js': 'export const text = name => require(`./texts/${name}.js`)' }), ...SMALLEST)
  assert.equal((await launch(t, out).app.load()).text('en').v, 'EN')
})

test('the plan lists the tooling that is left out, and not that which ships', () => {
  const { plan } = planned(app({ 'app.js': `require('./tools/calc.js'); App({})`, 'tools/calc.js': '', 'tools/release.js': '', 'lib/old.js': '', '.eslintrc.json': '{}' }))
  assert.deepEqual(plan.leftOut.toSorted(), ['.eslintrc.json', 'lib/old.js', 'package.json', 'tools/release.js'])
})
