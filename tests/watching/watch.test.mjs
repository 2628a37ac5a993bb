// `vpt place --watch`, beside a bundler that writes, fails and starts afresh.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { boot } from '../support/host.mjs'
import { PAGE, appJson, files, holders, homeOf, mentions, padding, place, project, refuses, scratch, shipped, subpackages, tree, unit, uploaded, write, writeProject } from '../support/index.mjs'
import { chunk, loading, markOf } from '../support/plans.mjs'
import { watch } from '../support/watch.mjs'

const version = (v, more = '') => ({ 'lazy.js': `export const v = '${v}'; ${more}` })
// hot-reload.test.mjs has what hot reload adds.
const FIRST = { ...loading('lazy'), ...version('FIRST'), 'project.private.config.json': '{ "setting": { "compileHotReLoad": false } }' }

/** `serves(v)` waits until the output runs and gives that version, and `reports(...parts)` for a new error. */
function watching(t, dir, flags = ['--watch']) {
  const out = scratch(), watcher = watch([dir, '--out', out, ...flags])
  t.after(watcher.stop)
  let seen = 0
  return {
    ...watcher, dir, out,
    async serves(v) {
      await watcher.until(async () => assert.equal((await boot(out).app.lazy()).v, v))
      // That placement may still be writing. It has ended once a later one finds nothing to do.
      const before = watcher.runs().length
      fs.utimesSync(path.join(dir, 'app.json'), new Date(), new Date())
      await watcher.until(() => assert.ok(watcher.runs().slice(before).some(run => !run.changed)))
    },
    async reports(...parts) {
      await watcher.until(() => mentions(watcher.printed.stderr.slice(seen), ...parts))
      seen = watcher.printed.stderr.length
    },
  }
}

async function started(t, more, ...flags) {
  const watcher = watching(t, project({ ...FIRST, ...more }), ['--watch', ...flags])
  await watcher.until(() => assert.ok(watcher.runs().length))
  return watcher
}

/** Writes `changes`, and returns the placement that follows. */
function rebuild({ dir, runs, until }, changes) {
  const before = runs().length
  write(dir, changes)
  return until(() => runs()[before] ?? assert.fail('no rebuild'))
}

const stamps = out => new Map(uploaded(out).map(file => {
  const { ino, mtimeNs } = fs.statSync(path.join(out, file), { bigint: true })
  return [file, `${ino} ${mtimeNs}`]
}))

test('it starts with what a plain run gives, and leaves DIR alone', async t => {
  const { dir, out } = await started(t)
  assert.deepEqual(shipped(out), shipped(place(dir)))
  assert.deepEqual(tree(dir), tree(project(FIRST)))
})

test('it rewrites only the files whose bytes changed', async t => {
  const watcher = await started(t, { ...loading('lazy', 'other'), ...chunk('other', 100), 'logo.png': 'png' }), { dir, out } = watcher
  const before = stamps(out)
  // A bundler writes every file again.
  write(dir, { ...tree(dir), ...version('LATER') })
  await watcher.serves('LATER')
  assert.deepEqual([...stamps(out)].filter(([file, stamp]) => before.get(file) !== stamp).map(([file]) => file), holders(out, 'LATER'))
})

test('writing the same bytes changes nothing', async t => {
  const watcher = await started(t), before = stamps(watcher.out)
  assert.equal((await rebuild(watcher, FIRST)).changed, 0)
  assert.deepEqual(stamps(watcher.out), before)
})

test('a change that keeps the size and the time of a file is seen', async t => {
  const watcher = await started(t), file = path.join(watcher.dir, 'lazy.js')
  for (const v of ['AAAAA', 'BBBBB']) {
    write(watcher.dir, version(v))
    fs.utimesSync(file, 1e9, 1e9)
    await watcher.serves(v)
  }
})

test('what is read in a pause between writes is neither written nor told of', async t => {
  const watcher = await started(t)
  // A loaded machine can stretch the pause, so one in ten is enough.
  for (let attempt = 0; attempt < 10; attempt++) {
    const [runs, told] = [watcher.runs().length, watcher.printed.stderr.length]
    for (const text of ['export const v = "HALF"', 'export const']) {
      write(watcher.dir, { 'lazy.js': text })
      await sleep(40)
    }
    write(watcher.dir, version(`WHOLE${attempt}`))
    await watcher.serves(`WHOLE${attempt}`)
    if (watcher.runs().slice(runs).filter(run => run.changed).length === 1 && watcher.printed.stderr.length === told) return
  }
  assert.fail('a half-written input was placed each time')
})

test('a burst of writes is placed as one', async t => {
  const watcher = await started(t)
  // A loaded machine can stall the burst itself, so one whole burst in ten is enough.
  for (let attempt = 0; attempt < 10; attempt++) {
    const before = watcher.runs().length
    for (let i = 0; i <= 200; i++) write(watcher.dir, version(`${attempt}.${i}`))
    await watcher.serves(`${attempt}.200`)
    if (watcher.runs().slice(before).filter(run => run.changed).length === 1) return
  }
  assert.fail('every burst was placed more than once')
})

test('a chunk that did not change follows one that did', async t => {
  const watcher = await started(t, { 'lazy.js': `import { w } from './dep.js'; export const v = w`, 'dep.js': `export const w = 'FIRST'` })
  for (const [v, code] of Object.entries({
    AWAITED: `export const w = await 'AWAITED'`,
    CYCLIC: `import './lazy.js'; export const a = 0, w = 'CYCLIC'`,
    COMMONJS: `exports.w = 'COMMONJS'`,
  })) {
    write(watcher.dir, { 'dep.js': code })
    await watcher.serves(v)
  }
})

test('new directories are watched, and what the build dropped goes', async t => {
  const watcher = await started(t, { 'old.png': 'png' }), { dir, out } = watcher
  for (const file of ['lazy.js', 'old.png']) fs.rmSync(path.join(dir, file))
  for (const v of ['SECOND', 'THIRD']) {
    write(dir, { ...(v === 'SECOND' && { 'app.js': `App({ lazy: () => import('./a/b/new.js') })` }), 'a/b/new.js': `export const v = '${v}'` })
    await watcher.serves(v)
  }
  assert.deepEqual([holders(out, 'FIRST'), files(out).includes('old.png')], [[], false])
})

test('chunks keep their packages while those fit, and move when they do not', async t => {
  const both = (v, bytes) => ({ ...loading('lazy', 'other'), ...version(v, padding(bytes)), ...chunk('other', bytes) })
  const homes = (out, v) => [homeOf(out, v), homeOf(out, markOf('other'))]
  const watcher = await started(t, { ...version('FIRST', `import './other.js'`), ...chunk('other', 10) }), { dir, out } = watcher
  const [home] = homes(out, 'FIRST')
  assert.deepEqual(homes(out, 'FIRST'), [home, home])

  write(dir, both('GROWN', 800_000))
  await watcher.serves('GROWN')
  assert.deepEqual(homes(out, 'GROWN'), [home, home])
  assert.notEqual(...homes(place(dir), 'GROWN'), 'a fresh plan would not have moved them either')

  write(dir, both('SPLIT', 1_000_000))
  await watcher.serves('SPLIT')
  assert.notEqual(...homes(out, 'SPLIT'))
})

const FAULTS = {
  'a syntax error': [{ 'lazy.js': 'export const = ' }, 'lazy.js:1:'],
  'a missing chunk': [{ 'lazy.js': `import './absent.js'` }, 'absent.js'],
  'a malformed app.json': [{ 'app.json': '{ "pages": [' }, 'app.json:1:'],
}
for (const [name, [fault, message]] of Object.entries(FAULTS)) {
  test(`${name} is printed, the last good output stays, and watching goes on`, async t => {
    const watcher = await started(t), good = tree(watcher.out)
    write(watcher.dir, fault)
    await watcher.reports(message)
    assert.deepEqual(tree(watcher.out), good)
    writeProject(watcher.dir, { ...FIRST, ...version('MENDED') })
    await watcher.serves('MENDED')
  })
}

const UPHEAVALS = {
  async 'emptied'({ dir, out, reports }, next) {
    const good = tree(out)
    for (const name of fs.readdirSync(dir)) fs.rmSync(path.join(dir, name), { recursive: true })
    await reports('app.json')
    assert.deepEqual(tree(out), good)
    writeProject(dir, next)
  },
  'deleted and made anew'({ dir }, next) {
    fs.rmSync(dir, { recursive: true })
    writeProject(dir, next)
  },
  'deleted with its parent'({ dir }, next) {
    fs.rmSync(path.dirname(dir), { recursive: true })
    writeProject(dir, next)
  },
  'replaced by a rename'({ dir }, next) {
    const fresh = project(next)
    fs.renameSync(dir, scratch())
    fs.renameSync(fresh, dir)
  },
}
for (const [name, upheaval] of Object.entries(UPHEAVALS)) {
  test(`it survives DIR being ${name}`, async t => {
    const watcher = await started(t)
    await upheaval(watcher, { ...FIRST, ...version('SECOND') })
    await watcher.serves('SECOND')
    write(watcher.dir, version('THIRD'))
    await watcher.serves('THIRD')
  })
}

test('it may start before the bundler has made DIR', async t => {
  const watcher = watching(t, scratch('dist'))
  await watcher.reports('dist')
  writeProject(watcher.dir, FIRST)
  await watcher.serves('FIRST')
})

test('a deleted OUT is whole again after the next change', async t => {
  const watcher = await started(t)
  fs.rmSync(watcher.out, { recursive: true })
  await rebuild(watcher, version('SECOND'))
  await watcher.serves('SECOND')
})

test('vpt.config.json can turn it on, and a change of settings takes effect', async t => {
  const settings = target => ({ 'vpt.config.json': JSON.stringify({ watch: true, target }) })
  const watcher = watching(t, project({ ...FIRST, ...version('FIRST', 'export const f = a => a?.b'), ...settings('es2018') }), [])
  await watcher.serves('FIRST')
  assert.deepEqual(holders(watcher.out, 'a?.b'), [])
  write(watcher.dir, settings('esnext'))
  await watcher.until(() => assert.equal(holders(watcher.out, 'a?.b').length, 1))
})

test('it needs an OUT apart from DIR', () => {
  const dir = project(FIRST)
  refuses(dir, ['place', dir, '--watch'], '--out')
  refuses(dir, ['place', dir, '--watch', '--out', path.join(dir, 'pages')], '--out')
})

test('each rebuild gives what a plain run gives, whatever it needs of the runtime', async t => {
  const watcher = await started(t), { dir, out } = watcher
  const needs = ['class A { static { A.v = 1 } }', '', 'await 0', 'class B { #x = 1 }', 'export const load = name => import(name)', '']
  for (const [index, code] of needs.entries()) {
    write(dir, version(`V${index}`, code))
    await watcher.serves(`V${index}`)
    assert.deepEqual(shipped(out), shipped(place(dir)), code)
  }
})

test('a warning is printed when it appears, not at every save', async t => {
  const missing = name => `export const f = () => require('./${name}.js')`
  const watcher = await started(t, version('FIRST', missing('gone')))
  for (const [v, code] of [['MOVED', `\n\n${missing('gone')}`], ['OTHER', missing('lost')], ['AGAIN', missing('lost')]]) {
    write(watcher.dir, version(v, code))
    await watcher.serves(v)
  }
  assert.deepEqual(watcher.printed.stderr.match(/^warning.*/gm).map(line => /gone|lost/.exec(line)[0]), ['gone', 'lost'])
})

test('a build that is over a limit is written, with a warning', async t => {
  const watcher = await started(t)
  write(watcher.dir, { [`${PAGE}.js`]: `Page({}); ${padding(2_200_000)}`, ...version('LARGE') })
  await watcher.serves('LARGE')
  await watcher.reports('warning', 'main', 'over the limit', 'cannot be uploaded')
})

test('moved pages and copies hold still, whatever their sizes become', async t => {
  const routes = ['a', 'b', 'c'].map(name => `pages/${name}/index`)
  const pages = (...sizes) => Object.assign({}, ...routes.map((route, index) => unit(route, `import '../../shared.js'; Page({}); ${padding(sizes[index])}`)))
  const watcher = await started(t, { ...appJson({ pages: [PAGE, ...routes] }), ...pages(900_000, 700_000, 10), 'shared.js': 'export {}' }), { dir, out } = watcher
  const before = [subpackages(out), uploaded(out)]
  assert.equal(subpackages(out).filter(sub => sub.pages.length).length, 1)
  for (const [v, sizes] of [['SMALL', [10, 10, 10]], ['LARGE', [10, 10, 1_600_000]]]) {
    write(dir, { ...pages(...sizes), ...version(v) })
    await watcher.serves(v)
    assert.deepEqual([subpackages(out), uploaded(out)], before)
  }
})
