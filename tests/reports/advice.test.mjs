// Each piece of advice does what it says. ADVISED_APPS=100 tries more seeded apps, and PROJECTS=DIR,DIR real ones.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertKeptPromise, changesOf, demandsOf, fileInMain, planOf } from '../support/advice.mjs'
import { generateApp } from '../support/apps/generate.mjs'
import { PAGE, appJson, component, mentions, project, projectFile, scratch, succeeds, unit, write } from '../support/index.mjs'
import { photo, png } from '../support/pictures.mjs'

const { ADVISED_APPS = 6, PROJECTS } = process.env
const SMALLEST = { 'vpt.config.json': '{ "mainBudget": 0 }' }
const ME = 'pages/me/index'

const text = bytes => `'${'x'.repeat(bytes)}'`
const library = bytes => `var table = ${text(bytes)}; exports.find = function (query) { return table.indexOf(query) }`
const native = files => project({ ...projectFile({ es6: true, enhance: true }), 'app.js': 'App({})', ...files })
const withTabs = (tabs, others = [], icon = {}) => appJson({ pages: [...tabs, ...others], tabBar: { list: tabs.map(pagePath => ({ pagePath, text: 'Tab', ...icon })) } })

/** The change that vpt offers for `file` of an app of `files` must ask for `demands`, and take that file out of main. */
function assertFrees(files, file, demands, edited) {
  const dir = native(files), before = planOf(dir), { change } = fileInMain(before, file)
  assert.equal(change && demandsOf(change), demands)
  const after = assertKeptPromise(dir, before, change, edited)
  assert.equal(fileInMain(after, file), undefined)
  return { dir, before, change, after }
}

function assertSettingsKeepPromises(dir) {
  const plan = planOf(dir), settings = changesOf(plan).filter(change => !change.edits.length)
  for (const change of settings) assertKeptPromise(dir, plan, change)
  return settings.length
}

test('on seeded apps, each setting frees exactly what was promised', () => {
  let tried = 0
  for (let seed = 1; seed <= Number(ADVISED_APPS); seed++) {
    const dir = scratch('project')
    write(dir, generateApp(seed).files)
    tried += assertSettingsKeepPromises(dir)
  }
  assert.ok(tried >= Number(ADVISED_APPS), `only ${tried} changes were offered`)
})

for (const dir of PROJECTS?.split(',') ?? []) {
  test(`on ${dir}, each setting frees exactly what was promised`, t => t.diagnostic(`${assertSettingsKeepPromises(dir)} changes`))
}

test('a setting comes before an edit', () => {
  const page = `const chart = require('../../lib/chart.js')\nPage({ onLoad() { chart.find() } })`
  assertFrees({ 'lib/chart.js': library(300_000), ...unit(PAGE, page) }, 'lib/chart.js', 'async')
})

test('the flags for a second async library keep the first, and free what was promised', () => {
  const dir = native({
    'lib/a.js': library(200_000), 'lib/b.js': library(300_000), 'vpt.config.json': '{ "async": ["lib/a.js"] }',
    ...unit(PAGE, `const a = require('../../lib/a.js'), b = require('../../lib/b.js')\nPage({ onLoad() { a.find(); b.find() } })`),
  })
  const before = planOf(dir), { text, bytes } = fileInMain(before, 'lib/b.js').change
  const after = planOf(dir, ...text.match(/pass (.*) or set/)[1].split(' '))
  assert.equal(before.packages[0].bytes - after.packages[0].bytes, bytes)
})

test('a glob of keepInMain is given up, and the others are kept', () => {
  const { change } = assertFrees({
    ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }] }), ...unit('shop/p', `Page({ all: [require('../lib/a.js'), require('../lib/b.js')] })`),
    'lib/a.js': library(30_000), 'lib/b.js': library(1000), 'vpt.config.json': '{ "keepInMain": ["lib/a.js", "lib/b.js"] }',
  }, 'lib/a.js', 'keepInMain')
  assert.deepEqual(change.settings, { keepInMain: ['lib/b.js'] })
})

test('a component that may come late is listed under components', () => {
  assertFrees({
    ...unit(PAGE, 'Page({})', { usingComponents: { 'map-view': '/ui/map' } }), [`${PAGE}.wxml`]: '<map-view/>',
    ...component('ui/map', `Component({ data: { own: ${text(40_000)} } })`),
  }, 'ui/map.js', 'components')
})

test('where no setting will do, every place to edit is listed', () => {
  const eager = up => `// A remark.\nconst sdk = require('${up}lib/sdk.js')\nconst at = sdk.find('x')\n`
  const lazy = (up, register) => `${register}({ async find() { return (await import('${up}lib/sdk.js')).find('x') } })`
  const { dir } = assertFrees(
    { ...withTabs([PAGE, ME]), 'lib/sdk.js': library(400_000), 'app.js': `${eager('./')}App({})`, ...unit(PAGE, `${eager('../../')}Page({})`), ...unit(ME, `${eager('../../')}Page({})`) },
    'lib/sdk.js', `app.js:2 ${PAGE}.js:2 ${ME}.js:2`,
    { 'app.js': lazy('./', 'App'), [`${PAGE}.js`]: lazy('../../', 'Page'), [`${ME}.js`]: lazy('../../', 'Page') },
  )
  mentions(succeeds(['why', 'sdk.js', dir]).stdout, 'import()', 'app.js:2', `${PAGE}.js:2`, `${ME}.js:2`)
})

test('an edit is named by its path from the root of the project', () => {
  const dir = scratch('project')
  write(dir, {
    ...projectFile({ es6: true }, { miniprogramRoot: 'mini/' }), 'mini/app.json': appJson()['app.json'], ...unit(`mini/${PAGE}`, 'Page({})'),
    'mini/app.js': `const at = require('./sdk.js').find('x')\nApp({})`, 'mini/sdk.js': library(100_000),
  })
  assert.deepEqual(planOf(dir).changes.map(demandsOf), ['mini/app.js:1'])
})

test('no edit is in built npm code', () => {
  const plan = planOf(native({
    'app.js': `const at = require('outer').find('x')\nApp({})`,
    'miniprogram_npm/outer/index.js': `exports.find = require('inner').find`, 'miniprogram_npm/inner/index.js': library(100_000),
  }))
  assert.deepEqual(changesOf(plan).map(demandsOf), ['app.js:1'])
})

test('the figure counts the pages that come back to main, and names them', () => {
  const routes = ['pages/a/index', 'pages/b/index']
  const { change } = assertFrees({
    ...appJson({ pages: [PAGE, ...routes] }), 'lib/chart.js': library(450_000),
    ...unit(PAGE, `const chart = require('../../lib/chart.js')\nPage({ own: ${text(1_000_000)}, onLoad() { chart.find() } })`),
    ...unit(routes[0], `Page({ own: ${text(270_000)} })`), ...unit(routes[1], `Page({ own: ${text(310_000)} })`),
  }, 'lib/chart.js', 'async')
  assert.ok(change.pages.length === 1 && change.bytes < 200_000, JSON.stringify(change))
})

const BESIDE_A_TAB = { ...SMALLEST, ...withTabs([PAGE, ME], ['pages/me/orders']), ...unit('pages/me/orders', `Page({ own: ${text(90_000)} })`) }

test('a page beside a tab is told to move, with each mention of its route', () => {
  const opening = route => `Page({\n  open() { wx.navigateTo({ url: '/${route}?all=1' }) },\n})`, moved = 'pages/me/more/orders'
  const dir = native({ ...BESIDE_A_TAB, ...unit(ME, opening('pages/me/orders')) }), before = planOf(dir)
  const { change } = fileInMain(before, 'pages/me/orders.js')
  assert.equal(demandsOf(change), `app.json:1 ${ME}.js:2 pages/me/orders.js pages/me/orders.json pages/me/orders.wxml`)
  const after = assertKeptPromise(dir, before, change, {
    ...withTabs([PAGE, ME], [moved]), ...unit(ME, opening(moved)), ...unit(moved, `Page({ own: ${text(90_000)} })`),
    'pages/me/orders.js': null, 'pages/me/orders.json': null, 'pages/me/orders.wxml': null,
  })
  assert.deepEqual(after.movedPages.map(page => page.route), [moved])
})

test('the summary and --json tell of pages that are stuck beside a tab', () => {
  const dir = native({ ...BESIDE_A_TAB, ...unit(ME, 'Page({})') }), [{ beside, routes, bytes }] = planOf(dir).stuckPages
  assert.deepEqual([beside, routes, Math.round(bytes / 1000)], [ME, ['pages/me/orders'], 90])
  mentions(succeeds(['place', dir, '--dry-run']).stdout, /Stuck pages.*\n +88\.0 KB +pages\/me\/orders +beside pages\/me\/index/)
})

test('a page whose sheet another imports is freed by a copy of that sheet', () => {
  const board = 'pages/board/index', rules = '.row { color: red }'
  const { before } = assertFrees({
    ...SMALLEST, ...appJson({ pages: [PAGE, board] }), ...unit(board, `Page({ own: ${text(90_000)} })`),
    [`${board}.wxss`]: rules, [`${PAGE}.wxss`]: `/* A remark. */\n@import '../board/index.wxss';`,
  }, `${board}.js`, `${PAGE}.wxss:2`, { [`${PAGE}.wxss`]: `@import '/shared/index.wxss';`, 'shared/index.wxss': rules })
  mentions(fileInMain(before, `${board}.js`).why, `${PAGE}.wxss:2`, '../board/index.wxss')
})

const WITH_AN_ICON = {
  ...SMALLEST, ...appJson({ pages: [PAGE, 'pages/cart/index'] }), 'app.js': `App({ icon: '/pages/cart/img/a.png' })`,
  ...unit('pages/cart/index', `Page({ own: ${text(90_000)} })`), 'pages/cart/index.wxml': '<view/>\n<image src="img/a.png"/>', 'pages/cart/img/a.png': 'a',
}

test('a page whose image main names is freed by moving that image', () => {
  assertFrees(WITH_AN_ICON, 'pages/cart/index.js', 'app.js:1 pages/cart/img/a.png pages/cart/index.wxml:2', {
    'app.js': `App({ icon: '/img/a.png' })`, 'pages/cart/index.wxml': '<image src="/img/a.png"/>', 'img/a.png': 'a', 'pages/cart/img/a.png': null,
  })
})

test('an image that a computed path may show is not told to move', () => {
  const plan = planOf(native({ ...WITH_AN_ICON, 'pages/cart/index.wxml': '<image src="img/{{name}}.png"/>' }))
  assert.equal(fileInMain(plan, 'pages/cart/index.js').change, null)
})

test('a page with an effect at launch is freed by lazyCodeLoading', () => {
  const pages = [PAGE, 'pages/feed/index']
  assertFrees(
    { ...SMALLEST, ...appJson({ pages }), ...unit(pages[1], `getApp().isReady = true\nPage({ own: ${text(90_000)} })`) },
    `${pages[1]}.js`, 'app.json:1', appJson({ pages, lazyCodeLoading: 'requiredComponents' }),
  )
})

test('a tab icon is not sent to a CDN, and lossy is not tried while there is room', () => {
  const dir = native({
    ...withTabs([PAGE, ME], [], { iconPath: 'img/tab.png' }), ...unit(ME, 'Page({})'), [`${PAGE}.wxml`]: '<image src="/img/tab.png"/><image src="/img/hero.png"/>',
    'img/tab.png': png(photo(1, 80, 80)), 'img/hero.png': png(photo(2, 120, 120)),
  })
  const plan = planOf(dir), cdn = changesOf(plan).find(change => change.settings.cdn)
  const after = assertKeptPromise(dir, plan, cdn)
  assert.deepEqual(['img/tab.png', 'img/hero.png'].map(file => Boolean(fileInMain(after, file))), [true, false])
  assert.equal(fileInMain(plan, 'img/tab.png').change, null)
  assert.deepEqual(changesOf(plan).filter(change => change.settings.lossy), [])
})

test('a guess at a computed path says so, with its place and text', () => {
  const dir = native({ 'badges/gold.png': 'x'.repeat(9000), ...unit(PAGE, `Page({\n  share(rank) { return { imageUrl: '/badges/' + rank + '.png' } },\n})`) })
  mentions(fileInMain(planOf(dir), 'badges/gold.png').why, `${PAGE}.js:2`, "'/badges/' + rank", 'guess')
})

test('each copy gives the reason of its own package, and why takes the flags of place', () => {
  const page = `Page({ lib: require('../lib/both.js') })`, subPackages = ['shop', 'user'].map(root => ({ root, pages: ['p'] }))
  const dir = native({ ...appJson({ subPackages }), ...unit('shop/p', page), ...unit('user/p', page), 'lib/both.js': library(30_000) })
  const reasons = planOf(dir, '--main-budget', '0').packages.slice(1).map(({ files }) => files.find(file => file.input === 'lib/both.js').why)
  assert.deepEqual(reasons.map(why => [...new Set(why.match(/(shop|user)\/p/g))]), [['shop/p'], ['user/p']])
  mentions(succeeds(['why', 'both.js', dir]).stdout, 'lies in main', '--main-budget 0')
  assert.doesNotMatch(succeeds(['why', 'both.js', dir, '--main-budget', '0']).stdout, /lies in main/)
})

// Each keeps a component that two subpackages use from being copied.
const SINGLES = {
  'a hidden registration': [{ 'ui/c.js': 'const register =\n  Component\nregister({})' }, 'ui/c.js:2:3 (`Component`)'],
  'a definitionFilter': [{ 'ui/c.js': 'Component({ behaviors: [Behavior({\n  definitionFilter() {},\n})] })' }, 'ui/c.js:2:3 (`definitionFilter() {}`)'],
  'wxs with state': [{ 'ui/c.wxml': '<wxs module="m">\nvar n = 0\nmodule.exports = function () { return n++ }\n</wxs>{{m()}}' }, 'ui/c.wxml:3:39 (`n++`)'],
}
for (const [cause, [files, place]] of Object.entries(SINGLES)) {
  test(`the reason for no copy cites ${cause}`, () => {
    const user = root => ({ ...unit(`${root}/p`, 'Page({})', { usingComponents: { c: '/ui/c' } }), [`${root}/p.wxml`]: '<c/>' })
    const dir = native({ ...SMALLEST, ...appJson({ subPackages: ['a', 'b'].map(root => ({ root, pages: ['p'] })) }), ...user('a'), ...user('b'), ...component('ui/c', 'Component({})'), ...files })
    mentions(fileInMain(planOf(dir), 'ui/c.js').why, place)
  })
}

test('a run tries only a few changes, and why tries one for any other file', () => {
  const names = Array.from({ length: 12 }, (_, index) => `lib/n${index}.js`)
  const dir = native({
    'app.js': `${names.map(name => `require('./${name}').find('x')`).join('\n')}\nApp({})`,
    ...Object.fromEntries(names.map((name, index) => [name, library(40_000 - index * 1000)])),
  })
  const plan = planOf(dir)
  assert.deepEqual([changesOf(plan).length, fileInMain(plan, names[11]).change], [3, null])
  mentions(succeeds(['why', names[11], dir]).stdout, 'import() at app.js:12', /frees 2\d,\d+ bytes/)
})
