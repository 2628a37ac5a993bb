// Whichever write goes wrong, the next run gives what an undisturbed one would have.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { build } from '../support/faults/builds.mjs'
import { PRELOADS, copyOf, everyFault, runWithFault, trace } from '../support/faults/inject.mjs'
import { boot } from '../support/host.mjs'
import { collect, saved, session, hotcode, textOf, train } from '../support/hotcode.mjs'
import { exists, holders, mentions, place, placeInPlace, project, projectFile, read, shipped, succeeds, tree, vpt, write, writeProject } from '../support/index.mjs'

const CAUSES = { ENOSPC: /no space left/i, EROFS: /read-only/i }
const inPlace = dir => ['place', dir]

/** Empty directories count too. */
const state = dir => ({ files: tree(dir), entries: fs.readdirSync(dir, { recursive: true }).sort() })

function into(input) {
  return out => ['place', input, '--out', out]
}

function rebuilt() {
  const dir = placeInPlace(project(build('one')))
  writeProject(dir, build('two'))
  return dir
}

function devToolsOnly() {
  const dir = project({})
  fs.rmSync(dir, { recursive: true })
  write(dir, { 'notes.txt': 'kept' })
  return dir
}

// Each gives the directory that is written, and the command.
const SCENARIOS = {
  'in place': () => [project(build('one')), inPlace],
  'into a new --out': () => [devToolsOnly(), into(project(build('one')))],
  "into the last build's --out": () => [place(project(build('one'))), into(project(build('two')))],
  'a rebuild over placed output': () => [rebuilt(), inPlace],
  'a change that leaves app.json as it is': () => {
    const dir = placeInPlace(project(build('one')))
    write(dir, { 'common/shared.js': `export const shared = 'CHANGED'`, 'pages/i/index.js': 'export default { changed: true }' })
    return [dir, inPlace]
  },
  'hotcode slot': () => [project(build('one')), dir => ['hotcode', 'slot', dir]],
  'hotcode split over placed output': async () => {
    const dir = project(build('one')), profile = await train(dir, () => {})
    return [placeInPlace(dir), dir => ['hotcode', 'split', dir, '--profile', profile]]
  },
}

function cleanResult(start, command) {
  const dir = copyOf(start)
  succeeds(command(dir))
  return dir
}

function boots(dir) {
  try {
    boot(dir).close()
    return true
  } catch {
    return false
  }
}

function assertReported(fault, { status, signal, stderr, label, call }) {
  if (fault === 'kill') return assert.equal(signal, 'SIGKILL', label)
  // Pruning an empty directory is optional, and one that exists need not be made.
  if (status === 0 && /^(rmdir|mkdir)/.test(call)) return
  assert.equal(status, 1, `${label}: ${stderr}`)
  mentions(stderr, 'cannot write', CAUSES[fault])
}

/** The labels of the faults after which `command` does not give `clean`. */
function unrecovered(runs, command, clean, view = state) {
  const wanted = view(clean)
  return runs.filter(({ dir }) => runWithFault('none', 0, command(dir)).status !== 0 || !isDeepStrictEqual(view(dir), wanted)).map(run => run.label)
}

for (const [name, make] of Object.entries(SCENARIOS)) {
  describe(name, PRELOADS, () => {
    for (const fault of ['kill', 'ENOSPC', 'EROFS']) {
      test(fault, async t => {
        const [start, command] = await make(), clean = cleanResult(start, command), runs = [...everyFault(fault, start, command)]
        assert.ok(runs.length >= 10, `only ${runs.length} writes`)
        await t.test('it is reported', () => runs.forEach(run => assertReported(fault, run)))
        await t.test('half of the work does not boot', () => {
          const isWhole = dir => [start, clean].some(whole => isDeepStrictEqual(shipped(dir), shipped(whole)))
          assert.deepEqual(runs.filter(({ dir }) => !isWhole(dir) && (exists(dir, 'app.json') || boots(dir))).map(run => run.label), [])
        })
        // A directory that could not be pruned may stay, but a kill is no excuse for one.
        await t.test('the next run finishes', () => assert.deepEqual(unrecovered(runs, command, clean, fault === 'kill' ? state : tree), []))
      })
    }
  })
}

describe('a second fault, during recovery', PRELOADS, () => {
  for (const fault of ['kill', 'ENOSPC', 'EROFS']) {
    test(fault, () => {
      const start = rebuilt(), clean = cleanResult(start, inPlace), killed = [...everyFault('kill', start, inPlace)]
      const committed = killed.findIndex(({ dir }) => exists(dir, 'vpt-staging/journal'))
      const last = killed.findLastIndex(({ dir }) => exists(dir, 'vpt-staging/journal'))
      assert.ok(committed > 0 && last > committed)
      for (const first of [committed - 1, committed, (committed + last) >> 1, last].map(index => killed[index])) {
        assert.deepEqual(unrecovered([...everyFault(fault, first.dir, inPlace)], inPlace, clean, tree), [], `after ${first.label}`)
      }
    })
  }
})

describe('a build written after the kill', PRELOADS, () => {
  const BUILDS = {
    'the same build': build('one'),
    'another build': build('two'),
    'a build with no lazy code': { 'app.js': 'App({})', 'logo.png': 'PNG' },
  }
  let killed
  const killedCopies = () => (killed ??= [...everyFault('kill', project(build('one')), inPlace)]).map(run => ({ ...run, dir: copyOf(run.dir) }))

  for (const [name, files] of Object.entries(BUILDS)) {
    test(name, () => {
      const runs = killedCopies()
      for (const { dir } of runs) writeProject(dir, files)
      assert.deepEqual(unrecovered(runs, inPlace, place(project(files)), shipped), [])
    })

    // `rm -r dist/*` does this.
    test(`${name}, once all but hidden files are deleted`, () => {
      const runs = killedCopies()
      for (const { dir } of runs) {
        for (const entry of fs.readdirSync(dir)) if (!entry.startsWith('.')) fs.rmSync(path.join(dir, entry), { recursive: true })
        writeProject(dir, files)
      }
      assert.deepEqual(unrecovered(runs, inPlace, place(project(files)), shipped), [])
    })
  }
})

describe('an edit after the kill of a restore', PRELOADS, () => {
  const FILES = { ...build('one'), ...projectFile({ es6: true }) }, restore = dir => ['restore', dir]
  const killed = () => [...everyFault('kill', placeInPlace(project(FILES), '--in-place'), restore)].map(run => run.dir)

  test("by DevTools stays, without vpt's settings", () => {
    for (const dir of killed()) {
      const config = () => JSON.parse(read(dir, 'project.config.json'))
      write(dir, { 'project.config.json': JSON.stringify({ ...config(), libVersion: '3.5.0' }) })
      succeeds(restore(dir))
      assert.deepEqual(config(), { appid: 'touristappid', setting: { es6: true }, libVersion: '3.5.0' })
    }
  })

  test('of generated code does not cost the original', () => {
    for (const dir of killed().filter(dir => holders(dir, '/*vpt*/').includes('app.js'))) {
      const text = read(dir, 'app.js')
      write(dir, { 'app.js': `${text}\n// a remark` })
      mentions(vpt(restore(dir)).stderr, 'app.js', 'edited')
      write(dir, { 'app.js': text })
      succeeds(restore(dir))
      assert.deepEqual(tree(dir), tree(project(FILES)))
    }
  })
})

test('a profile is the old one or the new one, never a part', PRELOADS, async () => {
  const placed = place(hotcode('slot', project(build('one'))))
  const profile = collect(await session(placed, () => {})), log = saved(await session(placed, app => app.cold()))
  const start = path.dirname(profile), command = dir => ['hotcode', 'collect', log, '--profile', path.join(dir, 'profile.json')]
  const textIn = dir => textOf(path.join(dir, 'profile.json')), merged = textIn(cleanResult(start, command))
  assert.notEqual(merged, textOf(profile))
  for (const fault of ['kill', 'ENOSPC', 'EROFS']) {
    for (const run of everyFault(fault, start, command)) {
      assertReported(fault, run)
      assert.equal(textIn(run.dir), run.status === 0 ? merged : textOf(profile), run.label)
      succeeds(command(run.dir))
      assert.equal(textIn(run.dir), merged, run.label)
    }
  }
})

test('a file that is held open for a moment is waited for', PRELOADS, () => {
  const start = rebuilt(), clean = tree(cleanResult(start, inPlace))
  const held = trace(inPlace(copyOf(start))).flatMap(([name], index) => (/^(rename|unlink)$/.test(name) ? [index + 1] : []))
  assert.ok(held.length > 5)
  for (const at of held) {
    const dir = copyOf(start), { status, stderr } = runWithFault('EBUSY', at, inPlace(dir))
    assert.equal(status, 0, stderr)
    assert.deepEqual(tree(dir), clean)
  }
})

test('each stage is on the disk before the next depends on it', PRELOADS, () => {
  const dir = rebuilt(), calls = trace(inPlace(dir)).map(([name, file]) => [name, path.relative(dir, file)])
  const indexOf = wanted => calls.findIndex(call => call.join(' ') === wanted)
  const paths = (kind, from, to) => calls.slice(from, to).filter(([name]) => name === kind).map(([, file]) => file)
  const assertFlushed = (files, from, to) => assert.deepEqual(files.filter(file => !paths('fsync', from, to).includes(file)), [])
  const committed = indexOf('rename vpt-staging/journal'), finished = indexOf('unlink vpt-staging/journal')
  const firstStep = calls.findIndex(([name], index) => index > committed && name !== 'fsync')
  const lastStep = calls.findLastIndex(([name], index) => index < finished && name !== 'fsync')
  const staged = paths('open', 0, committed), placed = paths('rename', firstStep, finished).filter(file => !file.startsWith('vpt-staging'))
  assert.ok(staged.length > 3 && placed.length > 3)

  assertFlushed([...staged, 'vpt-staging'], 0, committed)
  assertFlushed(['vpt-staging', ''], committed, firstStep)
  assertFlushed(placed.map(file => path.dirname(file).replace(/^\.$/, '')), lastStep, finished)
})
