// --json prints the whole plan, and the plan is true.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { bundle } from './support/bundlers.mjs'
import { BUDGET, LIMIT, appJson, launch, packages, project, scratch, succeeds, tree, unit, uploaded, vpt } from './support/index.mjs'
import { EXPLAINED, chunk, loading, planned } from './support/plans.mjs'

const sum = parts => parts.reduce((total, part) => total + part.bytes, 0)
const allFiles = plan => plan.packages.flatMap(home => home.files)
const sourcesOf = (plan, id) => allFiles(plan).filter(file => file.module === id).flatMap(file => file.sources)

test('it lists every uploaded file, in its package, with its exact size', () => {
  const { out, plan } = planned(project({ ...EXPLAINED, 'logo.png': 'x'.repeat(999), 'notes.txt': 'never uploaded' }))
  const actual = packages(out)
  assert.deepEqual([plan.version, plan.limit, plan.budget, plan.totalBytes, plan.preloads], [1, LIMIT, BUDGET, sum(plan.packages), {}])
  assert.deepEqual(new Map(plan.packages.map(home => [home.root, home.bytes])), actual.bytes)
  assert.deepEqual(allFiles(plan).map(file => file.path).sort(), uploaded(out))
  for (const home of plan.packages) {
    assert.deepEqual([home.name, home.bytes], [home.root || 'main', sum(home.files)])
    for (const file of home.files) assert.deepEqual([actual.of(file.path), file.bytes], [home.root, fs.statSync(path.join(out, file.path)).size])
  }
  assert.deepEqual(allFiles(plan).find(file => file.path === 'logo.png'), { path: 'logo.png', bytes: 999, module: null, sources: [] })
})

test('it tells the kinds of package apart', () => {
  const { plan } = planned(project({
    ...appJson({ subPackages: [{ root: 'shop/', pages: ['p'] }, { root: 'solo', pages: ['p'], independent: true }], workers: { path: 'threads', isSubpackage: true } }),
    ...loading('a'), ...chunk('a', 10), ...unit('shop/p', 'Page({})'), ...unit('solo/p', 'Page({})'), 'threads/w.js': 'worker.onMessage(() => {})',
  }))
  const kinds = Object.fromEntries(plan.packages.map(home => [home.name.replace(/^sub\/.*/, 'sub'), home.kind]))
  assert.deepEqual(kinds, { main: 'main', shop: 'user', solo: 'independent', threads: 'workers', sub: 'generated' })
})

test('each import() costs what the host downloads for it', async t => {
  const { out, plan } = planned(project(EXPLAINED), '--budget', '550000')
  assert.deepEqual(plan.imports.map(call => [call.target, call.importers, call.modules.toSorted()]).sort(), [
    ['chart.js', ['app.js'], ['axes.js', 'chart.js']],
    ['editor.js', ['app.js'], ['editor.js']],
  ])
  for (const call of plan.imports) {
    const host = launch(t, out)
    await host.app[path.basename(call.target, '.js')]()
    assert.deepEqual(call.packages.toSorted(), host.stats.downloads.map(download => download.package).sort())
    assert.equal(call.downloadedBytes, sum(host.stats.downloads))
    assert.equal(call.neededBytes, sum(allFiles(plan).filter(file => call.modules.includes(file.module))))
  }
})

test('a metafile gives the sources, and the npm package of each', () => {
  const { plan } = planned(project(EXPLAINED))
  assert.deepEqual(sourcesOf(plan, 'chart.js').map(source => [source.npm, source.bytes]).sort(), [[null, 50_000], ['@antv/f2', 450_000]])
  assert.deepEqual(sourcesOf(plan, 'store.js'), [{ path: 'src/state/basket.ts', npm: null, bytes: 20_000 }])
  assert.deepEqual(sourcesOf(plan, 'editor.js'), [])
})

test('so do source maps', async () => {
  const source = project({
    ...loading('a'), ...chunk('a', 3000, `export { text } from 'wordy'`), 'node_modules/wordy/index.js': `export const text = '${'w'.repeat(9000)}'`,
  })
  const { plan } = planned(await bundle('esbuild', source, scratch('dist'), { sourcemap: true, chunkNames: 'common/[name]' }))
  const thousands = sourcesOf(plan, 'common/a.js').map(({ path: file, npm, bytes }) => [path.basename(file), npm, Math.round(bytes / 1000)])
  assert.deepEqual(thousands.sort(), [['a.js', null, 3], ['index.js', 'wordy', 9]])
})

test('a dry run, a run in place and a second run print the same plan', () => {
  const dir = project(EXPLAINED), before = tree(dir)
  const print = (...flags) => JSON.parse(succeeds(['place', dir, '--json', ...flags]).stdout)
  const dry = print('--dry-run')
  assert.deepEqual(tree(dir), before)
  assert.deepEqual(print(), dry)
  assert.deepEqual(print(), dry)
})

test('warnings and errors stay out of stdout', () => {
  const warned = succeeds(['place', project({ ...EXPLAINED, ...chunk('orphan', 1) }), '--json'])
  assert.equal(JSON.parse(warned.stdout).version, 1)
  assert.match(warned.stderr, /orphan\.js/)
  const failed = vpt(['place', project(loading('absent')), '--json'])
  assert.deepEqual([failed.status === 0, failed.stdout], [false, ''])
})
