// `vpt restore`, and what people do to a directory after vpt has rewritten it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { bulk, train } from '../support/hotcode.mjs'
import {
  PAGE, exists, files, holders, launch, lazyApp, mentions, place, placeInPlace, project, projectFile, read, refuses, shipped, succeeds, tree, write, writeProject,
} from '../support/index.mjs'

const APP = {
  'app.js': `App({ load: () => import('./common/lazy.js'), old: require('./old.js'), cold() { return ${bulk('COLD')} } }); export {}`,
  'common/lazy.js': `\ufeffexport const mark = 'LAZY_MARK'\r\n`,
  'old.js': 'exports.v = (x => x?.y ?? 1)()',
  'drafts/草稿.js': `export const precious = 'a week of work'`,
  'look.css': 'view { color: red }',
  'logo.png': Buffer.from([0x89, 0x50, 0, 0xff]),
}
const entries = dir => fs.readdirSync(dir, { recursive: true }).sort()

function restore(dir, ...flags) {
  succeeds(['restore', dir, ...flags])
  return dir
}

test('every byte comes back, and no trace stays', () => {
  const dir = project(APP), before = [tree(dir), entries(dir)]
  succeeds(['hotcode', 'slot', dir])
  restore(placeInPlace(dir, '--minify'))
  assert.deepEqual([tree(dir), entries(dir)], before)
  mentions(succeeds(['restore', dir]).stdout, "nothing of vpt's")
})

test('so does the right to run a script', { skip: process.platform === 'win32' && 'has no such right' }, () => {
  const dir = project({ ...APP, 'deploy.js': '#!/usr/bin/env node\n' }), script = path.join(dir, 'deploy.js')
  fs.chmodSync(script, 0o755)
  assert.ok(!exists(placeInPlace(dir), 'deploy.js'))
  restore(dir)
  assert.ok(fs.statSync(script).mode & 0o100)
})

test('what was left out outlives any number of builds', () => {
  const dir = project(APP), twin = project(APP)
  for (const number of [1, 2, 3]) {
    placeInPlace(dir)
    for (const each of [dir, twin]) writeProject(each, { 'app.js': `App({ load: () => import('./${number}.js') })`, [`${number}.js`]: 'export {}' })
  }
  assert.deepEqual(tree(restore(placeInPlace(dir))), tree(twin))
})

test('a manifest from elsewhere does not appear', () => {
  const dir = project(lazyApp()), before = tree(dir), manifest = path.join(dir, '../manifest.json')
  write(path.dirname(dir), { 'manifest.json': '{ "app.js": { "file": "app.js", "isEntry": true } }' })
  assert.deepEqual(tree(restore(placeInPlace(dir, '--manifest', manifest))), before)
})

test('a directory that has lost its record is not called clean', () => {
  const dir = placeInPlace(project(APP))
  fs.rmSync(path.join(dir, 'vpt.lock'))
  refuses(dir, ['restore', dir], 'placed already')
})

test('git may change the line endings of what vpt wrote', () => {
  const dir = project(APP), before = tree(dir)
  placeInPlace(dir)
  for (const file of [...holders(dir, '/*vpt*/'), 'vpt.lock']) write(dir, { [file]: read(dir, file).replace(/\r?\n/g, '\r\n') })
  assert.equal(tree(restore(dir))['app.js'], before['app.js'])
})

const EDITS = {
  'a remark at the end': text => `${text}\n// a remark\n`,
  'a line at the top': text => `console.log('here')\n${text}`,
  'a byte order mark': text => `\ufeff${text}`,
}
for (const [name, edit] of Object.entries(EDITS)) {
  test(`${name} of any generated script is refused by every command`, () => {
    const dir = placeInPlace(project(APP)), generated = holders(dir, '/*vpt*/')
    assert.ok(['app.js', 'old.js', 'vpt/runtime.js'].every(file => generated.includes(file)))
    for (const file of generated) {
      const text = read(dir, file)
      write(dir, { [file]: edit(text) })
      for (const command of [['place'], ['hotcode', 'slot'], ['restore']]) refuses(dir, [...command, dir], file, 'edited', '--force')
      write(dir, { [file]: text })
    }
    assert.deepEqual(tree(restore(dir)), tree(project(APP)))
  })
}

test('so is an edit to what hotcode wrote, or to a sheet that vpt added to', async () => {
  const profile = await train(project(APP), () => {})
  for (const [file, command] of [['app.js', ['hotcode', 'remove', '--profile', profile]], ['app.js', ['hotcode', 'split', '--profile', profile]], ['app.wxss', ['place']]]) {
    const dir = project(APP)
    succeeds([...command, dir])
    write(dir, { [file]: `${read(dir, file)}\n/* a remark */` })
    refuses(dir, ['place', dir], file, 'edited')
  }
})

test('and a generated script under a new name', () => {
  const dir = placeInPlace(project(APP))
  fs.renameSync(path.join(dir, 'old.js'), path.join(dir, 'new.js'))
  refuses(dir, ['restore', dir], 'new.js', 'renamed')
})

test('--force keeps both the original and the edit', () => {
  const dir = placeInPlace(project(APP)), edited = `${read(dir, 'app.js')}\n// a remark`
  write(dir, { 'app.js': edited })
  assert.deepEqual(tree(restore(dir, '--force')), tree(project({ ...APP, 'app.js.edited': edited })))
})

test('a file that was replaced whole is new input', t => {
  const dir = placeInPlace(project(APP)), changes = { 'old.js': 'exports.v = 2' }
  write(dir, changes)
  assert.equal(launch(t, placeInPlace(dir)).app.old.v, 2)
  assert.deepEqual(tree(restore(dir)), tree(project({ ...APP, ...changes })))
})

test("a change by DevTools stays, and vpt's beside it goes", () => {
  const name = 'project.config.json', dir = placeInPlace(project({ ...APP, ...projectFile({ es6: true }) }), '--in-place')
  const placed = JSON.parse(read(dir, name))
  assert.ok(placed.setting.babelSetting.ignore.length)
  placed.setting.babelSetting.ignore.reverse()
  write(dir, { [name]: JSON.stringify({ ...placed, libVersion: '3.5.0' }, null, 2) })
  assert.deepEqual(JSON.parse(read(restore(placeInPlace(dir, '--in-place')), name)), { appid: 'touristappid', setting: { es6: true }, libVersion: '3.5.0' })
})

test("a page that was added to the placed app.json stays, and vpt's subpackages go", () => {
  const dir = placeInPlace(project(APP)), pages = [PAGE, 'pages/new/index']
  write(dir, { 'app.json': JSON.stringify({ ...JSON.parse(read(dir, 'app.json')), pages }) })
  assert.deepEqual(JSON.parse(read(restore(dir), 'app.json')), { pages })
})

test('an output gives back the input that it was made from', () => {
  const dir = project(APP)
  assert.deepEqual(tree(restore(place(dir))), tree(dir))
})

test('a directory that was rewritten in place cannot be the --out of another', () => {
  const dir = placeInPlace(project(APP))
  refuses(dir, ['place', project(lazyApp()), '--out', dir], 'only copy', 'vpt restore')
})

const release = (dir, command, profile) => {
  succeeds(['hotcode', command, dir, '--profile', profile])
  return placeInPlace(dir)
}

test('after split, no chunk or style of an earlier build ships', async () => {
  const build = number => ({
    'app.js': `import './c-${number}.js'; App({ load: name => import('./' + name), cold() { return ${bulk('COLD')} } })`,
    [`c-${number}.js`]: `export const v = 'CODE_${number}'`,
    [`s-${number}.css`]: `view { content: 'STYLE_${number}' }`,
  })
  const dir = project(build(1)), profile = await train(dir, () => {})
  for (const number of [1, 2, 3]) {
    writeProject(dir, build(number))
    assert.deepEqual(shipped(release(dir, 'split', profile)), shipped(release(project(build(number)), 'split', profile)))
  }
  assert.equal(files(restore(dir)).filter(file => /^[cs]-/.test(file)).length, 6)
})

test("a new build does not inherit an earlier one's traps", async t => {
  const library = `exports.a = function () { return 1 }; exports.b = function () { return ${bulk('B')} }`
  const dir = project({ 'app.js': `import x from 'x'; App({ v: x.a() })`, 'miniprogram_npm/x/index.js': library })
  release(dir, 'remove', await train(dir, () => {}))
  write(dir, { 'app.js': `import x from 'x'; App({ v: x.b() })` })
  mentions(succeeds(['place', dir]).stderr, 'undone', 'miniprogram_npm/x/index.js')
  assert.match(launch(t, dir).app.v, /^B /)
})
