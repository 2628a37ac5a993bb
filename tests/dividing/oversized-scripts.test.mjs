// One lazy script that is larger than a package.
import assert from 'node:assert/strict'
import { SourceMap } from 'node:module'
import { test } from 'node:test'
import { transform } from 'esbuild'
import { BUDGET, holders, launch, mentions, packages, place, plain, project, read, refuses, scratch, succeeds, tree } from '../support/index.mjs'

const COUNT = 27
const text = i => `'PART_${i}_${'x'.repeat(100_000)}'`
const each = make => Array.from({ length: COUNT }, (_, i) => make(i)).join('\n')
const APP = { 'app.js': `App({ load: () => import('./chart.js') })` }
const MODULE = `export let calls = 0\n${each(i => `export function part${i}(n = 1) { calls += n; return ${text(i)}.length }`)}\nexport const first = part0()`

function assertFits(placed) {
  assert.ok([...packages(placed).bytes.values()].every(bytes => bytes <= BUDGET))
  return placed
}

test('a module is whole when import() settles, and a failed download can be tried again', async t => {
  const dir = project({ ...APP, 'chart.js': MODULE }), out = scratch()
  assert.equal(succeeds(['place', dir, '--out', out]).stderr, '')
  let failures = 1
  const { app } = launch(t, assertFits(out), { failDownload: () => failures-- > 0 })
  await assert.rejects(app.load(), /cannot download/)
  const chart = await app.load()
  assert.deepEqual([chart.first, chart.part26(2), chart.calls, chart.part3.name, chart.part3.length], [100_007, 100_008, 3, 'part3', 0])
  assert.deepEqual(tree(place(dir)), tree(out))
  mentions(succeeds(['why', 'chart.js', out]).stdout, 'sub/')
})

test('a UMD library stays sloppy', async t => {
  const body = each(i => `e.part${i} = function () { leaked = ++calls; return [${text(i)}.length, typeof this] }`)
  const dir = project({ ...APP, 'chart.js': `!function (make) { make(typeof exports == 'object' ? exports : this) }(function (e) { var calls = 010\n${body}\ne.first = e.part0()[0] })` })
  const host = launch(t, assertFits(place(dir))), { default: chart } = await host.app.load()
  assert.deepEqual(plain([chart.first, each(i => chart[`part${i}`].call(1)[1]), host.context.leaked]), [100_007, each(() => 'object'), 9 + COUNT])
})

test('a cycle can call its functions before it has begun to run', async t => {
  const dir = project({
    ...APP,
    'chart.js': `export { early } from './other.js'\n${each(i => `export function part${i}() { return ${text(i)}.length }`)}`,
    'other.js': `import * as chart from './chart.js'; export const early = [${each(i => `chart.part${i}(),`)}]`,
  })
  assert.equal((await launch(t, assertFits(place(dir))).app.load()).early.filter(length => length > 100_000).length, COUNT)
})

test('async functions keep their timing, and source maps lead to the source', async t => {
  const source = `export const log = []\n${each(i => `export async function part${i}() { log.push(${text(i)}.length); await 0; log.push(${i}) }`)}`
  const { code, map } = await transform(source, { sourcemap: true, sourcefile: 'chart.ts' })
  const placed = assertFits(place(project({ ...APP, 'chart.js': code, 'chart.js.map': map }))), chart = await launch(t, placed).app.load()
  for (let i = 0; i < COUNT; i++) {
    chart[`part${i}`]()
    await 0
    assert.deepEqual([chart.log.length, chart.log.at(-1)], [2 * i + 2, i])
    const [script] = holders(placed, `PART_${i}_`), lines = read(placed, script).split('\n'), line = lines.findIndex(code => code.includes(`PART_${i}_`))
    if (i % 13 === 0) assert.equal(new SourceMap(JSON.parse(read(placed, `${script}.map`))).findEntry(line, lines[line].indexOf('PART_')).originalLine, i + 1)
  }
})

test('in place, restore brings the script back', () => {
  const dir = project({ ...APP, 'chart.js': MODULE }), before = tree(dir)
  succeeds(['place', dir])
  succeeds(['restore', dir])
  assert.deepEqual(tree(dir), before)
})

test('a script that is all data is refused by its own name', () => {
  const dir = project({ ...APP, 'chart.js': `export const data = [${each(i => `${text(i)},`)}]\nexport function f() { return ${text(0)} }` })
  refuses(dir, ['place', dir], 'chart.js', 'functions')
})
