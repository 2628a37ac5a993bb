// What `vpt hotcode split` writes, for apps of many chunks.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { parse } from 'acorn'
import { BUNDLERS, bundle } from '../support/bundlers.mjs'
import { bulk, bulkText, hotcode, misses, thrownBy, train, trained } from '../support/hotcode.mjs'
import { BUDGET, PAGE, appJson, holders, homeOf, homesOf, launch, packages, place, project, read, scratch, scripts, tree, unit, write } from '../support/index.mjs'

const cold = name => `export function ${name}() { return ${bulk(name.toUpperCase() + '_MARK')} }`
const text = name => bulkText(name.toUpperCase() + '_MARK')
const SHOP = 'shop/index'
const FILES = {
  ...appJson({ subPackages: [{ root: 'shop', pages: ['index'] }] }),
  'app.js': `import { ready } from 'vpt:runtime'; import { start } from './start.js'; App({ ready, start, load: () => import('./lazy.js') })`,
  'start.js': cold('start'),
  'lazy.js': cold('lazy'),
  'paged.js': `let calls = 0; export function paged() { return ++calls + ${bulk('PAGED_MARK')} }`,
  [`${PAGE}.js`]: `import { ready } from 'vpt:runtime'; import { paged } from '../../paged.js'; Page({ ready, paged, own() { return ${bulk('OWN_MARK')} } })`,
  ...unit(SHOP, `import { start } from '../start.js'; Page({ start, buy() { return ${bulk('BUY_MARK')} } })`),
}
const everywhere = async (app, host) => [await app.load(), await host.openPage(PAGE), await host.openPage(SHOP)]
const dir = project(FILES), profile = await train(dir, everywhere)
const split = hotcode('split', dir, '--profile', profile), placed = place(split)

test('cold startup code goes to subpackages, and lazy code stays whole', () => {
  assert.deepEqual(['START_MARK', 'PAGED_MARK', 'OWN_MARK'].filter(mark => homeOf(placed, mark) === ''), [])
  assert.equal(read(split, 'lazy.js'), FILES['lazy.js'])
})

test('the output is plain ESM, and neither half imports the other', () => {
  const imports = file => parse(read(split, file), { ecmaVersion: 'latest', sourceType: 'module' }).body.flatMap(({ source }) => (source ? [path.posix.join(path.posix.dirname(file), source.value)] : []))
  const moved = ['START_MARK', 'PAGED_MARK', 'OWN_MARK'].flatMap(mark => holders(split, mark))
  assert.deepEqual(moved.flatMap(imports).filter(file => file in FILES), [])
  assert.deepEqual(scripts(dir).flatMap(imports).filter(file => moved.includes(file)), [])
})

test('it runs under Node without place', async () => {
  const files = { 'app.js': `import { start } from './start.js'; App({ start })`, 'start.js': FILES['start.js'] }
  const out = await trained('split', project(files), () => {})
  write(out, { 'package.json': '{ "type": "module" }', 'main.js': `globalThis.App = app => process.on('exit', () => console.log(app.start())); await import('./app.js')` })
  const { stdout, stderr } = spawnSync(process.execPath, [path.join(out, 'main.js')], { encoding: 'utf8', timeout: 60_000 })
  assert.deepEqual([stdout, stderr], [text('start') + '\n', ''])
})

test('the same input gives the same output', () => assert.deepEqual(tree(hotcode('split', project(FILES), '--profile', profile)), tree(split)))

test('a page that opens before the download misses, and works after it', async t => {
  const host = launch(t, placed), page = await host.openPage(PAGE)
  assert.equal(thrownBy(page.paged).name, 'HotcodeError')
  await page.ready()
  assert.deepEqual([page.paged(), page.paged(), page.own()], [1 + text('paged'), 2 + text('paged'), text('own')])
})

for (const [name, wait] of Object.entries({ 'ready()': host => host.app.ready(), 'the download': host => host.idle() })) {
  test(`a page that opens after ${name} works at once, and did not run early`, async t => {
    const host = launch(t, placed)
    await wait(host)
    assert.deepEqual(host.stats.required.filter(file => /paged\.js|index\.js/.test(file) && host.packageOf(file) === ''), [])
    const [page, shop] = [await host.openPage(PAGE), await host.openPage(SHOP)]
    assert.deepEqual([page.paged(), page.own(), shop.start(), shop.buy(), misses(host)], [1 + text('paged'), text('own'), text('start'), text('buy'), []])
  })
}

test('an app whose only cold code is in a page downloads it too', async t => {
  const only = project({ 'app.js': 'App({})', [`${PAGE}.js`]: FILES[`${PAGE}.js`], 'paged.js': FILES['paged.js'] })
  const host = launch(t, place(await trained('split', only, (_, host) => host.openPage(PAGE)))), page = await host.openPage(PAGE)
  await host.idle()
  assert.equal(page.paged(), 1 + text('paged'))
})

test('a page that training never opened stays whole', async () => {
  assert.equal(read(await trained('split', dir, () => {}), 'paged.js'), FILES['paged.js'])
})

test('a function that is no larger than a stub stays', async t => {
  const { app } = launch(t, place(await trained('split', project({ 'app.js': `App({ small(a) { return a + 1 }, big() { return ${bulk('BIG')} } }); export {}` }), () => {})))
  assert.deepEqual([app.small(1), thrownBy(app.big).name], [2, 'HotcodeError'])
})

test('with nothing to move, nothing downloads', async t => {
  const host = launch(t, place(await trained('split', project({ ...FILES, ...appJson() }), app => app.start())))
  await host.app.ready()
  await host.idle()
  assert.deepEqual([host.app.start(), host.stats.asyncCalls], [text('start'), 0])
})

test('more cold code than one package holds', async t => {
  const big = i => `f${i}() { return '${'x'.repeat(BUDGET / 8)}'.length + ${i} }`, count = 12
  const files = { 'app.js': `import { ready } from 'vpt:runtime'; App({ ready, ${Array.from({ length: count }, (_, i) => big(i))} })` }
  const out = place(await trained('split', project(files), () => {})), { app } = launch(t, out)
  assert.ok(packages(out).bytes.get('') < 50_000)
  await app.ready()
  assert.deepEqual([app.f0(), app.f11()], [BUDGET / 8, BUDGET / 8 + 11])
})

const downloaded = host => host.stats.downloads.map(download => download.package)

test("what belongs to a subpackage with room stays whole, and a launch downloads only main's cold code", async t => {
  const files = {
    ...FILES, ...appJson({ subPackages: [{ root: 'shop', pages: ['index'] }, { root: 'code', pages: [], entry: 'entry.js' }] }),
    ...unit(SHOP, `import { only } from '../only.js'; require.async('../code/entry.js'); Page({ only, buy() { return ${bulk('BUY_MARK')} } })`),
    'only.js': cold('only'), 'code/entry.js': `exports.entry = function () { return ${bulk('ENTRY_MARK')} }`,
  }
  const out = await trained('split', project(files), everywhere), placed = place(out), host = launch(t, placed)
  for (const name of [`${SHOP}.js`, 'only.js', 'code/entry.js']) assert.equal(read(out, name), files[name])
  await host.idle()
  assert.deepEqual(downloaded(host), [homeOf(placed, 'START_MARK')])
  const page = await host.openPage(SHOP)
  assert.deepEqual([page.buy(), page.only()], [text('buy'), text('only')])
})

for (const [form, ending] of [['ES modules', 'export {}'], ['CommonJS', '']]) {
  test(`a subpackage of ${form} that is over its limit is split, and its cold code comes after it`, async t => {
    const big = i => `f${i}() { return 'SHOP_MARK${'x'.repeat(BUDGET / 8)}'.length + ${i} }`
    const files = { ...FILES, ...unit(SHOP, `Page({ ${Array.from({ length: 9 }, (_, i) => big(i))} }); ${ending}`) }
    const out = place(await trained('split', project(files), everywhere)), host = launch(t, out)
    await host.app.ready()
    await host.idle()
    assert.deepEqual(downloaded(host).filter(root => ['shop', ...homesOf(out, 'SHOP_MARK')].includes(root)), [])
    const page = await host.openPage(SHOP)
    await host.app.ready()
    assert.deepEqual([page.f8(), host.app.start(), misses(host)], [BUDGET / 8 + 17, text('start'), []])
  })
}

for (const bundler of BUNDLERS) {
  test(`a build from ${bundler}`, async t => {
    const sources = Object.entries({ ...FILES, ...appJson() }).map(([file, code]) => [file, code.replace(`import { ready } from 'vpt:runtime'`, 'const ready = 0')])
    const built = await bundle(bundler, project(Object.fromEntries(sources)), scratch('dist'))
    const out = place(await trained('split', built, (_, host) => host.openPage(PAGE))), host = launch(t, out)
    assert.notEqual(homeOf(out, 'PAGED_MARK'), '')
    await host.idle()
    assert.deepEqual([host.app.start(), (await host.openPage(PAGE)).paged()], [text('start'), 1 + text('paged')])
  })
}

for (const command of ['split', 'remove']) {
  test(`${command} leaves Vite's preload helper for place to find`, async t => {
    const sources = { ...appJson(), 'app.js': `App({ load: () => import('./lazy.js'), other: () => import('./other.js') })`, 'lazy.js': cold('lazy'), 'other.js': cold('other'), ...unit(PAGE, 'Page({})') }
    const built = await bundle('vite', project(sources), scratch('dist'))
    assert.equal(holders(built, 'vite:preloadError').length, 1)
    const { app } = launch(t, place(await trained(command, built, async app => (await app.load()).lazy())))
    assert.equal((await app.load()).lazy(), text('lazy'))
    if (command === 'split') assert.equal((await app.other()).other(), text('other'))
  })
}
