// --out replaces only what vpt wrote there before.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { createRandom } from '../support/graphs/random.mjs'
import { train } from '../support/hotcode.mjs'
import { LIMIT, exists, launch, lazyApp, place, project, projectFile, read, refuses, scratch, succeeds, tree, vpt, write } from '../support/index.mjs'

const placeInto = (dir, out) => succeeds(['place', dir, '--out', out])

test('the input stays as it is, and missing parents are made', async t => {
  const dir = project(lazyApp()), before = tree(dir), out = scratch('a/b/out')
  placeInto(dir, out)
  assert.deepEqual(tree(dir), before)
  assert.equal((await launch(t, out).app.load()).mark, 'LAZY_MARK')
})

test("DevTools' files stay, whether they came before or after", () => {
  const dir = project(lazyApp()), out = scratch()
  write(out, { 'project.config.json': '{"first":1}' })
  placeInto(dir, out)
  write(out, { 'project.private.config.json': '{"second":1}' })
  placeInto(dir, out)
  assert.deepEqual([read(out, 'project.config.json'), read(out, 'project.private.config.json')], ['{"first":1}', '{"second":1}'])
})

test("an earlier run's chunks and assets go, and a stranger's file among them stays", () => {
  const out = place(project({ ...lazyApp(), 'assets/old.png': 'old' }))
  const next = project({ 'app.js': `App({ load: () => import('./next.js') })`, 'next.js': 'export {}' })
  write(out, { 'assets/mine.txt': 'mine' })
  placeInto(next, out)
  assert.deepEqual(tree(out), { ...tree(place(next)), 'assets/mine.txt': 'mine' })
})

test('a name may turn from a file into a directory, and back', () => {
  const [asFile, asDirectory] = [{ data: 'file' }, { 'data/a.png': 'A' }].map(more => project({ ...lazyApp(), ...more }))
  const out = place(asFile)
  placeInto(asDirectory, out)
  assert.equal(read(out, 'data/a.png'), 'A')
  placeInto(asFile, out)
  assert.equal(read(out, 'data'), 'file')
})

test("a file that is not vpt's is not overwritten", () => {
  const source = project({ 'app.js': 'App({ handWritten: true })' })
  refuses(source, ['place', project(lazyApp()), '--out', source], 'app.js')
})

test("nor is a stranger's file in a directory that vpt has written", () => {
  const dir = project(lazyApp()), out = place(dir)
  write(out, { 'logo.png': 'mine' })
  write(dir, { 'logo.png': 'new', 'common/lazy.js': 'export const changed = 1' })
  refuses(out, ['place', dir, '--out', out], 'logo.png')
})

test('a file where a directory must go is found before the first write', () => {
  const out = scratch()
  write(out, { pages: 'a file' })
  refuses(out, ['place', project(lazyApp()), '--out', out], 'pages')
})

test('an --out that is a file is refused', () => {
  const dir = project(lazyApp()), parent = path.dirname(dir)
  write(parent, { taken: 'a file' })
  refuses(parent, ['place', dir, '--out', path.join(parent, 'taken')], 'taken')
})

for (const [name, relative] of Object.entries({ 'equal to': '.', 'among the files of': 'pages', around: '..', 'a detour to': '../dist/common/..' })) {
  test(`an --out ${name} the input is refused`, () => {
    const dir = project(lazyApp())
    refuses(path.dirname(dir), ['place', dir, '--out', `${dir}/${relative}`], '--out')
  })
}

test('an --out inside the input is never read as input, and neither is any other output there', async t => {
  const dir = project(lazyApp()), expected = tree(place(dir)), before = tree(dir)
  for (const name of ['build/first', 'second', 'build/first']) {
    placeInto(dir, path.join(dir, name))
    assert.deepEqual(tree(path.join(dir, name)), expected)
  }
  assert.deepEqual(tree(dir, Object.keys(before)), before)
  assert.equal((await launch(t, path.join(dir, 'second')).app.load()).mark, 'LAZY_MARK')
})

test("a sibling whose name starts with the input's is no overlap", () => {
  const dir = project(lazyApp())
  placeInto(dir, dir + '-placed')
  assert.deepEqual(tree(dir + '-placed'), tree(place(dir)))
})

test('a refused build keeps the last good output, and makes no new directory', () => {
  const out = place(project(lazyApp())), broken = project(lazyApp('export const = 1')), unborn = scratch()
  refuses(out, ['place', broken, '--out', out], 'lazy.js')
  refuses(broken, ['place', broken, '--out', unborn], 'lazy.js')
  assert.ok(!exists(unborn))
})

test('a record that names files outside the output deletes none of them', () => {
  const out = place(project({ ...lazyApp(), 'victim.png': 'same' })), parent = path.dirname(out)
  write(parent, { 'victim.png': 'same' })
  write(out, { 'vpt.lock': read(out, 'vpt.lock').replaceAll('victim.png', '../victim.png') })
  vpt(['place', project(lazyApp()), '--out', out])
  assert.equal(read(parent, 'victim.png'), 'same')
})

test("an edit to vpt's output is not overwritten", () => {
  const dir = project(lazyApp()), out = place(dir)
  write(out, { 'app.js': `${read(out, 'app.js')}\nconsole.log('here')` })
  refuses(out, ['place', dir, '--out', out], 'app.js', 'edited')
})

test('what others put there counts towards the sizes, if it will be uploaded', () => {
  const dir = project(lazyApp()), out = place(dir), large = Buffer.alloc(LIMIT)
  write(out, { 'console.log': large })
  placeInto(dir, out)
  write(out, { 'shot.png': large })
  refuses(out, ['place', dir, '--out', out], 'package main', 'shot.png')
})

test("the source's settings reach a project file that DevTools has edited", () => {
  const dir = project({ ...lazyApp(), ...projectFile({ urlCheck: true }) }), out = place(dir), name = 'project.config.json'
  write(out, { [name]: JSON.stringify({ ...JSON.parse(read(out, name)), libVersion: '3.5.0' }) })
  write(dir, projectFile({ urlCheck: false }))
  for (let run = 0; run < 2; run++) {
    placeInto(dir, out)
    assert.deepEqual(JSON.parse(read(out, name)), { appid: 'touristappid', setting: { urlCheck: false }, libVersion: '3.5.0' })
  }
})

for (const seed of [1, 2, 3]) {
  test(`what others put there outlives a random chain of commands, seed ${seed}`, async () => {
    const random = createRandom(seed), dir = project(lazyApp()), out = place(dir), saved = {}
    const trained = ['--profile', await train(dir, app => app.load())]
    const commands = [['place'], ['place'], ['hotcode', 'slot'], ['hotcode', 'split', ...trained], ['hotcode', 'remove', ...trained]]
    for (let step = 0; step < 25; step++) {
      const name = random.pick(['project.config.json', 'project.private.config.json', 'console.log', 'try.js', 'common/shot.png'])
      if (random.chance(0.4)) {
        saved[name] = name.endsWith('.json') ? `{ "step": ${step} }` : `// step ${step}`
        write(out, { [name]: saved[name] })
      }
      succeeds([...random.pick(commands), ...random.pick([[out], [dir, '--out', out]])])
    }
    const fresh = scratch()
    write(fresh, saved)
    for (const each of [out, fresh]) placeInto(dir, each)
    assert.deepEqual(tree(out), { ...tree(fresh), ...saved })
  })
}
