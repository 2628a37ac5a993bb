// Pages leave main by themselves, and their routes do not change.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LIMIT, PAGE, appJson, component, homesOf, launch, mentions, packages, place, placeInPlace, project, read, subpackages, succeeds, tree, unit, write } from '../support/index.mjs'
import { imagesOf } from '../support/markup.mjs'

const SMALLEST = ['--main-budget', '0']
const CART = 'pages/cart/index'
const config = out => JSON.parse(read(out, 'app.json'))
const routeOf = name => `pages/${name}/index`
const page = (route, bytes, more = '') => unit(route, `Page({ v: '${route}', filler: '${'x'.repeat(bytes)}', ${more} })`)
const opens = (...routes) => `go() { ${routes.map(route => `wx.navigateTo({ url: '/${route}?id=' + this.id })`).join(';')} }`
const app = (routes, bytes, files, more) => project({
  ...appJson({ pages: [PAGE, ...routes], ...more }), 'app.js': 'App({ store: {} })', ...Object.assign({}, ...routes.map(route => page(route, bytes))), ...files,
})
const moved = out => subpackages(out).flatMap(sub => sub.pages.map(name => `${sub.root}/${name}`))

test('an app of 5 MB with no subpackage uploads, and no more pages move than must', async t => {
  const routes = Array.from({ length: 10 }, (_, index) => routeOf(`p${index}`)), out = place(app(routes, 490_000))
  assert.deepEqual([moved(out).length, [...config(out).pages, ...moved(out)].sort()], [7, [PAGE, ...routes].sort()])
  assert.ok([...packages(out).bytes.values()].every(bytes => bytes <= 1_500_000))
  for (const route of routes) assert.equal((await launch(t, out).openPage(route)).v, route)
})

test('pages far from the start are the first to move', () => {
  const [near, middle, far] = ['c', 'a', 'b'].map(routeOf)
  const chain = { ...page(PAGE, 0, opens(near)), ...page(near, 600_000, opens(middle)), ...page(middle, 600_000), [`${middle}.wxml`]: '<navigator url="../b/index"/>' }
  const dir = app([middle, far, near], 600_000, chain)
  assert.deepEqual([moved(place(dir)), moved(place(dir, '--main-budget', '700000'))], [[far], [middle, far]])
})

test('pages that lead to one another share a root, and strangers do not', () => {
  const flow = ['order/list', 'order/detail', 'order/pay'].map(routeOf), strangers = ['more/a', 'more/b'].map(routeOf)
  const links = { ...page(flow[0], 50_000, opens(flow[1])), ...page(flow[1], 50_000, opens(flow[2])) }
  const roots = subpackages(place(app([...flow, ...strangers], 50_000, links), ...SMALLEST)).map(sub => sub.root)
  assert.deepEqual(roots, ['pages/more/a', 'pages/more/b', 'pages/order'])
})

test("each page preloads those that it opens, nearest first, after the user's own rules", () => {
  const routes = ['a', 'b', 'c', 'd'].map(routeOf), [a, b, c, d] = routes
  const files = { ...page(PAGE, 0, opens(b, a, c)), ...page(a, 600_000, opens(d)), ...page('own/p', 600_000) }
  const more = { subPackages: [{ root: 'own', pages: ['p'] }], preloadRule: { [PAGE]: { network: 'wifi', packages: ['own'] } } }
  const { preloadRule } = config(place(app(routes, 600_000, files, more), ...SMALLEST))
  assert.deepEqual([preloadRule[PAGE].network, preloadRule[PAGE].packages.toSorted()], ['wifi', ['own', 'pages/a', 'pages/b']])
  assert.deepEqual([preloadRule[a], Object.keys(preloadRule)], [{ network: 'all', packages: ['pages/d'] }, [PAGE, a]])
})

test('a list of routes that every page has does not fill main with rules', () => {
  const routes = Array.from({ length: 30 }, (_, index) => routeOf(`p${index}`)), filler = `'${'x'.repeat(2000)}'`
  const inEach = code => Object.fromEntries(routes.map(route => [`${route}.js`, `Page({ filler: ${filler}, go: ${code} })`]))
  const shared = app(routes, 0, { ...inEach(`require('../../routes')`), 'routes.js': `exports.all = ${JSON.stringify(routes.map(route => `/${route}`))}` })
  assert.deepEqual(Object.keys(config(place(shared, ...SMALLEST)).preloadRule), [PAGE])
  const computed = config(place(app(routes, 0, inEach('name => wx.navigateTo({ url: `/pages/${name}/index` })')), ...SMALLEST))
  assert.deepEqual([...new Set(Object.values(computed.preloadRule).map(rule => rule.packages.length))], [6])
})

const cart = code => ({ [`${CART}.js`]: `${code}; Page({ filler: '${'x'.repeat(9000)}' })`, 'pages/cart/bus.js': 'const all = []; exports.on = name => all.push(name)', [`${PAGE}.js`]: `Page({ bus: require('../cart/bus') })` })

const EFFECTS = [
  'getApp().store.cart = 1', 'const { store } = getApp(); store.count++', `const bus = require('./bus'); bus.ready = true`, `import * as bus from './bus'; bus.on('x')`,
  'wx.onError(() => {})', 'Object.assign(getApp().store, { a: 1 })', 'leaked = 1', '(function () { delete getApp().store.a })()', 'function start() { wx.login() } start()',
]
for (const code of EFFECTS) {
  test(`a page stays that runs ${code}`, () => {
    assert.deepEqual(moved(place(app([CART], 0, cart(code)), ...SMALLEST)), [])
    assert.deepEqual(moved(place(app([CART], 0, cart(code), { lazyCodeLoading: 'requiredComponents' }), ...SMALLEST)), [CART])
  })
}

const HARMLESS = [
  `import './bus'`, `require('./bus')`, 'const app = getApp(), { store } = app, size = wx.getWindowInfo().width', `console.log('loading')`,
  'const years = []; for (let year = 1990; year < 2000; year++) years.push(year)', 'const table = {}; table.a = 1; let n; n = 2; exports.table = table',
  'function start() {} start()',
]
for (const code of HARMLESS) {
  test(`a page moves that runs ${code}`, () => assert.deepEqual(moved(place(app([CART], 0, cart(code)), ...SMALLEST)), [CART]))
}

test('so does one that a wrapper registers', () => {
  const files = { [`${CART}.js`]: `require('../../define')({ filler: '${'x'.repeat(9000)}' })`, 'define.js': 'module.exports = options => Page(options)' }
  assert.deepEqual(moved(place(app([CART], 0, files), ...SMALLEST)), [CART])
})

// Each has the files and the keys of app.json that keep the cart in main, and what `why` must say.
const STAYS = {
  'it is a tab': [{}, { tabBar: { list: [{ pagePath: PAGE }, { pagePath: CART }] } }, 'tabs'],
  'the app opens with it': [{}, { entryPagePath: CART }, 'first page'],
  'keepInMain names its route': [{ 'vpt.config.json': `{ "keepInMain": "${CART}" }` }, {}, 'keepInMain'],
  'ext.json lists pages': [{ 'ext.json': JSON.stringify({ extEnable: true, pages: [PAGE, CART] }) }, {}, 'ext.json'],
  'its script has an effect': [cart('getApp().store.a = 1'), {}, `${CART}.js:1:1`, 'lazyCodeLoading'],
  'a tab shares its directory': [page('pages/cart/tab', 0), { pages: [PAGE, CART, 'pages/cart/tab'], tabBar: { list: [{ pagePath: 'pages/cart/tab' }] } }, 'pages/cart/tab.js', 'directory of its own'],
  'a subpackage lies in its directory': [page('pages/cart/more/p', 0), { subPackages: [{ root: 'pages/cart/more', pages: ['p'] }] }, 'holds a subpackage'],
  'the path of an image beside it may be used anywhere': [{ 'app.js': `App({ icon: '/pages/cart/a.png' })`, 'pages/cart/a.png': 'a' }, {}, 'pages/cart/a.png', 'Move pages/cart/a.png out of pages/cart'],
  'main requires its script': [{ 'app.js': `App({ get: () => require('./${CART}') })` }, {}, 'app.js:1:26', 'needs'],
  'a relation leads out of its directory': [{
    [`${CART}.json`]: '{ "usingComponents": { "a": "./a", "b": "/ui/b" } }', ...component('pages/cart/a', `Component({ relations: { '../../ui/b': {} } })`), ...component('ui/b', 'Component({})'),
  }, {}, 'ui/b.js'],
}
for (const [reason, [files, more, ...told]] of Object.entries(STAYS)) {
  test(`a page stays if ${reason}, and why says so`, () => {
    const out = place(app([CART], 9000, files, more), ...SMALLEST)
    assert.ok(config(out).pages.includes(CART))
    mentions(succeeds(['why', `${CART}.js`, out]).stdout, ...told)
  })
}

test('what main needs from a moved directory goes back to main, and the rest keeps its path', async t => {
  const out = place(app([CART], 9000, {
    [`${PAGE}.wxml`]: '<image src="../cart/icons/{{n}}.png"/>', 'pages/cart/icons/1.png': 'ICON', [`${CART}.wxml`]: '<image src="icons/1.png"/><image src="own.png"/>', 'pages/cart/own.png': 'OWN',
  }), ...SMALLEST)
  assert.deepEqual([imagesOf(out, PAGE, { n: 1 }), imagesOf(out, CART), homesOf(out, 'ICON'), read(out, 'pages/cart/own.png')], [['ICON'], ['ICON', 'OWN'], [''], 'OWN'])
  assert.equal((await launch(t, out).openPage(CART)).v, CART)
})

test('more directories than there may be subpackages are joined, or else the largest move', () => {
  for (const dirOf of [index => `g${index % 10}/p${index}`, index => `p${index}`]) {
    const routes = Array.from({ length: 120 }, (_, index) => routeOf(dirOf(index))), out = place(app(routes, 20_000), ...SMALLEST)
    assert.ok(subpackages(out).length <= 100 && moved(out).length >= 100 && packages(out).bytes.get('') < LIMIT / 4)
  }
})

test('in place it can be done again and undone, even after an edit to app.json', () => {
  const dir = app([CART], 9000), before = tree(dir), placed = tree(placeInPlace(dir, ...SMALLEST))
  assert.deepEqual([moved(dir), tree(placeInPlace(dir, ...SMALLEST))], [[CART], placed])
  write(dir, { 'app.json': JSON.stringify({ ...config(dir), debug: true }) })
  succeeds(['restore', dir])
  assert.deepEqual([config(dir), Object.keys(tree(dir))], [{ pages: [PAGE, CART], debug: true }, Object.keys(before)])
})
