// Whichever write goes wrong, the next run gives what an undisturbed one would have.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { build } from './support/faults/builds.mjs'
import { PRELOADS, copyOf, everyFault } from './support/faults/inject.mjs'
import { boot } from './support/host.mjs'
import { collect, saved, session, hotcode, textOf, train } from './support/hotcode.mjs'
import { exists, mentions, place, placeInPlace, project, shipped, succeeds, tree, vpt, write, writeProject } from './support/index.mjs'

const CAUSES = { ENOSPC: /no space left/i, EACCES: /permission denied/i }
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
  return runs.filter(({ dir }) => vpt(command(dir)).status !== 0 || !isDeepStrictEqual(view(dir), wanted)).map(run => run.label)
}

for (const [name, make] of Object.entries(SCENARIOS)) {
  describe(name, PRELOADS, () => {
    for (const fault of ['kill', 'ENOSPC', 'EACCES']) {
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
  for (const fault of ['kill', 'ENOSPC', 'EACCES']) {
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
  for (const [name, files] of Object.entries(BUILDS)) {
    test(name, () => {
      const runs = [...everyFault('kill', project(build('one')), inPlace)]
      for (const { dir } of runs) writeProject(dir, files)
      assert.deepEqual(unrecovered(runs, inPlace, place(project(files)), shipped), [])
    })

    // `rm -r dist/*` does this.
    test(`${name}, once all but hidden files are deleted`, () => {
      const runs = [...everyFault('kill', project(build('one')), inPlace)]
      for (const { dir } of runs) {
        for (const entry of fs.readdirSync(dir)) if (!entry.startsWith('.')) fs.rmSync(path.join(dir, entry), { recursive: true })
        writeProject(dir, files)
      }
      assert.deepEqual(unrecovered(runs, inPlace, place(project(files)), shipped), [])
    })
  }
})

test('a profile is the old one or the new one, never a part', PRELOADS, async () => {
  const placed = place(hotcode('slot', project(build('one'))))
  const profile = collect(await session(placed, () => {})), log = saved(await session(placed, app => app.cold()))
  const start = path.dirname(profile), command = dir => ['hotcode', 'collect', log, '--profile', path.join(dir, 'profile.json')]
  const textIn = dir => textOf(path.join(dir, 'profile.json')), merged = textIn(cleanResult(start, command))
  assert.notEqual(merged, textOf(profile))
  for (const fault of ['kill', 'ENOSPC', 'EACCES']) {
    for (const run of everyFault(fault, start, command)) {
      assertReported(fault, run)
      assert.equal(textIn(run.dir), run.status === 0 ? merged : textOf(profile), run.label)
      succeeds(command(run.dir))
      assert.equal(textIn(run.dir), merged, run.label)
    }
  }
})
