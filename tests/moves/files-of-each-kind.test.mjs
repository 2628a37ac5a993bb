// Every kind of file leaves main when only subpackages need it.
import assert from 'node:assert/strict'
import { SourceMap } from 'node:module'
import path from 'node:path'
import { test } from 'node:test'
import {
  LIMIT, PAGE, appJson, component, exists, holders, homesOf, launch, mentions, packages, padding, place, plain, project, projectFile, read, refusesProject, scratch, succeeds, unit,
} from '../support/index.mjs'
import { componentOf, imagesOf, reach, stylesOf } from '../support/markup.mjs'

const SMALLEST = ['--main-budget', '0']
const filler = bytes => JSON.stringify('x'.repeat(bytes))
const mainOf = out => packages(out).bytes.get('')
const uses = (tag, target) => ({ usingComponents: { [tag]: target } })

/** An app with the subpackages a and b. */
const app = (files, more) => project({
  ...appJson({ subPackages: ['a', 'b'].map(root => ({ root, pages: ['p'] })), ...more }),
  'app.js': 'App({})', ...unit('a/p', 'Page({})'), ...unit('b/p', 'Page({})'), ...files,
})
const inBoth = (code, json) => ({ ...unit('a/p', code, json), ...unit('b/p', code, json) })

const STAYS_IN_PACKAGE = {
  'its data': [`Page({ data: { picture: '/img/x.png' } })`],
  'its data, by a relative path': [`Page({ data: { picture: '../img/x.png' } })`],
  'setData': [`Page({ onLoad() { this.setData({ picture: this.on ? '' : '/img/x.png' }) } })`],
  'its data, through a constant': [`const picture = '/img/x.png'; Page({ data: { picture } })`],
  'a list that it only shows': [`Page({ data: { list: [{ id: 1, icon: '/img/x.png' }] } })`, '<image wx:for="{{list}}" data-id="{{item.id}}" src="{{list[0].icon}}"/>'],
}
for (const [name, [code, markup = '<image src="{{picture}}"/>']] of Object.entries(STAYS_IN_PACKAGE)) {
  test(`an image follows a path in ${name}, but only with consent`, async t => {
    for (const [flags, home] of [[[], ''], [['--move-assets'], 'a']]) {
      const out = place(app({ 'a/p.js': code, 'a/p.wxml': markup, 'img/x.png': 'IMAGE' }), ...flags), { data } = await launch(t, out).openPage('a/p')
      assert.deepEqual([homesOf(out, 'IMAGE'), imagesOf(out, 'a/p', data)], [[home], ['IMAGE']])
    }
  })
}

test('a file follows the argument of a host API, whatever the name of its subpackage', async t => {
  const root = "it's", asked = [], ask = file => asked.push(file)
  const out = place(project({
    ...appJson({ subPackages: [{ root, pages: ['p'] }] }), 'app.js': 'App({})', 'img/1.png': 'IMAGE', 'data/city.json': '"DATA"',
    ...unit(`${root}/p`, "Page({ onLoad({ n }) { wx.getImageInfo({ src: `/img/${n}.png` }); wx.getFileSystemManager().readFileSync('data/city.json') } })"),
  }))
  await launch(t, out, { globals: { wx: { getImageInfo: ({ src }) => ask(src), getFileSystemManager: () => ({ readFileSync: ask }) } } }).openPage(`${root}/p`, { n: 1 })
  assert.deepEqual(asked.map(file => read(out, file)), ['IMAGE', '"DATA"'])
  assert.deepEqual([homesOf(out, 'IMAGE'), homesOf(out, 'DATA')], [[root], [root]])
})

const MAY_TRAVEL = {
  'getApp()': [`Page({ onLoad() { getApp().picture = '/img/x.png' } })`],
  'storage': [`Page({ onLoad() { wx.setStorage({ key: 'k', data: '/img/x.png' }) } })`],
  'a query': [`Page({ go() { wx.navigateTo({ url: '/b/p?picture=' + '/img/x.png' }) } })`, '<image src="/img/x.png"/>'],
  'a query in a template': ['Page({})', '<navigator url="/b/p?a=1&picture=/img/x.png"/><image src="/img/x.png"/>'],
  'a query that is partly computed': ["Page({ go: n => wx.navigateTo({ url: `/b/p?picture=/img/${n}.png&a=1` }) })", '<image src="/img/x.png"/>'],
  'rich text': [`Page({ html: () => '<p><img src="/img/x.png"></p>' })`, '<image src="/img/x.png"/>'],
  'a shared card': [`Page({ onShareAppMessage: () => ({ imageUrl: '/img/x.png' }) })`],
  'a read of its data': [`Page({ data: { picture: '/img/x.png' }, save() { getApp().picture = this.data.picture } })`],
  'a destructuring of its data': [`Page({ data: { picture: '/img/x.png' }, save() { const { picture } = this.data; getApp().v = picture } })`],
  'all of its data': [`Page({ data: { picture: '/img/x.png' }, save() { const that = this; wx.setStorageSync('k', that.data) } })`],
  'a wrapper of Page in app.js': [`Page({ data: { picture: '/img/x.png' } })`, '', { 'app.js': 'const P = Page; Page = o => P({ ...o, save() { wx.saved = this.data } }); App({})' }],
  'a helper that is handed the page by another': [`Page({ data: { picture: '/img/x.png' } })`, '', {
    [`${PAGE}.js`]: `Page({ f: () => require('../../take.js')(getCurrentPages()[1]) })`, 'take.js': 'module.exports = page => page.data.picture',
  }],
  'an observer': [`Component({ data: { picture: '/img/x.png' }, observers: { 'picture, a': function (v) { getApp().v = v } } })`],
  'a dataset': [`Page({ data: { picture: '/img/x.png' } })`, '<view data-src="{{picture}}"/>'],
  'an item in a dataset': [`Page({ data: { list: ['/img/x.png'] } })`, '<view wx:for="{{list}}" wx:for-item="one" data-one="{{one}}"/>'],
  'a link': [`Page({ data: { picture: '/img/x.png' } })`, '<navigator url="/b/p?picture={{picture}}"/>'],
  'a second use of its constant': [`const picture = '/img/x.png'; Page({ data: { picture }, get: () => picture })`],
  'an export': [`export const picture = '/img/x.png'; Page({ data: { picture } })`],
}
for (const [name, [code, markup = '', more]] of Object.entries(MAY_TRAVEL)) {
  test(`an image stays if its path may travel through ${name}`, () => {
    assert.ok(exists(place(app({ 'a/p.js': code, 'a/p.wxml': markup, 'img/x.png': 'IMAGE', ...more }), '--move-assets', ...SMALLEST), 'img/x.png'))
  })
}

test('keepInMain pins files of every kind, and refuses a glob that names none', () => {
  const files = {
    ...unit('a/p', `require('../lib/x.js'); Page({ load: () => import('../lazy.js') })`, uses('c', '/ui/c')), 'a/p.wxml': '<image src="/img/x.png"/>',
    'lib/x.js': 'exports.v = "SCRIPT"', 'lazy.js': 'export const v = "LAZY"', ...component('ui/c', 'Component({ v: "PART" })'), 'img/x.png': 'IMAGE',
  }
  const homes = keepInMain => ['SCRIPT', 'LAZY', 'PART', 'IMAGE'].flatMap(mark => homesOf(place(app({ ...files, 'vpt.config.json': JSON.stringify({ keepInMain }) })), mark))
  assert.deepEqual([homes([]), homes(['lib/', 'lazy.js', '/ui/c', 'img\\*.png'])], [['a', 'a', 'a', 'a'], ['', '', '', '']])
  refusesProject({ 'app.js': 'App({})', 'vpt.config.json': '{ "keepInMain": "imgs/**" }' }, 'keepInMain', 'imgs/**')
})

test('a component of app.json is declared by those who render it, even with no JSON of their own', async t => {
  const out = place(project({
    ...appJson({ subPackages: [{ root: 'a', pages: ['p'] }], usingComponents: { near: '/ui/near', far: '/ui/far', inner: '/ui/inner', unused: '/ui/unused', plugin: 'plugin://x/y' } }),
    'app.js': 'App({})', [`${PAGE}.wxml`]: '<near/>', 'a/p.js': 'Page({})', 'a/p.wxml': '<near/><include src="row.wxml"/>', 'a/row.wxml': '<far/>',
    ...Object.assign({}, ...['near', 'far', 'inner', 'unused'].map(name => component(`ui/${name}`, `Component({ v: 'IS_${name}' })`))), 'ui/far.wxml': '<inner/>',
  }))
  assert.deepEqual(Object.keys(JSON.parse(read(out, 'app.json')).usingComponents), ['near', 'plugin'])
  assert.deepEqual(['near', 'far', 'inner', 'unused'].map(name => homesOf(out, `IS_${name}`)), [[''], ['a'], ['a'], []])
  const host = launch(t, out)
  await host.openPage('a/p')
  assert.equal(host.definitions.get(componentOf(out, componentOf(out, 'a/p', 'far'), 'inner')).options.v, 'IS_inner')
})

test('one that nothing renders stays if its script does something at launch', t => {
  const out = place(app(component('ui/c', 'getApp().ready = true; Component({})'), uses('c', '/ui/c')))
  assert.equal(launch(t, out, { runsAll: true }).app.ready, true)
})

test('an independent subpackage is handed no global component, as in WeChat', () => {
  const more = { ...uses('c', '/ui/c'), subPackages: [{ root: 'a', pages: ['p'], independent: true }] }
  const out = place(app({ ...component('ui/c', 'Component({ v: "PART" })'), [`${PAGE}.wxml`]: '<c/>', 'a/p.wxml': '<c/>' }, more))
  assert.deepEqual([homesOf(out, 'PART'), read(out, 'a/p.json')], [[''], '{}'])
})

test('a moved script keeps its source map, as a copy and as lazy code', () => {
  const code = mark => `exports.v = function () {\n  return '${mark}'\n}`
  const out = place(app({
    ...projectFile({ minified: true }), ...inBoth(`Page({ v: require('../shared') })`), 'shared.js': code('SHARED'), 'app.js': `App({ load: () => import('./lazy.js') })`, 'lazy.js': code('LAZY'),
  }), ...SMALLEST)
  const found = ['SHARED', 'LAZY'].flatMap(mark => holders(out, mark).map(file => {
    const lines = read(out, file).split('\n'), line = lines.findIndex(text => text.includes(mark))
    const { originalSource, originalLine } = new SourceMap(JSON.parse(read(out, `${file}.map`))).findEntry(line, lines[line].indexOf(mark))
    return `${path.posix.basename(originalSource)}:${originalLine + 1}`
  }))
  assert.deepEqual(found, ['shared.js:2', 'shared.js:2', 'lazy.js:2'])
})

test("a kit's helper for relations ties only the components that name each other", () => {
  const member = (name, options) => component(`kit/${name}/index`, `require('../define')({ v: 'IS_${name}', ${options} })`)
  const files = {
    'kit/define.js': "module.exports = ({ relation, ...rest }) => Component({ ...rest, relations: relation ? { [`../${relation}/index`]: {} } : rest.relations })",
    ...member('tabs', `relation: 'tab'`), ...member('tab', `relations: { '../tabs/index': {} }`), ...member('icon', ''), ...member('cell', ''),
    ...unit(PAGE, 'Page({})', uses('icon', '/kit/icon')), ...unit('a/p', 'Page({})', { usingComponents: { tabs: '/kit/tabs', tab: '/kit/tab' } }), ...unit('b/p', 'Page({})', uses('cell', '/kit/cell')),
  }
  const homes = out => ['IS_tabs', "IS_tab'", 'IS_icon', 'IS_cell'].map(mark => homesOf(out, mark))
  assert.deepEqual(homes(place(app(files))), [['a'], ['a'], [''], ['b']])
  assert.deepEqual(homes(place(app({ ...files, ...unit('a/p', 'Page({})', uses('tabs', '/kit/tabs')) }))), [['a'], [], [''], ['b']])
})

test('lazy CommonJS keeps its cycles, its sloppiness and its second chance, and requires modules', async t => {
  const out = place(project({
    'app.js': `App({ load: () => import('./one.js') })`,
    'one.js': `#!/usr/bin/env node\nleaked = this === exports; module.exports = { early: 1 }; module.exports.two = require('./two.js'); module.exports.retry = () => require('./flaky.js')`,
    'two.js': `exports.saw = Object.keys(require('./one.js')); exports.same = require('./esm.js') === require('./esm.js'); exports.v = require('./esm.js').default; ${filler(3000)} // end`,
    'esm.js': `export default require('./last.js'); ${padding(3000)}`,
    'last.js': `module.exports = 'LAST'`,
    'flaky.js': `if (!global.tried) throw (global.tried = new Error('first')); module.exports = 'second'`,
  }), '--budget', '4000')
  assert.deepEqual(['leaked', 'LAST', 'tried'].map(mark => homesOf(out, mark).includes('')), [false, false, false])
  const host = launch(t, out), one = await host.app.load()
  assert.deepEqual([plain(one.two), host.globalThis.leaked], [{ saw: ['early'], same: true, v: 'LAST' }, true])
  assert.throws(one.retry, /first/)
  assert.equal(one.retry(), 'second')
})

test('so does an npm bundle that the tools built', async t => {
  const bundle = `module.exports = (function () { var load = function (id) { return require(id) }; return { v: load('inner').v } })()\n//miniprogram-npm-outsideDeps=["inner"]\n`
  const out = place(project({ 'app.js': `App({ load: () => import('outer') })`, 'miniprogram_npm/outer/index.js': bundle, 'miniprogram_npm/inner/index.js': 'exports.v = "INNER"' }))
  assert.deepEqual([(await launch(t, out).app.load()).v, homesOf(out, 'INNER').includes('')], ['INNER', false])
})

const COUNTERS = {
  'a native component': 'let n = 0; Component({ methods: { next: () => ++n } })',
  'a component that is a module': 'let n = 0; Component({ methods: { next: () => ++n } }); export {}',
  'one that exports its options': 'let n = 0; export default { methods: { next: () => ++n } }',
  'one that a helper registers': `let n = 0; require('./define.js')({ methods: { next: () => ++n } })`,
}
for (const [name, code] of Object.entries(COUNTERS)) {
  test(`the copies of ${name} share one state, and each registers options of its own`, async t => {
    const out = place(app({ ...inBoth('Page({})', uses('c', '/ui/c')), ...component('ui/c', code), 'ui/define.js': 'module.exports = options => Component(options)' }), ...SMALLEST)
    const host = launch(t, out), methods = []
    for (const route of ['b/p', 'a/p']) {
      await host.openPage(route)
      methods.push(host.definitions.get(componentOf(out, route, 'c')).options.methods)
      assert.deepEqual(Object.keys(methods.at(-1)), ['next'])
      methods.at(-1).addedByTheHost = true
    }
    assert.deepEqual([homesOf(out, '++n'), methods.map(each => each.next())], [['a', 'b'], [1, 2]])
  })
}

test('a component whose registration vpt could not repeat is not copied', () => {
  for (const code of ['Component().register()', 'const define = Component; define({})']) {
    assert.ok(exists(place(app({ ...inBoth('Page({})', uses('c', '/ui/c')), ...component('ui/c', code) }), ...SMALLEST), 'ui/c.js'))
  }
})

test('only as much is copied as the budget asks for, the cheapest first', () => {
  const shared = { 'large.js': `exports.v = ['LARGE', ${filler(500_000)}]`, 'small.js': `exports.v = ['SMALL', ${filler(100_000)}]`, 'wide.js': `exports.v = ['WIDE', ${filler(100_000)}]` }
  const dir = app(
    { ...shared, ...inBoth(`Page({ v: [require('../large'), require('../small'), require('../wide')] })`), ...unit('c/p', `Page({ v: require('../wide') })`) },
    { subPackages: ['a', 'b', 'c'].map(root => ({ root, pages: ['p'] })) },
  )
  const inMain = budget => ['SMALL', 'LARGE', 'WIDE'].filter(mark => homesOf(place(dir, '--main-budget', String(budget)), mark).includes(''))
  assert.deepEqual([710_000, 650_000, 300_000, 150_000].map(inMain), [['SMALL', 'LARGE', 'WIDE'], ['LARGE', 'WIDE'], ['SMALL', 'WIDE'], ['WIDE']])
})

test('the budget holds to the byte', () => {
  const dir = app({ 'shared.js': `exports.v = ['SHARED', ${filler(50_000)}]`, ...inBoth(`Page({ v: require('../shared'), load: () => import('../lazy.js') })`), 'lazy.js': padding(100_000) })
  const bytes = mainOf(place(dir))
  assert.deepEqual([bytes, bytes - 1].map(budget => homesOf(place(dir, '--main-budget', String(budget)), 'SHARED')), [[''], ['a', 'b']])
})

test('copies no more than double the app', () => {
  const roots = ['a', 'b', 'c'], pages = Object.assign({}, ...roots.map(root => unit(`${root}/p`, `Page({ v: require('../shared') })`)))
  const dir = app({ ...pages, 'shared.js': `exports.v = ['SHARED', ${filler(500_000)}]` }, { subPackages: roots.map(root => ({ root, pages: ['p'] })) })
  assert.deepEqual(homesOf(place(dir, ...SMALLEST), 'SHARED'), [''])
})

test("a subpackage that is over the limit by itself lends its own files to main, but not its plugin's callers", async t => {
  const plugins = { live: { version: '1.0.0', provider: 'wx00' } }
  const out = place(app({
    'a/p.js': `Page({ v: [require('./room.js').v, require('./vendor.js').v] })`,
    'a/room.js': `exports.v = 'ROOM'; exports.play = () => [requirePlugin('live'), ${filler(800_000)}]`, 'a/vendor.js': `exports.v = 'VENDOR'; ${filler(1_400_000)}`,
  }, { subPackages: [{ root: 'a', pages: ['p'], plugins }] }))
  assert.deepEqual([homesOf(out, 'ROOM'), homesOf(out, 'VENDOR'), plain((await launch(t, out).openPage('a/p')).v)], [['a'], [''], ['ROOM', 'VENDOR']])
})

test('a plan that fits is found where the largest file first leads to none', () => {
  const sizes = [700_000, 550_000, 500_000], libraries = Object.fromEntries(sizes.map((bytes, index) => [`l${index}.js`, `exports.v = ${filler(bytes)}`]))
  const out = place(app({ ...libraries, 'app.js': `App({ v: ${filler(1_300_000)} })`, 'a/p.js': `Page({ v: [${sizes.map((_, index) => `require('../l${index}')`)}, ${filler(1_000_000)}] })` }))
  assert.ok([...packages(out).bytes.values()].every(bytes => bytes <= LIMIT) && exists(out, 'l0.js'))
})

test("a move does not overdraw the user's preloading", () => {
  const large = `Page({ v: ${filler(900_000)}, more: require('../lib.js') })`, preloadRule = { [PAGE]: { packages: ['a', 'b'] } }
  const files = { 'a/p.js': large, 'b/p.js': `Page({ v: ${filler(900_000)} })`, 'lib.js': `exports.v = ['LIBRARY', ${filler(400_000)}]` }
  assert.deepEqual([homesOf(place(app(files)), 'LIBRARY'), homesOf(place(app(files, { preloadRule })), 'LIBRARY')], [['a'], ['']])
})

test('the styles of lazy code go to the pages of the subpackages that can load it', () => {
  const out = place(app({ 'a/p.js': `Page({ load: () => import('../prize.js') })`, 'prize.js': 'export {}', 'prize.css': '.prize {}' }))
  assert.deepEqual([stylesOf(out, 'a/p.wxss').trim(), exists(out, 'app.wxss'), exists(out, 'b/p.wxss')], ['.prize {}', false, false])
})

test('wasm is downloaded with the lazy code that names it', async t => {
  const glue = `const file = '/wasm/core.wasm.br'; exports.start = () => WXWebAssembly.instantiate(file, {})`
  const out = place(project({ 'app.js': `App({ load: () => import('./glue.js') })`, 'glue.js': glue, 'wasm/core.wasm.br': 'WASM' }))
  const host = launch(t, out, { globals: { WXWebAssembly: { instantiate: file => file } } }), file = (await host.app.load()).start()
  assert.deepEqual([read(out, reach(out, file.slice(1), file)), homesOf(out, 'WASM')], ['WASM', host.stats.downloads.map(got => got.package)])
})

test('the summary says what left main, and why', () => {
  const dir = app({ ...inBoth(`Page({ v: require('../shared') })`), 'a/p.wxml': '<image src="/x.png"/>', 'x.png': 'x'.repeat(102_400), 'shared.js': `exports.v = ${filler(204_800)}` })
  const { stdout } = succeeds(['place', dir, '--out', scratch(), ...SMALLEST])
  mentions(stdout, /main went from 30\d\.\d KB to \d\.\d KB/, '100.0 KB  1 file that only one subpackage needs', /200\.\d KB {2}1 file that only subpackages share; the copies add 200\.\d KB/)
})
