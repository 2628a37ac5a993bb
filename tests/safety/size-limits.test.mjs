// The limits of size in docs/limits.md are refused without the memory to hold what is too large.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import { BINARY, exists, homeOf, lazyApp, mentions, project, scratch } from '../support/index.mjs'

// One thread reserves 256 MiB for its stack, so what is left cannot hold a file at the limit.
const MIB = 1 << 20, CAP = 512 * MIB

function capped(args, cap = CAP, threads = 1) {
  const env = { ...process.env, RAYON_NUM_THREADS: String(threads) }
  return spawnSync('sh', ['-c', `ulimit -v ${cap / 1024} && exec "$@"`, 'sh', BINARY, ...args], { env, encoding: 'utf8', timeout: 60_000 })
}

function refusal(args, parts, cap) {
  const { status, signal, stderr } = capped(args, cap)
  assert.equal(signal ?? status, 1, stderr.slice(0, 500))
  mentions(stderr, ...parts)
}

function refusesToPlace(dir, ...parts) {
  refusal(['place', dir], parts)
  assert.ok(!exists(dir, 'vpt.lock'))
}

/** Takes no room on the disk. */
function sparse(dir, name, bytes) {
  const file = path.join(dir, name)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, '')
  fs.truncateSync(file, bytes)
  return file
}

describe('under a cap on memory', { skip: process.platform !== 'linux' && 'only Linux applies it to mappings' }, () => {
  test('a small app is placed', () => {
    const dir = project(lazyApp()), { status, stderr } = capped(['place', dir])
    assert.equal(status, 0, stderr)
    assert.match(homeOf(dir, 'LAZY_MARK'), /^sub\/p_/)
  })

  test('a cap too low for every thread is met with fewer, or named as the cause', () => {
    for (const cap of [1024, 2048, 4096]) {
      const { status, stderr } = capped(['place', project(lazyApp())], cap * MIB, 16)
      if (status !== 0) mentions(stderr, /memory/)
    }
  })

  for (const name of ['video.mp4', 'app.js', 'app.json', 'vpt.config.json', 'vpt.lock', '.vite/manifest.json', 'vpt-staging/journal']) {
    test(`${name} of more than 256 MiB`, () => {
      const dir = project(lazyApp())
      sparse(dir, name, 256 * MIB + 1)
      refusal(['place', dir], [name, /256 MiB|268,435,456/])
    })
  }

  test('more than 1 GiB in all', () => {
    const dir = project(lazyApp())
    for (let i = 0; i < 5; i++) sparse(dir, `${i}.mp4`, 205 * MIB)
    refusesToPlace(dir, dir, /1 GiB|1,?024 MiB|1,073,741,824/)
  })

  test('more than 200,000 files', () => {
    const dir = project(lazyApp()), many = scratch('many')
    for (let i = 0; i < 1000; i++) sparse(many, `${i}.png`, 0)
    for (let i = 0; i < 200; i++) fs.symlinkSync(many, path.join(dir, `copy${i}`))
    refusesToPlace(dir, dir, /200,?000/)
  })

  test('a script of more than 32 MiB', () => {
    const dir = project(lazyApp('a;'.repeat(16 * MIB) + 'export {}'))
    refusesToPlace(dir, 'lazy.js', /32 MiB|33,554,432/)
    refusal(['hotcode', 'slot', dir], ['lazy.js', /32 MiB|33,554,432/])
  })

  test('a log, a profile or a manifest of more than 256 MiB', () => {
    const big = sparse(scratch(), 'big.json', 256 * MIB + 1), dir = project(lazyApp())
    for (const args of [['hotcode', 'collect', big, '--profile', scratch('p.json')], ['hotcode', 'split', dir, '--profile', big], ['place', dir, '--manifest', big]]) {
      refusal(args, ['big.json', /256 MiB|268,435,456/])
    }
  })

  test('a log that never ends', () => refusal(['hotcode', 'collect', '/dev/zero', '--profile', scratch('p.json')], ['/dev/zero', /256 MiB|268,435,456/], 2048 * MIB))

  const DEEP = { brackets: '('.repeat(1e6), 'a chain': 'a+'.repeat(1e6) + 'a', 'else-ifs': 'if(a);else '.repeat(1e5) + ';', 'unary operators': '!'.repeat(1e6) + 'a' }
  for (const [name, code] of Object.entries(DEEP)) test(`deep ${name}`, () => refusesToPlace(project(lazyApp(`export {}; ${code}`)), 'lazy.js', /deep|nest|long/))
})
