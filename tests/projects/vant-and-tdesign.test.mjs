// A native project on real Vant and TDesign.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import { render } from '../support/glass-easel.mjs'
import { ROOT, exists, launch, packages, read, succeeds, write } from '../support/index.mjs'
import { KIT_GLOBALS, nativeProject } from '../support/kits.mjs'
import { componentOf, reach, stylesOf } from '../support/markup.mjs'

const HOME = 'pages/home/index', ORDERS = 'shop/orders/index', VANT = 'miniprogram_npm/@vant/weapp'

/** As the npm package starts the binary. */
const WITH_LESS = { ...process.env, VPT_NODE: process.execPath, VPT_LESS: path.join(ROOT, 'npm/vpt/lib/less.js') }

function placed(dir) {
  const out = path.join(dir, 'dist')
  assert.equal(succeeds(['place', dir, '--out', out], { env: WITH_LESS }).stderr, '')
  return out
}

/** Follows every template and wxs that `file` pulls in. */
function followMarkup(out, file) {
  for (const [, target] of read(out, file).matchAll(/(?:<(?:import|include|wxs)\s[^>]*?src=|require\()["'](.*?)["']/g)) followMarkup(out, reach(out, file, target))
}

test('it runs, and every component finds its templates, styles and relations', async t => {
  const out = placed(nativeProject()), host = launch(t, out, { globals: KIT_GLOBALS, runsAll: true })
  const home = await host.openPage(HOME)
  home.buy()
  assert.deepEqual([home.data.total, (await host.openPage(ORDERS)).data.total, host.app.cart.total()], [12, 12, 12])
  for (const route of [...host.definitions.keys()].filter(route => route !== 'app')) {
    followMarkup(out, `${route}.wxml`)
    if (exists(out, `${route}.wxss`)) assert.doesNotMatch(stylesOf(out, `${route}.wxss`), /@import/)
  }
  const tabs = componentOf(out, ORDERS, 'van-tabs'), [relation] = Object.keys(host.definitions.get(tabs).options.relations)
  assert.equal(reach(out, tabs, `${relation}.json`), `${componentOf(out, ORDERS, 'van-tab')}.json`)
  assertEdition(out, 2018)
})

test('one TDesign button costs under 180 KB', () => {
  const dir = nativeProject()
  write(dir, { 'app.json': JSON.stringify({ pages: [HOME] }) })
  const main = packages(placed(dir)).bytes.get('')
  assert.ok(main < 180_000, `main is ${main} bytes`)
})

test('Vant leaves main with the subpackage that uses it, and its tabs still find each other in glass-easel', async t => {
  const dir = nativeProject(), out = placed(dir), host = launch(t, out, { globals: KIT_GLOBALS })
  assert.equal(packages(out).of(componentOf(out, ORDERS, 'van-tabs')), 'shop')
  await host.openPage(ORDERS)
  const page = render(out, host, ORDERS, ['', 'shop'])
  await host.idle()
  // The bar shows the titles only if `relations` has linked the tabs to it.
  assert.match(page.text(), /Open[^]*Done[^]*Total/)
})

test("every one of Vant's components can wait behind a placeholder", async t => {
  const dir = nativeProject(), names = fs.readdirSync(path.join(dir, VANT)).filter(name => exists(dir, `${VANT}/${name}/index.wxml`))
  const each = value => Object.fromEntries(names.map(name => [`van-${name}`, value(name)]))
  write(dir, { 'app.json': JSON.stringify({ pages: [HOME] }), [`${HOME}.json`]: JSON.stringify({ usingComponents: each(name => `@vant/weapp/${name}/index`), componentPlaceholder: each(() => 'view') }) })
  write(dir, { 'vpt.config.json': JSON.stringify({ components: names.map(name => `van-${name}`) }) })
  const out = placed(dir)
  assert.ok(names.length > 60)
  assert.deepEqual(names.filter(name => !packages(out).of(componentOf(out, HOME, `van-${name}`))), [])
  await launch(t, out, { globals: KIT_GLOBALS }).openPage(HOME)
})
