// The project's settings, and the corners of WeChat's file formats, that decide what may move.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parse } from 'acorn'
import { bulk, bulkText, hotcode, trained } from '../support/hotcode.mjs'
import { PAGE, appJson, component, exists, homeOf, homesOf, launch, padding, place, project, projectFile, read, refusesProject, scripts, succeeds, unit } from '../support/index.mjs'
import { componentOf } from '../support/markup.mjs'

const SMALLEST = ['--main-budget', '0']
const shops = (...roots) => appJson({ subPackages: roots.map(root => ({ root, pages: ['p'] })) })
const user = (route, target) => ({ ...unit(route, 'Page({})', { usingComponents: { c: target } }), [`${route}.wxml`]: '<c/>' })

function* nodes(node, parent) {
  if (node?.type) yield [node, parent]
  for (const child of Object.values(node ?? {})) if (typeof child === 'object') yield* nodes(child, node.type ? node : parent)
}

/** Code protection renames scripts. It takes `require` only with one literal, and rewrites none under miniprogram_npm. */
function assertProtectable(dir) {
  for (const file of scripts(dir)) {
    for (const [node, parent] of nodes(parse(read(dir, file), { ecmaVersion: 'latest' }))) {
      if (node.name !== 'require' || parent.operator === 'typeof') continue
      if (parent.object === node && parent.property.name === 'async') continue
      const [target, ...more] = parent.callee === node ? parent.arguments : []
      assert.ok(typeof target?.value === 'string' && !more.length, `${file} has a require that is not called with one literal`)
      if (file.includes('miniprogram_npm/')) assert.match(new URL(target.value, `file:///${file}`).pathname, /miniprogram_npm\//, `${file} requires ${target.value}`)
    }
  }
  return dir
}

for (const minified of [true, false]) {
  const PROTECTED = projectFile({ uglifyFileName: true, es6: true, minified })
  const title = `with code protection${minified ? ' and minifying' : ''}`

  test(`${title}, copies of an npm component and lazy CommonJS can be uploaded, and run`, async t => {
    const out = assertProtectable(place(project({
      ...PROTECTED, ...shops('a', 'b'), ...user('a/p', 'kit/c'), ...user('b/p', 'kit/c'), ...component('miniprogram_npm/kit/c', `Component({ v: 'KIT${'x'.repeat(90_000)}' })`),
      'app.js': `App({ load: () => import('./big.js'), pick: on => (on ? require('./one.js') : require('./two.js')).v })`,
      'big.js': `exports.v = require('./part.js').v`, 'part.js': `exports.v = 'PART'`, 'one.js': 'exports.v = 1', 'two.js': 'exports.v = 2',
    }), ...SMALLEST))
    const host = launch(t, out)
    for (const route of ['a/p', 'b/p']) await host.openPage(route)
    assert.deepEqual([(await host.app.load()).v, host.app.pick(true), host.app.pick(false), homesOf(out, 'KIT')], ['PART', 1, 2, ['a', 'b']])
  })

  test(`${title}, the output of hotcode can be uploaded, and runs`, async t => {
    const files = { ...PROTECTED, 'app.js': `App({ own: require('./own.js'), kit: require('kit') })`, 'own.js': `exports.f = function () { return ${bulk('OWN')} + ${bulk('')} }`, 'miniprogram_npm/kit/index.js': `exports.f = function () { return ${bulk('KIT')} + ${bulk('')} }` }
    assertProtectable(place(hotcode('slot', project(files))))
    const host = launch(t, assertProtectable(place(await trained('split', project(files), () => {}))))
    await host.idle()
    assert.deepEqual([host.app.own.f(), host.app.kit.f()], [bulkText('OWN') + bulkText(''), bulkText('KIT') + bulkText('')])
  })
}

test('a template with a setting of its own stays at its path, and keeps its white space in the count', () => {
  const spaced = '<view/>\n        '.repeat(100)
  const files = { 'app.js': 'App({})', ...shops('a'), ...user('a/p', '/ui/c'), ...component('ui/c', 'Component({})'), 'ui/c.wxml': spaced }
  const templateWith = minifyWXMLSetting => {
    const { packages } = JSON.parse(succeeds(['place', project({ ...files, ...projectFile({ minifyWXML: true, minifyWXMLSetting }) }), '--dry-run', '--json']).stdout)
    const { path, bytes } = packages.flatMap(({ files }) => files).find(file => file.path.endsWith('c.wxml'))
    return [path === 'ui/c.wxml', bytes]
  }
  const settings = [{}, { global: { conservativeCollapse: true } }, { 'ui/c.wxml': { collapseWhitespace: false } }]
  assert.deepEqual(settings.map(templateWith), [[false, 700], [false, 800], [true, spaced.length]])
})

test('the page of openLocationPagePath ships, and stays in main', () => {
  const out = place(project({ 'app.js': 'App({})', ...appJson({ openLocationPagePath: 'where/index' }), ...unit('where/index', `Page({ v: 'FOUND' }); ${padding(90_000)}`) }), ...SMALLEST)
  assert.deepEqual([homeOf(out, 'FOUND'), exists(out, 'where/index.wxml')], ['', true])
})

test("the directory of the transpiler's helpers does not become a subpackage", () => {
  const files = { 'app.js': 'App({})', ...appJson({ pages: [PAGE, 'cart/index'] }), ...unit('cart/index', `Page({ v: 'CART${'x'.repeat(90_000)}' })`) }
  const homeWith = outputPath => homeOf(place(project({ ...files, ...projectFile({ es6: true, babelSetting: { outputPath } }) }), ...SMALLEST), 'CART')
  assert.deepEqual(['', 'cart/helpers'].map(homeWith), ['cart', ''])
})

test('useExtendedLib supplies no component that a relative path names', () => {
  const files = { 'app.js': 'App({})', ...appJson({ useExtendedLib: { weui: true } }), ...user(PAGE, '../../miniprogram_npm/weui-miniprogram/cell/cell') }
  const out = place(project({ ...files, ...component('miniprogram_npm/weui-miniprogram/cell/cell', `Component({ v: 'FOUND' })`) }))
  assert.match(read(out, `${componentOf(out, PAGE, 'c')}.js`), /FOUND/)
  refusesProject(files, 'weui-miniprogram/cell/cell')
})

test('of two equal keys in JSON, the last is read and is the one that changes', () => {
  const twice = target => `{ "usingComponents": { "c": "/missing" },\n"usingComponents": { "c": "${target}" } }`
  const files = { 'app.js': 'App({})', ...projectFile({}), ...shops('a'), ...user('a/p', ''), ...component('ui/c', `Component({ v: 'FOUND' })`) }
  const out = place(project({ ...files, 'a/p.json': twice('/ui/c') }))
  assert.deepEqual([homeOf(out, 'FOUND'), read(out, `${componentOf(out, 'a/p', 'c')}.js`).includes('FOUND')], ['a', true])
  refusesProject({ ...files, ...user(PAGE, ''), [`${PAGE}.json`]: twice('/gone') }, 'index.json:2')
})

for (const template of [String.raw`<view a="c:\\"/><include src="/t/row.wxml"/><view b="1"/>`, '< include src="/t/row.wxml"/>']) {
  test(`the include of ${template} is followed`, () => {
    assert.deepEqual(homesOf(place(project({ 'app.js': 'App({})', [`${PAGE}.wxml`]: template, 't/row.wxml': '<view>FOUND</view>' })), 'FOUND'), [''])
  })
}
