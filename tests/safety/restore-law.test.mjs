// After any builds, edits, commands and faults, `vpt restore` gives the directory that there would have been without vpt.
// HISTORIES=500 runs more of them.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { History, build } from '../support/faults/history.mjs'
import { copyOf } from '../support/faults/inject.mjs'
import { train } from '../support/hotcode.mjs'
import { project, scripts, succeeds, tree } from '../support/index.mjs'

const HISTORIES = Number(process.env.HISTORIES ?? 10)
const STEPS = 24
const profile = await train(project(build(0)), app => app.load())

function restored(dir) {
  const copy = copyOf(dir)
  succeeds(['restore', copy])
  return copy
}

const codeBuildsIn = dir => [...new Set(Object.values(tree(dir, scripts(dir))).join().match(/BUILD_\d+/g))]

for (let seed = 1; seed <= HISTORIES; seed++) {
  test(`history ${seed}`, t => {
    const history = new History(seed, profile)
    try {
      for (let step = 0; step < STEPS; step++) {
        if (history.step() === 'place') assert.deepEqual(codeBuildsIn(history.dir), [`BUILD_${history.builds}`])
        assert.deepEqual(tree(restored(history.dir)), tree(history.twin))
      }
    } catch (error) {
      t.diagnostic(history.told.join('; '))
      throw error
    }
  })
}
