// A shared chunk of webpack's is divided by its modules. These chunks are written out, to have each of its shapes.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, homesOf, launch, mentions, place, plain, project, projectFile, read, scripts, succeeds, unit } from '../support/index.mjs'

const SMALLEST = ['--main-budget', '0']
const LIST = '(global.webpackJsonp = global.webpackJsonp || [])'

// As in webpack 4, an entry waits until each chunk that it lists has been pushed.
const RUNTIME = `var factories = {}, cache = {}, pushed = {}
  function load(id) {
    if (!cache[id]) factories[id].call(undefined, cache[id] = { exports: {} }, cache[id].exports, load)
    return cache[id].exports
  }
  load.m = factories
  load.t = function (id) { return { default: load(id) } }
  var list = global.webpackJsonp = global.webpackJsonp || []
  list.push = function (chunk) {
    Object.assign(factories, chunk[1])
    pushed[chunk[0][0]] = true
    ;(chunk[2] || []).forEach(function (entry) { if (pushed[entry[1]]) load(entry[0]) })
  }`

const heavy = mark => `function (m) { m.exports = function () { return '${mark}${'x'.repeat(3000)}'.slice(0, ${mark.length}) } }`
const entry = (name, code) => `${LIST}.push([['${name}'], { '${name}': function (m, e, r) { ${code} } }, [['${name}', 'vendor']]])`
const page = (route, value) => unit(route, entry(route, `Page({ get: function () { return ${value} } })`))

const build = (table, { shop = `r(7)()`, home = '0', user = '0', head = '', more } = {}) => project({
  ...appJson({ subPackages: ['shop', 'user'].map(root => ({ root, pages: ['p'] })) }), ...projectFile({}),
  'app.js': `require('./runtime.js'); require('./vendor.js'); App({})`, 'runtime.js': RUNTIME, 'vendor.js': `${head}${LIST}.push([['vendor'], ${table}])`,
  ...page(PAGE, home), ...page('shop/p', shop), ...page('user/p', user), ...more,
})
const valueOf = async (host, route = 'shop/p') => plain((await host.openPage(route)).get())

const TABLES = {
  'an object': `{ 6: ${heavy('HOME')}, '7': ${heavy('SHOP')}, }`,
  'methods and arrows': `{ 7${heavy('SHOP').slice('function '.length)}, 6: ${heavy('HOME').replace('function (m)', 'm =>')} }`,
  'an array': `[,,,,,, ${heavy('HOME')}, ${heavy('SHOP')}]`,
  'an array after many holes': `Array(6).concat([${heavy('HOME')}, ${heavy('SHOP')}])`,
}
for (const [kind, table] of Object.entries(TABLES)) {
  test(`of a table that is ${kind}, a module goes where it is needed`, async t => {
    const out = place(build(table, { home: 'r(`6`)()' })), host = launch(t, out)
    assert.deepEqual([await valueOf(host, PAGE), await valueOf(host)], ['HOME', 'SHOP'])
    assert.deepEqual([homesOf(out, 'HOME'), homesOf(out, 'SHOP')], [[''], ['shop']])
  })
}

const FOLLOWED = {
  'bound to an ID': 'r.bind(r, 7)()()',
  'asked for a namespace': 'r.t.bind(null, 7, 7)().default()',
  'hidden by another variable': '(function (r) { return r })(r(7))()',
  'left on wx for uni-app': '(wx.__webpack_require_UNI_MP_PLUGIN__ = r, r(7)())',
  'given to an AMD factory': '(function (require) { return require(7)() }).call(e, r, e, m)',
}
for (const [kind, shop] of Object.entries(FOLLOWED)) {
  test(`\`require\` is followed where it is ${kind}`, async t => {
    const out = place(build(`{ 7: ${heavy('SHOP')} }`, { shop }), ...SMALLEST)
    assert.deepEqual([await valueOf(launch(t, out)), homesOf(out, 'SHOP')], ['SHOP', ['shop']])
  })
}

const DOUBTFUL = {
  'a computed ID': { home: 'r(3 + 4)()' },
  'a `require` that is handed on': { home: '(function (load) { return load(7) })(r)()' },
  'a look at the table': { home: '(r.m[7](m), m.exports())' },
  'its arguments': { more: unit(PAGE, entry(PAGE, 'var load = arguments[2]; Page({ get: function () { return load(7)() } })')) },
  "a native script that takes uni-app's `require`": {
    more: { ...unit(PAGE, `require('../../lend.js'); Page({ get: () => wx.__webpack_require_UNI_MP_PLUGIN__(7)() })`), 'lend.js': entry('lend', 'wx.__webpack_require_UNI_MP_PLUGIN__ = r') },
  },
  'a chunk that is pushed in another way': { more: unit(PAGE, entry(PAGE, 'Page({ get: r(7) })').replace(LIST, 'global.webpackJsonp')) },
}
for (const [kind, options] of Object.entries(DOUBTFUL)) {
  test(`with ${kind}, the chunk stays whole, and why says so`, async t => {
    const dir = build(`{ 7: ${heavy('SHOP')} }`, options), out = place(dir, ...SMALLEST)
    assert.deepEqual([await valueOf(launch(t, out), PAGE), read(out, 'vendor.js')], ['SHOP', read(dir, 'vendor.js')])
    mentions(succeeds(['why', 'vendor.js', out]).stdout, /stays whole, since the code at pages\/i\/index\.js:1:\d+ may get at any/)
  })
}

test('a shared module is copied only for the budget, and runs once', async t => {
  const counter = `function (m, e, r) { var count = 0; e.next = function () { return r(8)() + ++count } }`
  const dir = build(`{ 7: ${counter}, 8: ${heavy('SHARED')}, 9: ${heavy('UNUSED')} }`, { shop: 'r(7).next()', user: 'r(7).next()' })
  assert.deepEqual(scripts(place(dir)), scripts(dir))
  const out = place(dir, ...SMALLEST), host = launch(t, out)
  assert.deepEqual([await valueOf(host, 'user/p'), await valueOf(host)], ['SHARED1', 'SHARED2'])
  assert.deepEqual([homesOf(out, 'SHARED'), homesOf(out, 'UNUSED')], [['shop', 'user'], []])
})

test('a part keeps the strictness of its chunk, and its user its own', async t => {
  const mode = `function (m) { m.exports = function () { return [typeof this, '${'x'.repeat(3000)}'.length] } }`
  const own = '(function () { return typeof this })()'
  for (const [head, expected] of [[`'use strict';`, 'undefined'], ['', 'object']]) {
    const more = unit('shop/p', `/* A comment. */ ${head}${entry('shop/p', `Page({ get: function () { return [(0, r(7))()[0], ${own}] } })`)}`)
    const out = place(build(`{ 7: ${mode} }`, { head, more }))
    assert.deepEqual([await valueOf(launch(t, out)), homesOf(out, 'xxx')], [[expected, expected], ['shop']])
  }
})

test('a module stays if it uses a variable of its file, or if another chunk has its ID too', async t => {
  const bound = `function (m, e, r) { m.exports = function () { return own + r(8)() } }`
  const more = unit('user/p', `${LIST}.push([['extra'], { 9: ${heavy('SECOND')} }]);${entry('user/p', 'Page({})')}`)
  const out = place(build(`{ 7: ${bound}, 8: ${heavy('BOUND')}, 9: ${heavy('FIRST')} }`, { head: `var own = 'own';`, shop: '[r(7)(), r(9)()]', more }), ...SMALLEST)
  const host = launch(t, out)
  await host.openPage('user/p')
  assert.deepEqual([await valueOf(host), homesOf(out, 'BOUND'), homesOf(out, 'FIRST')], [['ownBOUND', 'SECOND'], [''], ['']])
})

test('why names the npm package of a part, where its ID tells', () => {
  const id = `'./node_modules/dayjs/index.js'`, out = place(build(`{ ${id}: ${heavy('SHOP')} }`, { shop: `r(${id})()` }))
  mentions(succeeds(['why', 'dayjs', out]).stdout, 'A part of vendor.js lies in shop', 'that has dayjs')
})

test('a chunk that the tools will make larger is divided as far as the budget needs', async t => {
  const methods = Array.from({ length: 600 }, (_, i) => `async m${i}(...all) { for (const one of all) await one; return '${'x'.repeat(150)}' }`)
  const shared = `function (m) { m.exports = function (length) { return 'SHARED${'x'.repeat(30_000)}'.slice(0, length) } }`
  const table = `{ 6: function (m) { m.exports = class { ${methods.join('\n')} } }, 7: ${shared} }`
  const dir = build(table, { home: 'typeof r(6)', shop: 'r(7)(6)', user: 'r(7)(6)', more: projectFile({ es6: true, minified: true }) })
  const mainOf = (...flags) => JSON.parse(succeeds(['place', dir, '--dry-run', '--json', ...flags]).stdout).packages[0].bytes
  const budget = ['--main-budget', String(mainOf(...SMALLEST) + 10_000)], out = place(dir, ...budget)
  assert.deepEqual([await valueOf(launch(t, out)), homesOf(out, 'SHARED')], ['SHARED', ['shop', 'user']])
})
