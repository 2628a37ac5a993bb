// A component that has moved, been copied or come late is the same component. The seeded apps render these; here is what may still move.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, component, homesOf, launch, mentions, place, project, projectFile, read, succeeds, unit } from '../support/index.mjs'

const SMALLEST = ['--main-budget', '0']
const part = (route, members = '', json) => component(route, `Component({ d: 'MARK_${route};${'x'.repeat(5000)}', ${members} })`, json)
const homes = (dir, route, ...flags) => homesOf(place(dir, ...flags), `MARK_${route};`)
const using = (usingComponents, componentPlaceholder) => ({ usingComponents, componentPlaceholder })
const app = (files, more) => project({
  ...projectFile({}), ...appJson({ subPackages: ['a', 'b'].map(root => ({ root, pages: ['p'] })), ...more }), 'app.js': 'App({})',
  ...unit('a/p', 'Page({})', using({ c: '/ui/c' })), 'a/p.wxml': '<c id="c" class="big"/>', ...unit('b/p', 'Page({})'), ...part('ui/c'), ...files,
})

// Each has what keeps the component in main, something like it that does not, and what `why` says.
const PAIRS = {
  'reads its `is`': [part('ui/c', 'methods: { f() { return this.is } }'), part('ui/c', 'methods: { f(a) { return Object.is(a, this.data.isOn) } }'), '`is`'],
  'takes its `is` apart': [part('ui/c', 'attached() { const {\n is } = this }'), part('ui/c', 'attached() { const { id } = this }'), '`is`'],
  'is compared by its path': [
    { 'a/p.js': `Page({ f() { return this.selectComponent('#c').is === 'ui/c' } })` }, { 'a/p.js': `Page({ f() { return this.selectComponent('#c').is === 'ui/other' } })` }, 'a/p.js',
  ],
  'is looked at by a page': [{ 'a/p.js': `Page({ f() { return this.selectComponent('#c').is.endsWith('c') } })` }, { 'a/p.js': 'Page({ f: reply => reply.is })' }, 'a/p.js'],
  'has a router': [part('ui/c', `attached() { const that = this; that.router.navigateTo({ url: './a' }) }`), part('ui/c', `attached() { this.pageRouter.navigateBack() }`), 'router'],
  'has a behavior that reads `is`': [
    { ...part('ui/c', `behaviors: [require('./b')]`), 'ui/b.js': 'module.exports = Behavior({ attached() { console.log(this.is) } })' },
    { ...part('ui/c', `behaviors: [require('./b')]`), 'ui/b.js': 'module.exports = Behavior({})' }, 'ui/b.js',
  ],
  'is selected by its path': [{ 'app.wxss': '[is$="/c"] { top: 0 }' }, { 'app.wxss': '[is="ui/other"], [id="ui/c"] { top: 0 }' }, 'app.wxss'],
  'has a :host rule that app.wxss overrides': [
    { 'ui/c.wxss': ':host { margin-top: 0 }', 'app.wxss': '.big { margin: 1px }' }, { 'ui/c.wxss': ':host { margin-top: 0 }', 'app.wxss': '.small { margin: 1px } .big { color: red }' }, ':host',
  ],
}
for (const [name, [keeping, harmless, told]] of Object.entries(PAIRS)) {
  test(`a component stays if it ${name}, and not for what only looks so`, () => {
    const dir = app(keeping)
    assert.deepEqual([homes(dir, 'ui/c', ...SMALLEST), homes(app(harmless), 'ui/c')], [[''], ['a']])
    mentions(succeeds(['why', 'ui/c.js', dir]).stdout, told)
  })
}

test('a component with a definitionFilter moves to one subpackage, and is not copied to two', () => {
  const files = { ...part('ui/c', `behaviors: [require('./b')]`), 'ui/b.js': 'module.exports = Behavior({ definitionFilter(options) { options.data = {} } })' }
  const shared = app({ ...files, ...unit('b/p', 'Page({})', using({ c: '/ui/c' })) })
  assert.deepEqual([homes(app(files), 'ui/c'), homes(shared, 'ui/c', ...SMALLEST)], [['a'], ['']])
})

test("what a copied component's options hold of the app's own is the same object in each copy", async t => {
  const files = { ...part('ui/c', 'store: { count: 0 }'), ...unit('b/p', 'Page({})', using({ c: '/ui/c' })) }
  const out = place(app(files), ...SMALLEST), host = launch(t, out)
  for (const route of ['a/p', 'b/p']) await host.openPage(route)
  const [first, second] = ['a', 'b'].map(root => host.definitions.get(`${root}/vpt/moved/ui/c`).options)
  assert.equal(first.store, second.store)
})

test('wxs is copied only if it keeps no state', () => {
  const homesOfWxs = body => homesOf(place(app({
    'a/p.wxml': '<wxs src="/m.wxs" module="m"/>', 'b/p.wxml': '<wxs src="/m.wxs" module="m"/>',
    'm.wxs': `var count = 0, seen = [], mark = 'WXS${'x'.repeat(5000)}'; module.exports.f = function (v) { ${body} }`,
  }), ...SMALLEST), 'WXS')
  for (const body of ['return ++count', 'seen.push(v)', 'var all = seen; all[v] = 1']) assert.deepEqual(homesOfWxs(body), [''], body)
  assert.deepEqual(homesOfWxs('var all = []; all.push(v, count); v.seen = true; return all'), ['a', 'b'])
})

const GLOBAL_SHEETS = { 'page { color: red }': '', '@keyframes spin { to { top: 0 } }': '', '@font-face { font-family: icons }': '', '.own { top: 0 } .own view { top: 1px }': 'a' }
for (const [sheet, home] of Object.entries(GLOBAL_SHEETS)) {
  test(`a global component ${home ? 'moves' : 'stays global'} with the sheet ${sheet}`, () => {
    const out = place(app({ ...unit('a/p', 'Page({})'), 'a/p.wxml': '<c/>', 'ui/c.wxss': sheet }, using({ c: '/ui/c' })))
    assert.deepEqual([homesOf(out, 'MARK_ui/c;'), 'c' in JSON.parse(read(out, 'app.json')).usingComponents], [[home], !home])
  })
}

test('two globals stay only if their sheets tie on an element', () => {
  const withRule = rule => app({
    ...unit('a/p', 'Page({})'), 'a/p.wxml': '<card/>', ...part('ui/card'), 'ui/card.wxml': '<c own-class="buy"/>', 'ui/card.wxss': `.buy { ${rule} }`,
    ...part('ui/c', `externalClasses: ['own-class']`), 'ui/c.wxml': '<view class="button own-class"/>', 'ui/c.wxss': '.button { color: blue }',
  }, using({ c: '/ui/c', card: '/ui/card' }))
  assert.deepEqual([homes(withRule('color: red'), 'ui/c'), homes(withRule('z-index: 1'), 'ui/c')], [[''], ['a']])
})

const waiting = (js, wxml = '<w id="one" class="late"/>') => app({ ...unit(PAGE, js, using({ w: '/ui/w' }, { w: 'view' })), [`${PAGE}.wxml`]: wxml, ...part('ui/w') })

test('a component behind a placeholder leaves only when main needs the room', () => {
  const dir = waiting('Page({})')
  assert.deepEqual(homes(dir, 'ui/w'), [''])
  assert.match(homes(dir, 'ui/w', ...SMALLEST)[0], /^sub\//)
})

test('it stays if a script or wxs may select it', () => {
  const homeWith = (...page) => homes(waiting(...page), 'ui/w', ...SMALLEST)[0].slice(0, 3)
  const selecting = call => `Page({ f(v) { return this.${call} } })`
  const wxs = '<w id="one"/><wxs module="m">module.exports.f = function (event, owner) { owner.selectComponent("#one") }</wxs>'
  assert.deepEqual([homeWith(selecting(`selectAllComponents('.late')`)), homeWith(selecting('selectComponent(v)')), homeWith('Page({})', wxs)], ['', '', ''])
  assert.deepEqual([homeWith(selecting(`selectComponent('#other')`)), homeWith(selecting('selectComponent(v)'), '<w/>')], ['sub', 'sub'])
})

test('one that only a subpackage waits for goes there, with no download of its own', () => {
  assert.deepEqual(homes(app(unit('a/p', 'Page({})', using({ c: '/ui/c' }, { c: 'view' }))), 'ui/c'), ['a'])
})

for (const [kind, code] of [['CommonJS', `exports.v = require('./data.js').v`], ['a module', `export { v } from './data.js'`]]) {
  test(`${kind} that only require.async loads leaves with what it needs, when main needs the room`, async t => {
    const dir = app({ 'app.js': `App({ load: () => require.async('./lib/sheet.js') })`, 'lib/sheet.js': code, 'lib/data.js': `exports.v = 'DATA${'x'.repeat(5000)}'` })
    assert.deepEqual(homesOf(place(dir), 'DATA'), [''])
    const out = place(dir, ...SMALLEST)
    assert.match(homesOf(out, 'DATA')[0], /^sub\//)
    assert.match((await launch(t, out).app.load()).v, /^DATA/)
  })
}

test("a subpackage's component with an effect does not go to main to make room", () => {
  const large = (route, code) => component(route, `${code}; Component({ d: 'MARK_${route};${'x'.repeat(800_000)}' })`)
  const dir = app({
    ...unit('a/p', 'Page({})', using({ x: './x', y: './y', z: './z' })), ...large('a/x', 'wx.x = 1'), ...large('a/y', 'wx.y = 1'), ...large('a/z', ''),
  }), out = place(dir)
  assert.deepEqual(['a/x', 'a/y', 'a/z'].flatMap(route => homesOf(out, `MARK_${route};`)), ['a', 'a', ''])
})
