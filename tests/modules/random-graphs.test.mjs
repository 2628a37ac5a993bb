// Seeded random graphs, with cycles, top-level await, errors and races, against native ESM.
// To look at one: node tests/support/scripts/graphs.mjs --seed N --count 1 --keep DIR
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { compareGraphs } from '../support/graphs/compare.mjs'

test('150 random graphs give the events of native ESM', async () => {
  const verdicts = await compareGraphs(Array.from({ length: 150 }, (_, i) => i + 1))
  assert.deepEqual(verdicts.filter(verdict => !verdict.pass), [])
})
