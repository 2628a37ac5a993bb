// A native project on real Vant and TDesign.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { assertEdition } from './support/editions.mjs'
import { exists, launch, packages, read, succeeds, write } from './support/index.mjs'
import { KIT_GLOBALS, nativeProject } from './support/kits.mjs'
import { componentOf, reach, stylesOf } from './support/markup.mjs'

const HOME = 'pages/home/index', ORDERS = 'shop/orders/index'

function placed(dir) {
  const out = path.join(dir, 'dist')
  assert.equal(succeeds(['place', dir, '--out', out]).stderr, '')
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
