// What `vpt place` prints for a person: the summary, its colours, and --quiet.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { test } from 'node:test'
import { stripVTControlCharacters } from 'node:util'
import { BINARY, mentions, place, project, scratch, subpackages, succeeds, tree, vpt } from '../support/index.mjs'
import { EXPLAINED, chunk, loading, planned } from '../support/plans.mjs'

const ESCAPE = '\x1b'
const summary = (files, ...flags) => succeeds(['place', project(files), '--dry-run', ...flags]).output

test('it names every package, the heaviest things in main and the costliest import()', () => {
  const out = scratch(), { output } = succeeds(['place', project(EXPLAINED), '--out', out])
  mentions(output, 'main', ...subpackages(out).map(sub => sub.name), /moment|vendor\.js/, 'chart.js')
  assert.ok(output.indexOf('chart.js') < output.indexOf('editor.js'), output)
})

test("a fuller package's bar is longer", () => {
  const files = { ...loading('a', 'b'), ...chunk('a', 1_800_000), ...chunk('b', 400_000) }
  const lines = summary(files).split('\n')
  const [long, short] = planned(project(files)).plan.packages.filter(home => home.kind === 'generated').sort((a, b) => b.bytes - a.bytes)
    .map(home => lines.find(line => line.includes(home.name)).match(/[█■━#=]/g)?.length ?? 0)
  assert.ok(short > 0 && long > 3 * short, lines.join('\n'))
})

test('it stays short for an app of many chunks', () => {
  const names = Array.from({ length: 300 }, (_, i) => `m${i}`)
  const text = summary(Object.assign(loading(...names), ...names.map(name => chunk(name, 100))))
  assert.ok(text.split('\n').length < 150, text)
})

test('--quiet prints nothing, and places the same', () => {
  const dir = project(EXPLAINED), out = scratch()
  assert.equal(succeeds(['place', dir, '--out', out, '--quiet']).output, '')
  assert.deepEqual(tree(out), tree(place(dir)))
})

test('--quiet hides neither an error nor --json', () => {
  const { status, stderr } = vpt(['place', project(loading('absent')), '--quiet'])
  assert.notEqual(status, 0)
  mentions(stderr, 'absent.js')
  assert.equal(JSON.parse(summary(EXPLAINED, '--quiet', '--json')).version, 1)
})

const plainEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/COLOR|^CI$/.test(name)))

test('a pipe gets no colour', () => {
  assert.ok(!succeeds(['place', project(EXPLAINED)], { env: { ...plainEnv, TERM: 'xterm' } }).output.includes(ESCAPE))
})

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux')

test('a terminal gets colour, unless NO_COLOR is set', { skip: !hasScript && "needs util-linux's `script` for a terminal" }, () => {
  const DIR = project(EXPLAINED)
  function onTerminal(more, flags = '') {
    const env = { ...plainEnv, TERM: 'xterm', SHELL: '/bin/sh', BINARY, DIR, ...more }
    const run = spawnSync('script', ['-qec', `"$BINARY" place "$DIR" --dry-run ${flags}`, '/dev/null'], { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] })
    assert.equal(run.status, 0, run.stdout)
    return run.stdout
  }
  const coloured = onTerminal({}), untimed = text => text.replace(/[\d.]+ ?m?s\b/g, '')
  assert.ok(coloured.includes(ESCAPE))
  assert.equal(untimed(onTerminal({ NO_COLOR: '1' })), untimed(stripVTControlCharacters(coloured)))
  assert.ok(onTerminal({ NO_COLOR: '' }).includes(ESCAPE), 'an empty NO_COLOR counts as unset')
  assert.equal(JSON.parse(onTerminal({}, '--json --quiet')).version, 1)
})
