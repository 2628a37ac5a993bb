// The files and commands of docs/recipes.md, taken from that page.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import { BINARY, ROOT, files, homeOf, launch, read, scratch, shipped, unit, write } from '../support/index.mjs'
import { installVpt, linkPackages } from '../support/install.mjs'

const HOME = 'pages/home/index'
const SECTIONS = Object.fromEntries(read(ROOT, 'docs/recipes.md').replaceAll('\r\n', '\n').split(/^## /m).map(text => [text.split('\n')[0], text]))

/** A file is a code block under a line that holds only its name. */
const filesIn = section => Object.fromEntries([...SECTIONS[section].matchAll(/^`(\S+)`\n```\w+\n([^]*?)^```/gm)].map(match => match.slice(1)))

/** The bundlers come from this repository's node_modules, in place of the recipe's `npm install`. */
function follow(recipe, more = {}) {
  const dir = scratch('my app')
  write(dir, { ...filesIn('The app'), ...filesIn(recipe), ...more })
  installVpt(dir)
  linkPackages(dir, ['.bin', recipe.toLowerCase()])
  return dir
}

function build(recipe, dir) {
  const [install, command] = /^```sh\n([^]*?)\n```/m.exec(SECTIONS[recipe])[1].split('\n')
  assert.match(install, new RegExp(`^npm install --save-dev ${recipe.toLowerCase()}\\b`))
  // Windows spells it Path.
  const key = Object.keys(process.env).find(name => name.toUpperCase() === 'PATH')
  const env = { ...process.env, [key]: path.dirname(BINARY) + path.delimiter + process.env[key], npm_config_update_notifier: 'false' }
  const run = spawnSync(command, { cwd: dir, env, shell: true, encoding: 'utf8', timeout: 120_000 })
  assert.equal(run.status, 0, run.stdout + run.stderr)
  return path.join(dir, 'dist')
}

const GROWN = {
  'src/app.json': JSON.stringify({ pages: [HOME], subpackages: [{ root: 'shop', pages: ['cart'] }] }),
  'src/app.js': `import { state } from './state.js'; export default { state, ask: () => require.async('/shop/prices.js') }`,
  'src/shop/prices.js': 'export const tea = 12',
  'src/state.js': 'export const state = { items: 3 }',
  'src/logo.png': 'image',
  'src/shop/cart.wxss': '.cart {}',
  ...unit('src/shop/cart', `import { state } from '../state.js'; Page({ state })`, {
    usingComponents: { chart: '/ui/chart', kit: 'kit/button' }, componentPlaceholder: { chart: 'view' },
  }),
  ...unit('src/ui/chart', `import { state } from '../state.js'; export default { state, mark: 'CHART_MARK' }`, { component: true }),
  ...unit('src/miniprogram_npm/kit/button', `Component({ v: require('./base').v })`, { component: true }),
  'src/miniprogram_npm/kit/base.js': 'exports.v = 7',
}

for (const recipe of ['Vite', 'Rolldown', 'Rollup', 'esbuild']) {
  test(`${recipe}: the page shows a lazily loaded bill, and a second build is the same`, async t => {
    const dir = follow(recipe), dist = build(recipe, dir), first = shipped(dist)
    assertEdition(dist, 2018)
    assert.equal(read(dist, `${HOME}.wxml`), read(dir, `src/${HOME}.wxml`))
    assert.deepEqual(files(dist).filter(file => file.includes('manifest')), [])

    const host = launch(t, dist), page = await host.openPage(HOME)
    assert.deepEqual([page.data.text, host.stats.downloads], ['Tap for the bill', []])
    await page.pay()
    assert.equal(page.data.text, 'Tea house: 42')
    assert.deepEqual(host.stats.downloads.map(download => download.package), [homeOf(dist, 'Total')])
    assert.deepEqual(shipped(build(recipe, dir)), first)
  })

  test(`${recipe}: subpackages, components, npm components, require.async and assets need no change to the build`, async t => {
    const dist = build(recipe, follow(recipe, GROWN)), host = launch(t, dist)
    const cart = await host.openPage('shop/cart'), options = [...host.definitions.values()].map(each => each.options)
    assert.deepEqual([cart.state.items, (await host.app.ask()).tea], [3, 12])
    assert.ok(cart.state === host.app.state && options.find(each => each.mark).state === host.app.state)
    assert.equal(options.find(each => each.v).v, 7)
    assert.equal(homeOf(dist, 'CHART_MARK'), 'shop')
    assert.deepEqual([read(dist, 'logo.png'), read(dist, 'shop/cart.wxss')], ['image', '.cart {}'])
  })
}
