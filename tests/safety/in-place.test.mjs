// Placing in place, again, and after a bundler has written over the result.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  PAGE, appJson, exists, files, holders, launch, lazyApp, padding, place, placeInPlace, project, read, refuses, shipped, subpackages, tree, write, writeProject,
} from '../support/index.mjs'

const BUILD = {
  'app.js': `import { s } from './shared.js'; App({ load: () => import('./common/a.js'), s })`,
  [`${PAGE}.js`]: `import { s } from '../../shared.js'; Page({ s })`,
  'shared.js': `export const s = 'shared1'`,
  'common/a.js': `import { b } from './b.js'; export const a = 'a1 ' + b; ${padding(3000)}`,
  'common/b.js': `export let b = 'b1'; ${padding(3000)}`,
  'assets/logo.png': Buffer.from([0x89, 0x50, 0, 0xff, 0x0d, 0x0a]),
}

/** What the same sources give when placed for the first time. */
const fresh = (sources, ...flags) => shipped(place(project(sources), ...flags))

test('in place gives the same bytes as --out', () => {
  const dir = project(BUILD), expected = tree(place(dir))
  assert.deepEqual(tree(placeInPlace(dir)), expected)
})

test('other files pass through unchanged', () => {
  const others = { 'a.wxs': 'module.exports = 1', [`${PAGE}.wxml`]: '<wxs  src="/a.wxs" module="a"/>', 'app.wxss': 'a {}\r\n', 'data/x.json': '{ not json', 'sitemap.json': '{}', 'empty.png': '', 'assets/logo.png': BUILD['assets/logo.png'] }
  const dir = project({ ...BUILD, ...others }), names = [...Object.keys(others), `${PAGE}.wxml`, `${PAGE}.json`], before = tree(dir, names)
  assert.deepEqual(tree(place(dir), names), before)
  assert.deepEqual(tree(placeInPlace(dir), names), before)
})

test('a second run changes nothing, not even a time stamp', () => {
  const dir = placeInPlace(project(BUILD)), before = tree(dir)
  for (const file of files(dir)) fs.utimesSync(path.join(dir, file), 1e9, 1e9)
  assert.deepEqual(tree(placeInPlace(dir)), before)
  assert.deepEqual(files(dir).filter(file => fs.statSync(path.join(dir, file)).mtimeMs !== 1e12), [])
})

test('a placed directory can be placed with other flags, and back', () => {
  const dir = placeInPlace(project(BUILD)), first = tree(dir), [{ root }] = subpackages(dir)
  assert.deepEqual(shipped(placeInPlace(dir, '--budget', '4000')), fresh(BUILD, '--budget', '4000'))
  assert.deepEqual([subpackages(dir).length, exists(dir, root)], [2, false])
  assert.deepEqual(tree(placeInPlace(dir)), first)
})

test('a placed directory can be moved, and be the input of --out', () => {
  const dir = placeInPlace(project(BUILD)), moved = dir + '-moved'
  fs.renameSync(dir, moved)
  assert.deepEqual(shipped(place(moved)), fresh(BUILD))
})

test('a whole new build over a placed directory gives the new code, and nothing stale', async t => {
  const next = { ...lazyApp(`export const mark = 'NEW'`), 'assets/logo.png': 'PNG' }
  const dir = placeInPlace(project(BUILD))
  writeProject(dir, next)
  assert.deepEqual(shipped(placeInPlace(dir)), fresh(next))
  assert.equal((await launch(t, dir).app.load()).mark, 'NEW')
})

test('the same build written again gives the same result', () => {
  const dir = placeInPlace(project(BUILD)), first = tree(dir)
  writeProject(dir, BUILD)
  assert.deepEqual(tree(placeInPlace(dir)), first)
})

// A watching bundler rewrites only the files that changed.
const PARTIAL = {
  'a lazy chunk': [{ 'common/b.js': `export const extra = 0; export let b = 'b2'` }, ['shared1', 'a1 b2']],
  'a startup chunk': [{ 'shared.js': `export const s = 'shared2'` }, ['shared2', 'a1 b1']],
  'the app': [{ 'app.js': `App({ s: 'own', load: () => import('./common/a.js') })` }, ['own', 'a1 b1']],
  'app.json': [appJson({ window: {} }), ['shared1', 'a1 b1']],
  'a page that makes lazy code startup code': [{ [`${PAGE}.js`]: `import '../../common/b.js'; Page({})` }, ['shared1', 'a1 b1']],
  'a chunk that closes a cycle': [{ 'common/b.js': `import './a.js'; export const b = 'b3'` }, ['shared1', 'a1 b3']],
}
for (const [name, [changes, expected]] of Object.entries(PARTIAL)) {
  test(`a rebuild of only ${name}`, async t => {
    const dir = placeInPlace(project(BUILD))
    write(dir, changes)
    assert.deepEqual(shipped(placeInPlace(dir)), fresh({ ...BUILD, ...changes }))
    const { app } = launch(t, dir)
    assert.deepEqual([app.s, (await app.load()).a], expected)
  })
}

test('a rebuild with no lazy code leaves no subpackage', () => {
  const dir = placeInPlace(project(BUILD))
  write(dir, { 'app.js': 'export default {}' })
  placeInPlace(dir)
  assert.deepEqual([subpackages(dir), holders(dir, 'a1 '), exists(dir, 'sub')], [[], [], false])
})

test('a computed import() does not bring back the chunks of an older build', () => {
  const build = name => ({ 'app.js': `App({ load: x => import(x), own: () => import('./${name}.js') })`, [`${name}.js`]: `export const v = 'MARK_${name}'` })
  const dir = placeInPlace(project(build('lazy-old')))
  writeProject(dir, build('lazy-new'))
  assert.deepEqual(holders(placeInPlace(dir), 'MARK_lazy-old'), [])
})

test('an edit to the placed app.json survives', () => {
  const dir = placeInPlace(project(BUILD))
  const edited = { ...JSON.parse(read(dir, 'app.json')), debug: true }
  write(dir, { 'app.json': JSON.stringify(edited) })
  assert.deepEqual(JSON.parse(read(placeInPlace(dir), 'app.json')), edited)
})

test('a broken rebuild is refused, and a repaired one is placed', () => {
  const dir = placeInPlace(project(BUILD))
  write(dir, { 'common/b.js': 'export const renamed = 1' })
  refuses(dir, ['place', dir], 'common/a.js', 'common/b.js')
  write(dir, { 'common/b.js': BUILD['common/b.js'] })
  assert.deepEqual(shipped(placeInPlace(dir)), fresh(BUILD))
})

test('a placed directory that has lost its record is named as that', () => {
  const dir = placeInPlace(project(lazyApp()))
  fs.rmSync(path.join(dir, 'vpt.lock'))
  for (const command of [['place'], ['hotcode', 'slot'], ['why', 'lazy.js']]) refuses(dir, [...command, dir], 'placed already', 'run the bundler again')
})

test('a damaged record is refused, not guessed at', () => {
  const dir = placeInPlace(project(BUILD))
  write(dir, { 'vpt.lock': read(dir, 'vpt.lock').slice(0, 40) })
  refuses(dir, ['place', dir], 'vpt.lock')
})
