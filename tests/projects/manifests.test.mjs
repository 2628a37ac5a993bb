// A chunk manifest ties hashed entries to their routes, and never ships.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { PAGE, exists, holders, launch, lazyApp, place, placeInPlace, project, read, refuses, scratch, tree, uploaded, write } from '../support/index.mjs'

const source = (version = 'one') => project({ ...lazyApp(), [`${PAGE}.js`]: `Page({ version: 'PAGE_${version}' })` })
const hashedVite = (root, dir = scratch('dist')) => bundle('vite', root, dir, { manifest: true, output: {} })
const hashedEsbuild = (root, dir, metafile) => bundle('esbuild', root, dir, { entryNames: '[dir]/[name]-[hash]', metafile })

async function assertRuns(t, out, version = 'one') {
  const host = launch(t, out)
  assert.equal((await host.openPage(PAGE)).version, `PAGE_${version}`)
  assert.equal((await host.app.load()).mark, 'LAZY_MARK')
  assert.deepEqual(uploaded(out).filter(file => /manifest|meta/.test(file)), [])
}

test("Vite's manifest is found", async t => {
  const dir = await hashedVite(source())
  assert.ok(!exists(dir, 'app.js'))
  await assertRuns(t, place(dir))
})

test("in place, Vite's manifest goes, and a second run does without it", async t => {
  const dir = await hashedVite(source())
  const expected = tree(place(dir))
  assert.deepEqual(tree(placeInPlace(dir)), expected)
  assert.deepEqual(tree(placeInPlace(dir)), expected)
  await assertRuns(t, dir)
})

test('a hashed rebuild over a placed directory ships only the new entries', async t => {
  const dir = placeInPlace(await hashedVite(source()))
  placeInPlace(await hashedVite(source('two'), dir))
  await assertRuns(t, dir, 'two')
  assert.deepEqual(holders(dir, 'PAGE_one'), [])
})

test("esbuild's metafile is found, though its paths start at the working directory", async t => {
  const dir = scratch('dist')
  await assertRuns(t, place(await hashedEsbuild(source(), dir, path.join(dir, 'meta.json'))))
})

test('--manifest names a metafile outside the directory, which stays as it is', async t => {
  const metafile = scratch('build-info.json')
  const dir = await hashedEsbuild(source(), scratch('dist'), metafile)
  const before = fs.readFileSync(metafile, 'utf8')
  await assertRuns(t, placeInPlace(dir, '--manifest', metafile))
  assert.equal(fs.readFileSync(metafile, 'utf8'), before)
})

test('--manifest names a file inside the directory, and the same command works twice', async t => {
  const dir = await hashedVite(source()), manifest = path.join(dir, 'chunks.json')
  fs.renameSync(path.join(dir, '.vite/manifest.json'), manifest)
  const first = tree(placeInPlace(dir, '--manifest', manifest))
  assert.ok(!exists(manifest))
  assert.deepEqual(tree(placeInPlace(dir, '--manifest', manifest)), first)
  await assertRuns(t, dir)
})

test('hashed entries with no manifest are refused', async () => {
  const dir = await bundle('vite', source(), scratch('dist'), { output: {} })
  refuses(dir, ['place', dir], 'app.js', /manifest/)
})

test("the app's own manifest.json passes through", () => {
  const text = '{ "name": "shop", "icons": [{ "src": "a.png" }] }'
  assert.equal(read(place(project({ ...lazyApp(), 'manifest.json': text })), 'manifest.json'), text)
})

test('a named manifest that is missing, malformed or something else is refused', () => {
  const dir = project(lazyApp()), parent = path.dirname(dir)
  write(parent, { 'cut.json': '{ "app.js": {', 'other.json': '[1, 2]' })
  for (const name of ['absent.json', 'cut.json', 'other.json']) refuses(dir, ['place', dir, '--manifest', path.join(parent, name)], name)
})
