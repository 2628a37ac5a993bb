// The output of real bundlers.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { BUNDLERS, bundle } from '../support/bundlers.mjs'
import { ROOT, homeOf, launch, place, placeInPlace, plain, scratch, subpackages } from '../support/index.mjs'

const APP = path.join(ROOT, 'fixtures', 'app')
const PAGES = ['pages/home/index', 'pages/about/index']
const EXPECTED = {
  table: '[[{"cells":[1,2]}],[{"cells":[1,2,3]}]] #5',
  parity: [true, false],
  greeting: '你好 import("./not-an-edge.js") #8',
  pages: [8, 'about #8'],
  state: { log: ['app', 'badge', 'home', 'about', 'table', 'odd true', 'even', 'greeting'], count: 8 },
}

async function use(app, pages) {
  const results = {}
  for (const name of ['table', 'parity', 'greeting']) results[name] = await app.run(name)
  return plain({ ...results, pages: await Promise.all(pages.map(page => page.read())), state: app.state() })
}

async function useOnModel(t, out) {
  const host = launch(t, out)
  const pages = []
  for (const route of PAGES) pages.push(await host.openPage(route))
  assert.deepEqual(host.stats.downloads, [], 'startup downloaded a subpackage')
  return use(host.app, pages)
}

test('the expected results are those of native ESM', async () => {
  const registered = []
  for (const kind of ['App', 'Page', 'Component']) globalThis[kind] = options => registered.push(options)
  for (const entry of ['app', 'components/badge/index', ...PAGES]) await import(pathToFileURL(path.join(APP, entry + '.js')))
  const [app, , ...pages] = registered
  assert.deepEqual(await use(app, pages), EXPECTED)
})

for (const bundler of BUNDLERS) {
  test(`an app from ${bundler} gives the results of native ESM, with no configuration`, async t => {
    const out = place(await bundle(bundler, APP, scratch('dist')))
    assert.notEqual(homeOf(out, 'cells'), '')
    assert.deepEqual(await useOnModel(t, out), EXPECTED)
  })

  test(`an app from ${bundler} can be built and placed over its last placing, in many packages`, async t => {
    const dir = placeInPlace(await bundle(bundler, APP, scratch('dist')))
    placeInPlace(await bundle(bundler, APP, dir, { sourcemap: true }), '--budget', '100')
    assert.ok(subpackages(dir).length >= 4)
    assert.deepEqual(await useOnModel(t, dir), EXPECTED)
  })
}

test('a cycle that manual chunking makes runs in the native order', async t => {
  const manualChunks = id => (/features.(odd|even)\.js$/.test(id) ? path.basename(id, '.js') : /store\.js$/.test(id) ? 'store' : undefined)
  const dir = await bundle('rollup', APP, scratch('dist'), { manualChunks, onlyExplicitManualChunks: true, hoistTransitiveImports: false })
  assert.deepEqual(await useOnModel(t, place(dir)), EXPECTED)
})
