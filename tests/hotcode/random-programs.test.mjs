// Seeded random programs, against what each hotcode command makes of them.
// For more: HOTCODE_PROGRAMS=3000. To look at one: HOTCODE_SEED=N HOTCODE_PROGRAMS=1 KEEP=1.
import assert from 'node:assert/strict'
import { before, describe, test } from 'node:test'
import { hotcode } from '../support/hotcode.mjs'
import { compare, placeForTarget, prepare } from '../support/programs/compare.mjs'

const [FIRST, COUNT, BATCH] = [Number(process.env.HOTCODE_SEED ?? 1), Number(process.env.HOTCODE_PROGRAMS ?? 60), 20]

for (let start = FIRST; start < FIRST + COUNT; start += BATCH) {
  const seeds = Array.from({ length: Math.min(BATCH, FIRST + COUNT - start) }, (_, i) => start + i)

  describe(`programs ${start} to ${seeds.at(-1)}`, () => {
    let batch, split
    before(async () => { batch = await prepare(seeds) })
    const made = command => placeForTarget(hotcode(command, batch.dir, '--profile', batch.profile))

    async function agrees(placed, options) {
      const { faults, loud } = await compare(batch, placed, options)
      assert.deepEqual(faults, [])
      // A command that changed nothing would agree too.
      if (options && seeds.length >= 20) assert.ok(loud > seeds.length, `only ${loud} runs reached cold code`)
    }

    test('slot behaves the same', () => agrees(batch.slotted))
    test('debug behaves the same, and logs', () => agrees(made('debug'), { onMiss: 'the same' }))
    test('remove is the same, or loud', () => agrees(made('remove'), { onMiss: 'anything' }))
    test('split is the same after ready()', () => agrees((split ??= made('split'))))
    test('split is the same, or loud, before the download', () => agrees((split ??= made('split')), { onMiss: 'anything', window: true }))
  })
}
