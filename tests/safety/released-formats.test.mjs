// What earlier versions stored still opens, and restores.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { copyOf } from '../support/faults/inject.mjs'
import { hotcode } from '../support/hotcode.mjs'
import { ROOT, holders, launch, place, placeInPlace, read, refuses, shipped, succeeds, tree, write } from '../support/index.mjs'

const RELEASED = path.join(ROOT, 'fixtures/released')
const INPUT = path.join(RELEASED, 'input'), PROFILE = path.join(RELEASED, 'profile.json')
const stored = name => copyOf(path.join(RELEASED, name))

for (const name of ['placed', 'split-and-placed', 'removed', 'placed-0.2', 'split-and-placed-0.2']) {
  test(`${name} restores`, () => {
    const dir = stored(name)
    succeeds(['restore', dir])
    assert.deepEqual(tree(dir), tree(INPUT))
  })

  test(`${name} can be placed again, runs, and then restores`, async t => {
    const dir = placeInPlace(stored(name)), { app } = launch(t, dir)
    assert.deepEqual([app.name, (await app.load()).mark], ['SHARED', 'LAZY'])
    succeeds(['restore', dir])
    assert.deepEqual(tree(dir), tree(INPUT))
  })

  test(`${name} takes another hotcode command, with the old profile`, () => {
    const dir = stored(name)
    succeeds(['hotcode', 'remove', dir, '--profile', PROFILE])
    assert.deepEqual(holders(dir, 'COLD'), [])
    assert.deepEqual(shipped(dir), shipped(hotcode('remove', INPUT, '--profile', PROFILE)))
  })

  test(`${name} is refused after an edit of a file that vpt wrote`, () => {
    const dir = stored(name)
    write(dir, { 'app.js': `${read(dir, 'app.js')}\n// a remark` })
    refuses(dir, ['place', dir], 'app.js', 'edited')
  })
}

test('an old output is replaced by a new one', () => {
  const out = stored('placed')
  succeeds(['place', INPUT, '--out', out])
  assert.deepEqual(tree(out), tree(place(INPUT)))
})
