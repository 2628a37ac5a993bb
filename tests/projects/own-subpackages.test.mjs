// The user's own subpackages, workers and other entries keep working.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import {
  PAGE, appJson, holders, homeOf, launch, lazyApp, packages, padding, place, placeInPlace, project, read, refusesProject,
  scratch, shipped, start, subpackages, unit, write,
} from '../support/index.mjs'

const OWN = [{ root: 'shop', pages: ['cart'] }, { root: 'user/', name: 'u', pages: ['me'] }]
const PRELOAD = { [PAGE]: { network: 'all', packages: ['u', 'shop'] } }
const shop = key => ({
  ...appJson({ [key]: OWN, preloadRule: PRELOAD }),
  'app.js': `App({ load: () => import('./common/lazy.js') })`,
  ...unit('shop/cart', `import { only } from '../common/only.js'; import { both } from '../common/both.js'; Page({ only, both }); export const own = 'own'`),
  ...unit('user/me', `import { both } from '../common/both.js'; Page({ both })`),
  'common/only.js': `export const only = ['ONLY_MARK']`,
  'common/both.js': `export const both = ['BOTH_MARK']`,
  'common/lazy.js': `export { only } from './only.js'; export { both } from './both.js'; export { own } from '../shop/cart.js'`,
})

for (const key of ['subPackages', 'subpackages']) {
  test(`${key}: roots, names, routes and preloadRule stay, and a chunk goes to its only user`, async t => {
    const out = place(project(shop(key))), host = launch(t, out)
    assert.deepEqual([host.config[key].slice(0, 2), host.config.preloadRule, subpackages(out).length], [OWN, PRELOAD, 3])
    assert.deepEqual([homeOf(out, 'ONLY_MARK'), homeOf(out, 'BOTH_MARK')], ['shop', ''])
    const me = await host.openPage('user/me')
    assert.deepEqual(host.stats.downloads.map(download => download.package), ['user'])
    assert.equal((await host.openPage('shop/cart')).both, me.both)
  })
}

for (const first of ['page', 'chunk']) {
  test(`a lazy chunk imports from a page subpackage, when the ${first} loads first`, async t => {
    const host = start(t, shop('subPackages'))
    if (first === 'chunk') await host.app.load()
    const [cart, lazy] = [await host.openPage('shop/cart'), await host.app.load()]
    assert.ok(lazy.only === cart.only && lazy.both === cart.both)
    assert.equal(lazy.own, 'own')
  })
}

test('a chunk that the bundler put under a root goes to main if main needs it', async t => {
  const out = place(project({
    ...appJson({ subPackages: [OWN[0]] }),
    'app.js': `import { v } from './shop/v.js'; App({ v })`,
    ...unit('shop/cart', `import { v } from './v.js'; Page({ v })`),
    'shop/v.js': `export const v = ['V_MARK']`,
  }))
  const host = launch(t, out)
  assert.equal(homeOf(out, 'V_MARK'), '')
  assert.equal((await host.openPage('shop/cart')).v, host.app.v)
})

test("a user's subpackage may have the root sub", async t => {
  const host = start(t, { ...lazyApp(), ...appJson({ subPackages: [{ root: 'sub', pages: ['p'] }] }), ...unit('sub/p', 'export default { v: 1 }') })
  assert.deepEqual([(await host.openPage('sub/p')).v, (await host.app.load()).mark], [1, 'LAZY_MARK'])
})

test('a hand-written code-only subpackage survives', async t => {
  const out = place(project({
    ...appJson({ subPackages: [{ root: 'legacy', pages: [] }] }),
    'app.js': `App({ load: () => require.async('./legacy/x.js') }); export {}`,
    'legacy/x.js': 'module.exports = { x: 1 }',
  }))
  assert.deepEqual(subpackages(out), [{ root: 'legacy', pages: [] }])
  assert.equal((await launch(t, out).app.load()).x, 1)
})

const SOLO = {
  ...appJson({ subPackages: [{ root: 'solo', pages: ['p'], independent: true }] }),
  'app.js': `import { box } from './common/box.js'; App({ box })`,
  ...unit('solo/p', `import { box } from '../common/box.js'; Page({ box, load: () => import('../common/lazy.js') })`),
  'common/box.js': `export const box = new class { #v = 'BOX_MARK'; v = this.#v }`,
  'common/lazy.js': `export { box } from './box.js'`,
}

test('an independent subpackage has its own runtime and copies, and runs nothing of main', async t => {
  const out = place(project(SOLO)), host = launch(t, out), before = host.stats.required.length
  assert.deepEqual(holders(out, 'BOX_MARK').map(packages(out).of).sort(), ['', 'solo'])
  const page = await host.openPage('solo/p')
  assert.equal(page.box.v, 'BOX_MARK')
  assert.notEqual(page.box, host.app.box)
  assert.equal((await page.load()).box, page.box)
  assert.deepEqual(host.stats.required.slice(before).filter(file => host.packageOf(file) === ''), [])
})

for (const workers of ['workers', { path: 'workers', isSubpackage: true }]) {
  test(`a worker runs on its own: ${JSON.stringify(workers)}`, t => {
    const out = place(project({
      ...appJson({ workers }),
      'app.js': `import { v } from './common/v.js'; App({ v })`,
      'workers/main.js': `import { v } from '../common/v.js'; import { w } from './lib/w.js'; worker.postMessage(v + w)`,
      'workers/lib/w.js': 'export const w = 1',
      'common/v.js': 'export const v = new class { #v = 9; v = this.#v }().v',
    }))
    const messages = [], host = launch(t, out)
    host.runWorker('workers/main.js', { worker: { postMessage: message => messages.push(message) } })
    assert.deepEqual([messages, host.app.v, host.config.workers], [[10], 9, workers])
    assertEdition(out, 2018)
  })
}

// The model loads none of these by itself, so a page names each one.
test('the tab bar, the app bar and the default of a generic are entries', async t => {
  const routes = ['custom-tab-bar/index', 'app-bar/index', 'ui/fallback']
  const out = place(project({
    'app.js': 'App({})',
    ...unit(PAGE, 'Page({})', { usingComponents: { list: '/ui/list' } }),
    ...unit('ui/list', 'Component({})', { component: true, componentGenerics: { item: { default: './fallback' }, other: true } }),
    ...Object.assign(...routes.map(route => unit(route, `import { v } from '../v.js'; export default { v }`, { component: true }))),
    'v.js': 'export const v = 4',
  }))
  write(out, { [`${PAGE}.json`]: JSON.stringify({ usingComponents: Object.fromEntries(routes.map((route, i) => [`c${i}`, `/${route}`])) }) })
  const host = launch(t, out)
  await host.openPage(PAGE)
  assert.deepEqual(routes.map(route => host.definitions.get(route).options.v), [4, 4, 4])
})

test("a subpackage's entry and a plugin's export are entries", async t => {
  const out = place(project({
    ...appJson({ plugins: { p: { version: '1', provider: 'wx0', export: 'for-plugin.js' } }, subPackages: [{ ...OWN[0], entry: 'setup.js' }] }),
    'app.js': 'App({})',
    ...unit('shop/cart', 'Page({})'),
    'shop/setup.js': `import { v } from '../v.js'; global.setUp = v`,
    'for-plugin.js': `export { v } from './v.js'`,
    'v.js': 'export const v = 4',
  }))
  write(out, { 'shop/cart.js': `require('./setup.js'); Page({ exported: require('../for-plugin.js') })` })
  const host = launch(t, out)
  assert.deepEqual([(await host.openPage('shop/cart')).exported.v, host.globalThis.global.setUp], [4, 4])
})

test("the project's root may be given, and files beside the app stay as they are", async t => {
  const app = { ...appJson(), ...unit(PAGE, 'Page({})'), ...lazyApp() }, cloud = 'export const main = event => event?.id'
  const dir = scratch('project')
  write(path.join(dir, 'mini'), app)
  write(dir, { 'project.config.json': '{ "miniprogramRoot": "mini/" }', 'cloud/index.js': cloud })
  for (const out of [place(dir), placeInPlace(dir, '--in-place')]) {
    assert.equal((await launch(t, path.join(out, 'mini')).app.load()).mark, 'LAZY_MARK')
    assert.equal(read(out, 'cloud/index.js'), cloud)
  }
})

test('placing such layouts again changes nothing', () => {
  for (const input of [shop('subpackages'), SOLO]) {
    const dir = project(input), expected = shipped(place(dir))
    assert.deepEqual(shipped(placeInPlace(placeInPlace(dir))), expected)
  }
})

test('two pages that register from one chunk are refused', () => {
  refusesProject({
    ...appJson({ pages: [PAGE, 'pages/j/index'] }),
    'app.js': 'App({})',
    [`${PAGE}.js`]: `import '../../pages.js'`,
    ...unit('pages/j/index', `import '../../pages.js'`),
    'pages.js': 'Page({ i: 1 }); Page({ j: 1 }); export {}',
  }, 'pages.js', PAGE, 'pages/j/index', /chunk/i)
})

test('an independent subpackage that is too large for its lazy code still runs nothing of main', async t => {
  const out = place(project({
    ...SOLO, ...unit('solo/p', `Page({ load: () => Promise.all([import('./a.js'), import('./b.js')]) })`),
    'solo/a.js': `export const v = 1; ${padding(3000)}`, 'solo/b.js': `export const v = 2; ${padding(3000)}`,
  }), '--budget', '4000')
  const host = launch(t, out, { startsAlone: true })
  assert.deepEqual((await (await host.openPage('solo/p')).load()).map(module => module.v).join(), '1,2')
  assert.deepEqual([host.app, host.stats.downloads.length], [undefined, 3])
})

test("ext.json's pages are entries, and its own list of subpackages gets the generated ones", async t => {
  const host = start(t, {
    ...lazyApp(), ...unit('extra', 'export default { v: 1 }'), ...unit('shop/cart', 'export default { v: 2 }'),
    'ext.json': JSON.stringify({ extEnable: true, pages: [PAGE, 'extra'], subPackages: [OWN[0]] }),
  })
  assert.deepEqual([(await host.openPage('extra')).v, (await host.openPage('shop/cart')).v, (await host.app.load()).mark], [1, 2, 'LAZY_MARK'])
})

const FURTHER_ENTRIES = {
  'functional-pages/request-payment': { functionalPages: { independent: true } },
  'open/index': { openDataContext: 'open' },
  'cards/card': { subPackages: [{ root: 'cards', pages: [], independent: true }], accountCardPackage: { root: 'cards', cardList: [{ componentPath: 'card' }] } },
  'skills/order/index': { agent: { skills: [{ path: 'skills/order' }] } },
}
for (const [route, config] of Object.entries(FURTHER_ENTRIES)) {
  test(`${route} is an entry, and ships with what it imports`, () => {
    const specifier = path.posix.relative(path.posix.dirname(route), 'v.js')
    const out = place(project({ ...appJson(config), 'app.js': 'App({})', [`${route}.js`]: `import { v } from '${specifier}'; export default { v }`, 'v.js': `export const v = 'V_MARK'` }))
    assert.match(read(out, `${route}.js`), /importSync/)
    assert.equal(holders(out, 'V_MARK').length, 1)
  })
}

test('a placeholder in app.json, a library for one subpackage and a rule for the page of a plugin are accepted', async t => {
  const host = start(t, {
    ...appJson({
      subPackages: [{ ...OWN[0], useExtendedLib: { weui: true } }], componentPlaceholder: { far: 'view' }, preloadRule: { '__plugin__/wx0/pages/x': { packages: ['shop'] } },
    }),
    'app.js': 'App({})', ...unit(PAGE, 'Page({})', { usingComponents: { far: '/shop/far' } }), ...unit('shop/far', 'Component({ v: 1 })', { component: true }),
    ...unit('shop/cart', 'Page({})', { usingComponents: { dialog: 'weui-miniprogram/dialog/dialog' } }),
  })
  await host.openPage(PAGE)
  assert.equal(host.definitions.get('shop/far').options.v, 1)
})

test("under lazyCodeLoading a page's code stays in its own file, unless another module imports it", async t => {
  const out = place(project({
    ...appJson({ pages: [PAGE, 'other'], lazyCodeLoading: 'requiredComponents' }), 'app.js': `import { v } from './other.js'; App({ v })`,
    [`${PAGE}.js`]: `import { v } from '../../other.js'; export default { v, own: 'OWN_MARK' }`, ...unit('other', `export const v = []; Page({ v })`),
  }))
  const host = launch(t, out)
  assert.deepEqual(holders(out, 'OWN_MARK'), [`${PAGE}.js`])
  assert.ok((await host.openPage(PAGE)).v === host.app.v && (await host.openPage('other')).v === host.app.v)
})
