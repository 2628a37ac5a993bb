// Seeded programs for the tools' transpiler behave the same with vpt as without. For more: TRANSPILED_PROGRAMS=500.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LAYOUTS, compare } from '../support/transpiled/compare.mjs'

const [FIRST, COUNT] = [Number(process.env.TRANSPILED_SEED ?? 1), Number(process.env.TRANSPILED_PROGRAMS ?? 30)]
const SEEDS = Array.from({ length: COUNT }, (_, i) => FIRST + i)

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test(name, async () => assert.deepEqual(await compare(SEEDS, layout), []))
}
