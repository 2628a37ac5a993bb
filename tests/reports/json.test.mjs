// --json prints the whole plan, and the plan is true.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { BUDGET, LIMIT, appJson, launch, packages, padding, project, scratch, succeeds, tree, unit, uploaded, vpt } from '../support/index.mjs'
import { EXPLAINED, chunk, loading, planned } from '../support/plans.mjs'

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
  const { why, change, ...logo } = allFiles(plan).find(file => file.path === 'logo.png')
  assert.deepEqual(logo, { path: 'logo.png', bytes: 999, input: 'logo.png', module: null, part: null, sources: [] })
  assert.deepEqual([/nothing names it/.test(why), change], [true, null])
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

test('a warning is data on stdout, and text on stderr', () => {
  const warned = succeeds(['place', project({ ...EXPLAINED, ...chunk('orphan', 1) }), '--json'])
  const [warning, ...others] = JSON.parse(warned.stdout).diagnostics
  assert.deepEqual([warning.severity, /orphan\.js/.test(JSON.stringify(warning)), others], ['warning', true, []])
  assert.match(warned.stderr, /orphan\.js/)
})

// Each has its files, and the code, file, line and column of its one error.
const FAILURES = {
  'a missing script': [loading('absent'), ['missing-script', 'app.js', 1, 28]],
  'a syntax error': [{ 'app.js': '\n  App({ 图: })' }, ['syntax-error', 'app.js', 2, 12]],
  'broken JSON': [{ 'app.json': '{ "pages": [ }' }, ['malformed-json', 'app.json', 1, 14]],
  'a broken settings file': [{ 'vpt.config.json': '{ "bugdet": 1 }' }, ['unknown-key', 'vpt.config.json', 1, 13]],
}
for (const [fault, [files, expected]] of Object.entries(FAILURES)) {
  test(`after ${fault}, it prints the error as data`, () => {
    const { status, stdout, stderr } = vpt(['place', project({ 'app.js': 'App({})', ...files }), '--json'])
    const [{ severity, code, file, line, column, message }, ...others] = JSON.parse(stdout).diagnostics
    assert.deepEqual([status, severity, [code, path.basename(file), line, column], others], [1, 'error', expected, []])
    assert.ok(stderr.includes(message), stderr)
  })
}

test('a package over the limit still gives the plan, with the error and the change that would mend it', () => {
  const { status, stdout } = vpt(['place', project({ 'app.js': `import './heavy.js'; App({}); ${padding(LIMIT / 2)}`, ...chunk('heavy', LIMIT / 2) }), '--json'])
  const plan = JSON.parse(stdout)
  assert.deepEqual([status, plan.diagnostics.map(each => each.severity)], [1, ['error']])
  assert.equal(plan.changes[0].text, 'Load heavy.js with import() at app.js:1')
})

test('the change that it names frees the bytes that it says', () => {
  const sources = load => ({
    'app.js': `import './kept.js'; ${load}; App({})`, ...chunk('via', 100_000, `import './heavy.js'; import './kept.js'`), ...chunk('heavy', 200_000), ...chunk('kept', 50_000),
  })
  const before = planned(project(sources(`import './via.js'`))).plan, after = planned(project(sources(`import('./via.js')`))).plan
  assert.deepEqual(before.changes.map(change => change.file), ['via.js', 'kept.js'])
  // The runtime grows by the part that downloads.
  assert.ok(Math.abs(before.packages[0].bytes - after.packages[0].bytes - before.changes[0].bytes) < 5000)
})

test('on a long chain of import() targets the lists of modules are cut short, and the figures stay exact', () => {
  const count = 600, names = Array.from({ length: count }, (_, index) => `c${index}`)
  const chunks = names.map((name, index) => chunk(name, 10, index + 1 < count ? `import './c${index + 1}.js'` : ''))
  const plan = JSON.parse(succeeds(['place', project(Object.assign(loading(...names), ...chunks)), '--dry-run', '--json']).stdout)
  assert.ok(plan.imports.flatMap(call => call.modules).length <= 100_000)
  const sizes = new Map(allFiles(plan).map(file => [file.input, file]))
  for (const { target, modules, moduleCount, neededBytes } of plan.imports) {
    const needed = names.slice(names.indexOf(path.basename(target, '.js'))).map(name => `${name}.js`)
    assert.deepEqual([modules, moduleCount, neededBytes], [needed.slice(0, modules.length), needed.length, sum(needed.map(name => sizes.get(name)))])
  }
})
