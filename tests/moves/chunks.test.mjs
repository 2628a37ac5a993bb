// Which package each chunk goes to.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BUDGET, LIMIT, PAGE, holders, homeOf, launch, lazyApp, mentions, packages, padding, place, project, read, scratch, scripts, subpackages, succeeds, tree,
} from '../support/index.mjs'

const chunk = (name, bytes, head = '') => ({ [`${name}.js`]: `${head}\nexport const mark = 'MARK_${name}'; ${padding(bytes)}` })
const loading = (...names) => ({ 'app.js': `App({ ${names.map(name => `${name}: () => import('./${name}.js')`)} })` })

test('lazy code lies once, in a generated subpackage, under its module ID', async t => {
  const out = place(project(lazyApp()))
  const [{ name, root, pages }, ...others] = subpackages(out)
  assert.match(name, /^p_[0-9a-f]{8}$/)
  assert.deepEqual([root, pages, others], [`sub/${name}`, [], []])
  assert.deepEqual(holders(out, 'LAZY_MARK'), [`${root}/common/lazy.js`])
  const host = launch(t, out)
  assert.deepEqual(host.stats.downloads, [])
  assert.equal((await host.app.load()).mark, 'LAZY_MARK')
})

test('a target that startup code also imports stays in main', async t => {
  const out = place(project({ ...lazyApp(), [`${PAGE}.js`]: `import { mark } from '../../common/lazy.js'; Page({ mark })` }))
  assert.deepEqual(subpackages(out), [])
  assert.equal((await launch(t, out).app.load()).mark, 'LAZY_MARK')
})

test('startup code stays in main, however small the budget', () => {
  const out = place(project({ 'app.js': `import './a.js'; App({})`, ...chunk('a', 5000, `export * as b from './b.js'`), ...chunk('b', 5000) }), '--budget', '1000')
  assert.deepEqual([homeOf(out, 'MARK_a'), homeOf(out, 'MARK_b')], ['', ''])
})

test('a 6.4 MB app fits, and its static imports cross subpackages', async t => {
  const parts = Array.from({ length: 16 }, (_, i) => chunk(`m${i}`, 400_000, i ? `import { n as m } from './m${i - 1}.js'; export const n = m + 1` : 'export const n = 1'))
  const out = place(project(Object.assign(loading('m15'), ...parts)))
  const { bytes } = packages(out)
  assert.equal(subpackages(out).length, 4)
  assert.ok(Math.max(...bytes.values()) <= BUDGET && bytes.get('') < 20_000)
  assert.equal((await launch(t, out).app.m15()).n, 16)
})

test('a chunk joins the package that shares its load set, not the fullest', () => {
  const out = place(project({
    ...loading('a', 'b'),
    ...chunk('a', 70_000, `import './x.js'`), ...chunk('x', 10_000),
    ...chunk('b', 60_000, `import './y.js'`), ...chunk('y', 11_000),
  }), '--budget', '100000')
  const [a, x, b, y] = ['a', 'x', 'b', 'y'].map(name => homeOf(out, `MARK_${name}`))
  assert.deepEqual([x, y], [a, b])
  assert.notEqual(a, b)
})

test('a nested import() is another load set, and downloads only when called', async t => {
  const host = launch(t, place(project({
    ...loading('a'), ...chunk('a', 6000, `export const next = () => import('./b.js')`), ...chunk('b', 6000),
  }), '--budget', '10000'))
  const { next } = await host.app.a()
  await host.idle()
  assert.equal(host.stats.downloads.length, 1)
  assert.equal((await next()).mark, 'MARK_b')
  assert.equal(host.stats.downloads.length, 2)
})

test('a chunk over the budget but under the limit gets a package of its own', async t => {
  const out = place(project({ ...loading('big'), ...chunk('big', BUDGET + 50_000, `import './small.js'`), ...chunk('small', 10) }))
  assert.notEqual(homeOf(out, 'MARK_big'), homeOf(out, 'MARK_small'))
  assert.ok(Math.max(...packages(out).bytes.values()) <= LIMIT)
  assert.equal((await launch(t, out).app.big()).mark, 'MARK_big')
})

test('the budget counts the exact bytes written, not characters', () => {
  const text = `export const text = '${'微'.repeat(2000)}'`
  const dir = project({ ...loading('a'), 'a.js': `import './b.js'; ${text}`, 'b.js': text })
  const together = [...packages(place(dir)).bytes.values()][1]
  assert.deepEqual([together, together - 1].map(budget => subpackages(place(dir, '--budget', String(budget))).length), [1, 2])
})

test("a package's name depends on its module IDs, not on their code", () => {
  const nameFor = files => subpackages(place(project(files)))[0].name
  assert.equal(nameFor(lazyApp('export const v = 1')), nameFor(lazyApp('export const v = 2')))
  assert.notEqual(nameFor(lazyApp()), nameFor({ ...loading('a'), ...chunk('a', 1) }))
})

test('the same input gives the same bytes, wherever it lies and on any number of threads', () => {
  const names = Array.from({ length: 40 }, (_, i) => `m${i}`)
  const files = Object.assign(loading(...names), ...names.map((name, i) => chunk(name, 500, `import './m${(i * 7) % 40}.js'`)))
  const [first, ...others] = ['1', '2', '7'].map(threads => {
    const out = scratch()
    succeeds(['place', project(files), '--out', out, '--budget', '4000'], { env: { ...process.env, RAYON_NUM_THREADS: threads } })
    return tree(out)
  })
  for (const other of others) assert.deepEqual(other, first)
})

test("a literal require names every script, so DevTools' unused-file filter keeps it", () => {
  const out = place(project({ ...loading('a'), ...chunk('a', 1, `import './b.js'`), ...chunk('b', 1) }))
  const named = scripts(out).flatMap(file => [...read(out, file).matchAll(/\brequire(?:\.async)?\(["']([^"']+?)(?:\.js)?["']\)/g)]
    .map(([, request]) => new URL(request + '.js', `file:///${file}`).pathname.slice(1)))
  assert.deepEqual(scripts(out).filter(file => !named.includes(file)), ['app.js', `${PAGE}.js`])
})

test('a chunk that nothing reaches is left out and named', () => {
  const out = scratch()
  mentions(succeeds(['place', project({ ...lazyApp(), ...chunk('orphan', 1) }), '--out', out]).output, 'orphan.js')
  assert.deepEqual(holders(out, 'MARK_orphan'), [])
})

test('only real imports are edges', async t => {
  const host = launch(t, place(project(lazyApp(`// import('./a.js')
    const o = { import: x => x, './b.js': 1 }
    export const all = ["import('./c.js')", \`require("./d.js")\`, /import\\('e'\\)/.source, o.import('./f.js')].join(' ')`))))
  assert.equal((await host.app.load()).all, `import('./c.js') require("./d.js") import\\('e'\\) ./f.js`)
})
