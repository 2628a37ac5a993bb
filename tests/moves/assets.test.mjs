// An asset leaves only if nothing that stays could ask for it, and what moves still finds its own.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, component, exists, homesOf, launch, mentions, packages, place, project, projectFile, read, refusesProject, succeeds, unit } from '../support/index.mjs'
import { componentOf, imagesOf, reach } from '../support/markup.mjs'

const SMALLEST = ['--main-budget', '0'], CONSENT = '--move-assets'
const BADGE = 'img/badges/gold.png'
const bulk = bytes => `'${'x'.repeat(bytes)}'`
const config = settings => ({ 'vpt.config.json': JSON.stringify(settings) })

/** An app in which only the subpackage names the badge in full. */
const app = (files, more) => project({
  ...projectFile({}), ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }], ...more }), 'app.js': 'App({})',
  ...unit('shop/p', 'Page({})'), 'shop/p.wxml': `<image src="/${BADGE}"/>`, [BADGE]: 'GOLD', ...files,
})
const inMain = (wxml, js = 'Page({})') => ({ [`${PAGE}.wxml`]: wxml, [`${PAGE}.js`]: js })
const running = code => inMain('<view/>', `Page({ go(v) { ${code} } })`)

const OPEN = {
  'a poster': inMain('<video poster="{{v}}"/>'),
  'one side of a choice': inMain(`<image src="{{v ? v : 'https://example.com/a.png'}}"/>`),
  'a name with an extension': inMain('<image src="{{v}}.png"/>'),
  'a url() in a style': inMain('<view style="background: url({{v}})"/>'),
  "a map's markers": inMain('<map markers="{{v}}"/>'),
  'a template that is included': { ...inMain('<include src="/row.wxml"/>'), 'row.wxml': '<cover-image src="{{v}}"/>' },
  'a style that wxs sets': inMain('<wxs module="m">module.exports.f = function (v, owner) { owner.setStyle(v) }</wxs>'),
  "a plugin's component": { [`${PAGE}.json`]: '{ "usingComponents": { "card": "plugin://shop/card" } }' },
  "a sound's src": running('wx.createInnerAudioContext().src = v'),
  'a canvas': running('this.context.drawImage(v, 0, 0)'),
  'options that are not written out': running('wx.previewImage(v)'),
  'a method of wx that is chosen at run time': running('wx[v.name](v)'),
  'what a page shares': inMain('<view/>', 'Page({ onShareAppMessage() { return { imageUrl: this.data.v } } })'),
  'readFile': running('wx.getFileSystemManager().readFile({ filePath: v })'),
}
for (const [asker, files] of Object.entries(OPEN)) {
  test(`${asker} could ask for any asset, unless the user says otherwise`, () => {
    const dir = app(files)
    assert.deepEqual([homesOf(place(dir, ...SMALLEST), 'GOLD'), homesOf(place(dir, CONSENT), 'GOLD')], [[''], ['shop']])
  })
}

const BOUNDED = {
  'a path on a server': inMain('<image src="https://example.com/{{v}}"/>'),
  'a path in another directory': { ...inMain('<image src="/icons/{{v}}"/>'), 'icons/a.png': 'a' },
  'another extension': inMain('<image src="{{v}}.jpg"/>'),
  'calls that take no path': running(`wx.request({ url: v }); wx.showToast({ title: v, icon: 'none' }); wx.navigateTo({ url: v })`),
}
for (const [asker, files] of Object.entries(BOUNDED)) {
  test(`${asker} keeps no image in main`, () => assert.deepEqual(homesOf(place(app(files)), 'GOLD'), ['shop']))
}

const BUILT = [
  "getApp().base + 'img/badges/' + v + '.png'", '`${getApp().base}/img/badges/${v}`', "'/img/' + v.kind + '/' + v.name + '.png'", "'/img/badges/silver.png'.replace('silver', v)",
  "'/img/%s/%s.png'.replace('%s', 'badges').replace('%s', v)", "['img', 'badges', v].join('/')", "'/img/badges'.concat('/', v)", "v + '/gold.png'", "'../../img/badges/' + v",
]
for (const path of BUILT) {
  test(`even with consent, an image stays that main could name by ${path}`, () => {
    assert.ok(exists(place(app(running(`getApp().picture = ${path}`)), CONSENT, ...SMALLEST), BADGE))
  })
}

test('`why` names the computed path, and the flag', () => {
  mentions(succeeds(['why', BADGE, app(inMain('<image src="{{v}}"/>'))]).stdout, `${PAGE}.wxml:1:13`, CONSENT)
})

test('moveAssets frees what its globs name, and refuses one that names nothing', () => {
  const files = { ...inMain('<image src="{{v}}"/>'), 'shop/p.wxml': `<image src="/${BADGE}"/><image src="/art/a.png"/>`, 'art/a.png': 'ART' }
  const out = place(app({ ...files, ...config({ moveAssets: 'art' }) }))
  assert.deepEqual([homesOf(out, 'GOLD'), homesOf(out, 'ART'), imagesOf(out, 'shop/p')], [[''], ['shop'], ['GOLD', 'ART']])
  refusesProject({ 'app.js': 'App({})', 'art/a.png': 'a', ...config({ moveAssets: ['atr/a.png'] }) }, 'moveAssets', 'atr/a.png', 'art/a.png')
  refusesProject({ 'app.js': 'App({})', ...config({ moveAssets: 1 }) }, 'vpt.config.json:1', 'true, false, or a list of globs')
})

test('a refusal gives the bytes that consent would free, and names a large asset that nothing does', () => {
  const large = { ...inMain('<image src="{{v}}"/>'), ...unit('shop/p', 'Page({})'), ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }] }), 'app.js': 'App({})' }
  const files = { ...large, 'shop/p.wxml': '<image src="/a.png"/>', 'a.png': 'a'.repeat(1_000_000), 'tour.gif': 'b'.repeat(1_200_000) }
  refusesProject(files, /--move-assets or set `moveAssets`: that frees 1,000,0\d\d bytes/, 'nothing names tour.gif (1,200,000 bytes)')
})

const showing = (route, wxml, js = '') => ({
  'shop/p.json': JSON.stringify({ usingComponents: { c: `/${route}` } }), 'shop/p.wxml': '<c/>', ...component(route, `Component({ d: ${bulk(5000)}, ${js} })`), [`${route}.wxml`]: wxml,
})

for (const route of ['ui/picture/index', 'ui/picture', 'ui/deep/er/picture/index', 'miniprogram_npm/kit/picture/index']) {
  test(`${route} shows a relative path from the server after it has moved`, () => {
    const out = place(app(showing(route, '<image src="{{v}}"/>'))), moved = componentOf(out, 'shop/p', 'c')
    const v = '../'.repeat(route.split('/').length - 1) + BADGE
    assert.deepEqual([packages(out).of(moved), imagesOf(out, moved, { v })], ['shop', ['GOLD']])
  })
}

test('such a component takes its own images along, and finds both kinds', () => {
  const out = place(app({ ...showing('ui/picture/index', '<image src="{{v}}"/>'), 'ui/picture/icons/up.png': 'UP' })), moved = componentOf(out, 'shop/p', 'c')
  assert.deepEqual(['icons/up.png', `../../${BADGE}`].flatMap(v => imagesOf(out, moved, { v })), ['UP', 'GOLD'])
  assert.deepEqual([homesOf(out, 'UP'), homesOf(out, 'GOLD')], [['shop'], ['']])
})

test('it stays if a path could lead to an image beside its directory, or its subpackage lies deeper than it does', () => {
  const beside = app({ ...showing('ui/picture/index', '<image src="{{v}}"/>'), 'ui/shared.png': 'SHARED' })
  assert.equal(componentOf(place(beside), 'shop/p', 'c'), 'ui/picture/index')
  const deep = app({
    ...unit('a/b/p', 'Page({})', { usingComponents: { c: '/ui/c' } }), ...component('ui/c', `Component({ d: ${bulk(5000)} })`), 'ui/c.wxml': '<image src="{{v}}"/>',
  }, { subPackages: [{ root: 'a/b', pages: ['p'] }] })
  assert.equal(componentOf(place(deep), 'a/b/p', 'c'), 'ui/c')
  mentions(succeeds(['why', 'ui/c.js', deep]).stdout, 'relative path')
})

test("a directory that holds two components is neither's own", () => {
  const two = { ...showing('ui/a', '<b/><image src="up.png"/>'), 'ui/a.json': '{ "component": true, "usingComponents": { "b": "./b" } }', ...component('ui/b', 'Component({})') }
  assert.deepEqual(homesOf(place(app({ ...two, ...inMain('<image src="{{v}}"/>'), 'ui/up.png': 'UP' })), 'UP'), [''])
})

test("a page takes its own images along, unless another names them", () => {
  const files = { ...inMain('<image src="{{v}}"/>'), ...unit('pages/cart/index', `Page({ d: ${bulk(5000)} })`), 'pages/cart/empty.png': 'EMPTY' }
  const homeWith = more => homesOf(place(app({ ...files, ...more }, { pages: [PAGE, 'pages/cart/index'] }), ...SMALLEST), 'EMPTY')
  assert.deepEqual([homeWith({}), homeWith({ 'shop/p.wxml': '<image src="/pages/cart/empty.png"/>' })], [['pages/cart'], ['']])
})

test('a global component that nothing shows is left out with its own images', () => {
  const out = place(app({ ...component('ui/toast/index', 'Component({})'), 'ui/toast/ok.png': 'OK' }, { usingComponents: { toast: '/ui/toast/index' } }))
  assert.deepEqual(homesOf(out, 'OK'), [])
})

test('a url() that is rewritten stays one token', () => {
  const out = place(app({ 'shop/p.wxss': '.a { background: url(/my%20art%20%281%29/a.png) }', 'my art (1)/a.png': 'ART' }))
  const [, url] = /url\(([^\s()]+)\)/.exec(read(out, 'shop/p.wxss'))
  assert.deepEqual([read(out, reach(out, 'shop/p', decodeURIComponent(url))), homesOf(out, 'ART')], ['ART', ['shop']])
})

test("a worker's wasm keeps its path, since only scripts ship from the workers' directory", t => {
  const out = place(app({ 'workers/w.js': `WXWebAssembly.instantiate('/core.wasm')`, 'core.wasm': 'WASM' }, { workers: 'workers' })), asked = []
  launch(t, out).runWorker('workers/w.js', { WXWebAssembly: { instantiate: file => asked.push(file) } })
  assert.deepEqual([asked, homesOf(out, 'WASM')], [['/core.wasm'], ['']])
})

test("naming a component by its directory, or a subpackage by its root, exposes none of their images", () => {
  const out = place(project({
    'app.js': 'App({})', ...appJson({ subPackages: [{ root: 'ui/shop', pages: ['p'] }] }), [`${PAGE}.wxml`]: '<image src="{{url}}"/>',
    ...unit('ui/shop/p', 'Page({})', { usingComponents: { c: '../shopper' } }), 'ui/shop/p.wxml': '<c/>',
    ...component('ui/shopper/index', 'Component({})'), 'ui/shopper/index.wxml': '<image src="./play.png"/>', 'ui/shopper/play.png': 'PLAY',
  }))
  assert.deepEqual(homesOf(out, 'PLAY'), ['ui/shop'])
})
