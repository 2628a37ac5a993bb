// What shrinking leaves on disk, and what is told of it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import { PAGE, component, files, mentions, place, placeInPlace, read, refuses, scratch, succeeds, tree, unit, write } from '../support/index.mjs'
import { SMALLEST, bytesOf, dataUrl, fontFile, gallery, photo, png } from '../support/pictures.mjs'
import { planned } from '../support/plans.mjs'
import { watch } from '../support/watch.mjs'

const PNG = png(photo(1, 240, 160))
const RULES = Array.from({ length: 2000 }, (_, n) => `.a${n} { order: ${n} }\n`).join('')

/** It has something for each way of shrinking. */
const everything = () => gallery({ 'img/a.png': PNG }, {
  'app.js': `App({ run: () => WXWebAssembly.instantiate('a.wasm') })`, 'a.wasm': Buffer.concat([Buffer.from('\0asm'), fontFile('ttf').subarray(0, 30_000)]),
  'app.wxss': `@font-face { font-family: a; src: url(${dataUrl('font/ttf', fontFile('ttf'))}) }`, 'old/spare.png': PNG,
  ...unit(PAGE, 'Page({})', { usingComponents: { c: '/c' } }), [`${PAGE}.wxml`]: '<image src="/img/a.png" class="a{{n}}"/>\n', [`${PAGE}.wxss`]: RULES,
  ...component('c', 'Component({})'), 'c.wxss': RULES, 'c.wxml': RULES.replaceAll('\n', '<view />\n'),
})
const ALL = ['--lossy', '--drop-unused', ...SMALLEST]
const withCache = dir => ({ env: { ...process.env, VPT_CACHE_DIR: dir } })

test('the summary, --json and why say what was shrunk', () => {
  const dir = everything(), { out, plan } = planned(dir, ...ALL)
  const ways = Object.fromEntries(plan.shrunk.filter(file => file.before).map(file => [file.path, file.ways.join()]))
  assert.deepEqual(ways, {
    'img/a.png': 'exact,lossy', 'old/spare.png': 'dropped', 'a.wasm': 'brotli', 'app.wxss': 'font,minified', 'c.wxml': 'minified',
    'c.wxss': 'minified,sharedRules', [`${PAGE}.wxss`]: 'minified,sharedRules', [`${PAGE}.wxml`]: 'minified',
  })
  const { before, after } = plan.shrunk.find(file => file.path === 'img/a.png')
  assert.deepEqual([before, after], [PNG.length, bytesOf(out, 'img/a.png').length])
  mentions(succeeds(['place', dir, '--dry-run', ...ALL]).stdout, /Shrunk.*1 file: compressed with a loss.*2 files: repeated rules ship once/s)
  mentions(succeeds(['why', 'img/a.png', out]).stdout, `shrunk it from ${before.toLocaleString('en')} to ${after.toLocaleString('en')} bytes`)
})

describe('the record', () => {
  test('in place gives back every byte, with no cache, and a second run changes nothing', () => {
    const dir = everything(), input = tree(dir), once = tree(placeInPlace(dir, ...ALL))
    assert.deepEqual(tree(placeInPlace(dir, ...ALL)), once)
    succeeds(['restore', dir], withCache(scratch()))
    assert.deepEqual(tree(dir), input)
  })

  test('of an --out holds no shrunk file, and takes those from the input, also after both have moved', () => {
    const dir = everything(), input = tree(dir), home = path.dirname(dir), moved = scratch()
    succeeds(['place', dir, '--out', path.join(home, 'out'), ...ALL])
    assert.ok(bytesOf(home, 'out/vpt.lock').length < 5000 && !read(home, 'out/vpt.lock').includes(home))
    fs.renameSync(home, moved)
    succeeds(['restore', path.join(moved, 'out')])
    assert.deepEqual(tree(path.join(moved, 'out')), input)
  })

  test('of an --out whose input has changed can be explained, but not restored or placed again', () => {
    const dir = everything(), out = place(dir, ...ALL), size = bytesOf(out, 'img/a.png').length
    write(dir, { 'img/a.png': png(photo(2, 240, 160)) })
    for (const args of [['restore', out], ['restore', out, '--force'], ['place', out], ['hotcode', 'slot', out]]) refuses(out, args, 'originals are gone', 'img/a.png')
    fs.rmSync(dir, { recursive: true })
    mentions(succeeds(['why', 'img/a.png', out]).output, `lies in main: ${size.toLocaleString('en')} bytes`, 'goes by what ships')
    for (const name of ['c.wxss', 'a.wasm', 'app.wxss']) mentions(succeeds(['why', name, out]).stdout, 'lies in main')
  })

  test('of an --out keeps what only the record of its input had', () => {
    const dir = everything(), input = tree(dir), out = place(placeInPlace(dir, ...ALL), ...ALL)
    fs.rmSync(dir, { recursive: true })
    succeeds(['restore', out])
    assert.deepEqual(tree(out), input)
  })

  test('of an --out becomes whole when that is placed in place', () => {
    const dir = everything(), input = tree(dir), out = placeInPlace(place(dir, ...ALL), ...ALL)
    fs.rmSync(dir, { recursive: true })
    succeeds(['restore', out])
    assert.deepEqual(tree(out), input)
  })
})

describe('the cache', () => {
  const dir = gallery({ 'a.png': PNG })

  function imageWith(cache, ...flags) {
    const out = scratch()
    succeeds(['place', dir, '--out', out, ...SMALLEST, ...flags], withCache(cache))
    return bytesOf(out, 'a.png')
  }

  test('is read, by content and settings', () => {
    const cache = scratch(), cold = imageWith(cache), [entry] = files(cache).map(file => path.join(cache, file))
    const old = new Date(Date.now() - 3 * 86_400_000)
    fs.utimesSync(entry, old, old)
    const { ino } = fs.statSync(entry)
    assert.deepEqual(imageWith(cache), cold)
    assert.ok(fs.statSync(entry).mtime > old && fs.statSync(entry).ino === ino && files(cache).length === 1)
    assert.ok(imageWith(cache, '--lossy').length < cold.length)
  })

  test('changes nothing if it is damaged or cannot be written', () => {
    const cache = scratch(), cold = imageWith(cache)
    for (const damage of [entry => entry.subarray(0, 10), entry => entry.fill(1, 200, 201), () => '']) {
      for (const file of files(cache)) write(cache, { [file]: damage(bytesOf(cache, file)) })
      assert.deepEqual(imageWith(cache), cold)
    }
    assert.deepEqual(imageWith(path.join(dir, 'a.png')), cold)
  })

  test('forgets only its own old entries', () => {
    const cache = scratch(), names = [`shrunk/${'0'.repeat(32)}`, 'shrunk/notes.txt'], old = new Date(Date.now() - 40 * 86_400_000)
    write(cache, Object.fromEntries(names.map(name => [name, ''])))
    for (const name of names) fs.utimesSync(path.join(cache, name), old, old)
    imageWith(cache)
    assert.deepEqual(names.filter(name => files(cache).includes(name)), ['shrunk/notes.txt'])
  })
})

test('--watch does not wait for shrinking', async t => {
  const dir = gallery({ 'a.png': PNG }, { 'app.wxss': '.dead{top:0}' }), out = scratch()
  const watcher = watch([dir, '--out', out, '--watch', '--cdn', 'https://cdn.example.com/', ...ALL])
  t.after(watcher.stop)
  await watcher.until(() => assert.ok(watcher.runs().length))
  assert.deepEqual([bytesOf(out, 'a.png').equals(PNG), read(out, 'app.wxss')], [true, '/*vpt*/'])
})
