// The host model keeps those rules of WeChat that decide whether a move shows. No test here runs vpt.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { componentsIn, describe } from '../support/apps/describe.mjs'
import { PAGE, appJson, component, launch, plain, project, unit } from '../support/index.mjs'
import { createScreen } from '../support/screen.mjs'

const SHOP = { subPackages: [{ root: 'shop', pages: ['p'] }] }
const using = (usingComponents, componentPlaceholder) => ({ usingComponents, componentPlaceholder })
const logged = host => host.logs.map(({ args }) => args.join(' '))

function start(t, files, wx) {
  const dir = project({ 'app.js': 'App({})', ...files }), host = launch(t, dir, { runsAll: true, globals: { wx } }), screen = createScreen(dir, host)
  t.after(screen.close)
  return { host, open: screen.open, lines: async route => describe(await screen.open(route)).map(line => line.trim()) }
}

test("a relation's object gets its target from the first component that has it", t => {
  const sharing = `Component({ relations: require('../../shared.js') })`
  const { host } = start(t, {
    ...unit(PAGE, 'Page({})', using({ a: '/one/a/index', b: '/two/b/index' })),
    'shared.js': `module.exports = { '../form/index': { type: 'parent' } }`, ...component('one/a/index', sharing), ...component('two/b/index', sharing),
  })
  assert.deepEqual(plain(host.definitions.get('two/b/index').options.relations), { '../form/index': { type: 'parent', target: 'one/form/index' } })
})

test("a definitionFilter changes the options of its user, and is given the filters of its own behaviors", t => {
  const { host } = start(t, unit(PAGE, `
    const inner = Behavior({ definitionFilter(options) { options.data.seen.push('inner') } })
    const outer = Behavior({ data: { seen: [] }, behaviors: [inner], definitionFilter(options, [filter]) { options.data.seen.push('outer'); filter(options) } })
    Component({ data: { seen: [] }, behaviors: [outer] })`))
  assert.deepEqual(plain(host.definitions.get(PAGE).options.data.seen), ['outer', 'inner'])
})

test("`is` is a component's path, and its router starts from there", async t => {
  const urls = [], { open } = start(t, {
    ...unit(PAGE, 'Page({})', using({ c: '/ui/c/index' })), [`${PAGE}.wxml`]: '<c/>', ...component('ui/c/index', 'Component({})'),
  }, { navigateTo: ({ url }) => urls.push(url) })
  const child = componentsIn((await open(PAGE)).root)[1].getMethodCaller()
  child.router.navigateTo({ url: '../d/index?a=1' })
  assert.deepEqual([child.is, urls], ['ui/c/index', ['/ui/d/index?a=1']])
})

test('global components come after its own in each unit, except in npm and in an independent subpackage', t => {
  const { host } = start(t, {
    ...appJson({ ...using({ g: '/g' }), subPackages: [{ root: 'alone', pages: ['p'], independent: true }] }), ...unit('alone/p', 'Page({})'),
    ...unit(PAGE, 'Page({})', using({ n: 'kit/n' })), ...component('g', 'Component({})'), ...component('miniprogram_npm/kit/n', 'Component({})'),
  })
  assert.deepEqual([PAGE, 'miniprogram_npm/kit/n', 'alone/p'].map(name => host.usedBy(name).map(use => use.tag)), [['n', 'g'], [], []])
})

test("a package's components and then its pages run when it loads, unless app.json has lazyCodeLoading", t => {
  const files = more => ({
    ...appJson({ pages: ['b', 'a'], ...more }), ...component('c', `console.log('c'); Component({})`),
    ...unit('a', `console.log('a'); Page({})`, using({ c: 'c' })), ...unit('b', `console.log('b'); Page({})`),
  })
  assert.deepEqual(logged(start(t, files()).host), ['c', 'b', 'a'])
  assert.deepEqual(logged(start(t, files({ lazyCodeLoading: 'requiredComponents' })).host), [])
})

test('a placeholder shows until its package is there, and selecting it gives null', async t => {
  const { host, lines } = start(t, {
    ...appJson(SHOP), ...unit('shop/p', 'Page({})'), ...component('shop/c', 'Component({})'), 'shop/c.wxml': 'here',
    ...unit(PAGE, `Page({ onReady() { console.log(this.selectComponent('#c') === null) } })`, using({ c: '/shop/c' }, { c: 'view' })), [`${PAGE}.wxml`]: '<c id="c"/>',
  })
  for (let visit = 0; visit < 2; visit++) assert.deepEqual(await lines(PAGE), ['<page>', '<c id="c">', 'here'])
  assert.deepEqual(logged(host), ['true', 'false'])
})

test('`new Function` gives an inert object, except to return `this`', t => {
  const { host } = start(t, {})
  assert.deepEqual(plain(host.evalScript(`[typeof new Function('return 1'), Function('return this')() === globalThis]`)), ['object', true])
})

test('`require` looks beside the caller and then in npm, with or without `./`, and knows no root, index or JSON', t => {
  const { host } = start(t, {
    'app.js': `App({ load: require('lib/load.js') })`, 'lib/load.js': 'module.exports = name => require(name)', 'lib/near.js': `module.exports = 'near'`,
    'miniprogram_npm/near/index.js': '', 'miniprogram_npm/far/index.js': `module.exports = 'far'`, 'top.js': '', 'lib/dir/index.js': '', 'lib/data.json': '1',
  })
  assert.deepEqual(['near', './near.js', '/near', 'far', './far'].map(host.app.load), ['near', 'near', 'near', 'far', 'far'])
  for (const name of ['/top', './dir', './data.json', './a/../../near']) assert.throws(() => host.app.load(name), /is not defined/)
})

test("main's :host rules come before app.wxss, and a subpackage's after it", async t => {
  const block = name => ({ ...component(name, 'Component({})'), [`${name}.wxml`]: '', [`${name}.wxss`]: ':host { display: block }' })
  const { lines } = start(t, {
    ...appJson(SHOP), 'app.wxss': '.off { display: none }', ...block('a'), ...block('shop/b'),
    ...unit('shop/p', 'Page({})', using({ a: '/a', b: 'b' })), 'shop/p.wxml': '<a class="off"/><b class="off"/>',
  })
  assert.deepEqual(await lines('shop/p'), ['<page>', '<a class="off"> display: none;', '<b class="off"> display: block;'])
})

test('of the sheets of components that nothing shows, that of the first in usingComponents wins, unless another comes late', async t => {
  const coloring = (name, color) => ({ ...component(name, 'Component({})'), [`${name}.wxss`]: `page { color: ${color} }` })
  const rootWith = async json => (await start(t, {
    ...appJson({ ...SHOP, ...using({ g: '/g', h: '/h' }) }), ...unit('shop/p', 'Page({})'), ...unit(PAGE, 'Page({})', json),
    ...coloring('g', 'green'), ...coloring('h', 'gray'), ...coloring('own', 'red'), ...coloring('shop/late', 'blue'),
  }).lines(PAGE))[0]
  assert.equal(await rootWith({}), '<page> color: green;')
  assert.equal(await rootWith(using({ own: '/own' })), '<page> color: red;')
  assert.equal(await rootWith(using({ own: '/own', late: '/shop/late' }, { late: 'view' })), '<page> color: blue;')
})
