// app.json keeps all that is the user's.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, launch, lazyApp, place, project, read, refusesProject, subpackages, unit } from '../support/index.mjs'

test('keys, their order and their values stay', () => {
  const text = `{"window":{"z":"标题","a":1},"10":1,"2":2,"big":12345678901234567890,"pages":["${PAGE}"],"future":[null]}`
  const placed = read(place(project({ ...lazyApp(), 'app.json': text })), 'app.json').replace(/\s/g, '')
  assert.ok(placed.startsWith(text.slice(0, -1)), placed)
})

test('a byte order mark and CRLF are accepted', async t => {
  const config = { pages: [PAGE], window: { navigationBarTitleText: '标题' } }
  const host = launch(t, place(project({ ...lazyApp(), 'app.json': '\ufeff' + JSON.stringify(config, null, 2).replaceAll('\n', '\r\n') })))
  assert.deepEqual(host.config.window, config.window)
  assert.equal((await host.app.load()).mark, 'LAZY_MARK')
})

test("a tab's icon may be empty, a variable of the theme, or a path in any spelling", () => {
  const list = [{ pagePath: PAGE, iconPath: '', selectedIconPath: '@on' }, { pagePath: 'two', iconPath: './图/a.png', selectedIconPath: '/图/a.png' }]
  const out = place(project({ ...lazyApp(), ...unit('two', 'Page({})'), '图/a.png': 'icon', ...appJson({ pages: [PAGE, 'two'], tabBar: { list } }) }))
  assert.deepEqual([JSON.parse(read(out, 'app.json')).tabBar.list, read(out, '图/a.png')], [list, 'icon'])
})

test('an app with no lazy code gains no key', () => {
  assert.deepEqual(JSON.parse(read(place(project({ 'app.js': 'export default {}' })), 'app.json')), { pages: [PAGE] })
})

test('generated subpackages of an earlier run are replaced', () => {
  const out = place(project({ ...lazyApp(), ...appJson({ subPackages: [{ name: 'p_00000000', root: 'sub/p_00000000', pages: [] }] }) }))
  assert.deepEqual(subpackages(out), subpackages(place(project(lazyApp()))))
})

for (const key of ['subPackages', 'subpackages']) {
  test(`the user's own ${key} stay, and their pages run`, async t => {
    const own = [{ root: 'shop/', name: 'shop', pages: ['cart'] }]
    const out = place(project({
      ...lazyApp(), ...appJson({ [key]: own }),
      ...unit('shop/cart', `import { v } from '../v.js'; import { w } from './w.js'; Page({ sum: v + w, load: () => import('../common/lazy.js') })`),
      'v.js': 'export const v = 1',
      'shop/w.js': 'export const w = 2',
    }))
    const host = launch(t, out)
    assert.deepEqual([subpackages(out).length, host.config[key][0]], [2, own[0]])
    const page = await host.openPage('shop/cart')
    assert.equal(page.sum, 3)
    assert.equal(await page.load(), await host.app.load())
  })
}

const MALFORMED = {
  'a syntax error': ['{\n  "pages": [\n}', /app\.json:3:\d+/],
  'no text': [''],
  'an array': ['[]'],
  'no pages': ['{}', 'pages'],
  'pages that are no list': ['{ "pages": "pages/i/index" }', 'pages'],
  'a page that is no string': ['{ "pages": [1] }'],
  'a page outside the directory': ['{ "pages": ["../outside"] }', '../outside'],
  'subPackages that are no list': [`{ "pages": ["${PAGE}"], "subPackages": {} }`, 'subPackages'],
  'a subpackage with no root': [`{ "pages": ["${PAGE}"], "subPackages": [{ "pages": [] }] }`, 'root'],
}
for (const [name, [text, ...parts]] of Object.entries(MALFORMED)) {
  test(`refuses app.json with ${name}`, () => void refusesProject({ ...lazyApp(), 'app.json': text, '../outside.js': 'Page({})' }, 'app.json', ...parts))
}

test("refuses a page's malformed JSON", () => void refusesProject({ ...lazyApp(), [`${PAGE}.json`]: '{ "usingComponents": ' }, `${PAGE}.json`))
