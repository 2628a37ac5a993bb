// Flags, exit codes and the closing table.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { BINARY, LIMIT, exists, launch, lazyApp, mentions, padding, place, project, refuses, scratch, subpackages, succeeds, tree } from '../support/index.mjs'

test('the table gives each package its size and its share of the limit', () => {
  // Each size reads the same in decimal and in binary units, to the first two digits.
  const dir = project({ ...lazyApp(padding(LIMIT / 2)), 'hero.png': 'x'.repeat(LIMIT / 10) })
  const lines = succeeds(['place', dir]).output.split('\n')
  const row = name => lines.find(line => line.includes(name) && line.includes('%')) ?? assert.fail(`no row for ${name}`)
  mentions(row('main'), /\b2[01]\d/, /\b10(\.\d+)? ?%/)
  mentions(row(subpackages(dir)[0].name), /\b1[.,]?0/, /\b50(\.\d+)? ?%/)
  // One screen, though hero.png is listed both as large and as unnamed.
  assert.ok(lines.length <= 24)
})

test('--dry-run shows the plan and writes nothing', () => {
  const dir = project(lazyApp()), before = tree(dir), out = scratch(), [{ name }] = subpackages(place(dir))
  for (const flags of [[], ['--out', out]]) mentions(succeeds(['place', dir, '--dry-run', ...flags]).output, name)
  assert.deepEqual([tree(dir), exists(out)], [before, false])
})

test('--dry-run refuses what a real run would', () => {
  const broken = project(lazyApp('export const = 1')), taken = project({ 'app.js': 'App({})' })
  refuses(broken, ['place', broken, '--dry-run'], 'lazy.js')
  refuses(taken, ['place', project(lazyApp()), '--dry-run', '--out', taken], 'app.js')
})

test('a budget that is no size, zero or over the limit is refused', () => {
  const dir = project(lazyApp())
  for (const budget of ['lots', '0', '-1', String(LIMIT + 1)]) refuses(dir, ['place', dir, `--budget=${budget}`], '--budget')
})

test('relative paths work', () => {
  const dir = project(lazyApp()), expected = tree(place(dir))
  succeeds(['place', 'dist/', '--out', './out/'], { cwd: path.dirname(dir) })
  succeeds(['place', '.'], { cwd: dir })
  assert.deepEqual([tree(path.join(dir, '../out')), tree(dir)], [expected, expected])
})

test('a missing directory, a file, and a directory with no app.json are refused', () => {
  const dir = project(lazyApp())
  refuses(dir, ['place', path.join(dir, 'absent')], 'absent')
  refuses(dir, ['place', path.join(dir, 'app.js')], 'app.js')
  fs.rmSync(path.join(dir, 'app.json'))
  refuses(dir, ['place', dir], 'app.json')
})

test('--help lists the flags, and --version the version', () => {
  mentions(succeeds(['place', '--help']).stdout, '--out', '--manifest', '--budget', '--dry-run')
  assert.match(succeeds(['--version']).stdout, /^vpt \d+\.\d+\.\d+/)
})

test('a closed pipe is no error', async t => {
  const dir = project(lazyApp()), child = spawn(BINARY, ['place', dir])
  child.stdout.destroy()
  child.stderr.destroy()
  assert.deepEqual(await once(child, 'exit'), [0, null])
  assert.equal((await launch(t, dir).app.load()).mark, 'LAZY_MARK')
})
