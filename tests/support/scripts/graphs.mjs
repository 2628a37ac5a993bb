// node graphs.mjs [--seed 1] [--count 1000] [--keep DIR] [--node BINARY] [--record]
import { parseArgs } from 'node:util'
import { compareGraphs, recordGraphs } from '../graphs/compare.mjs'

const text = { type: 'string' }
const { values } = parseArgs({
  options: { seed: { ...text, default: '1' }, count: { ...text, default: '1000' }, keep: text, node: text, record: { type: 'boolean' } },
})
const seeds = Array.from({ length: Number(values.count) }, (_, i) => Number(values.seed) + i)

if (values.record) {
  await recordGraphs(seeds, values)
} else {
  const verdicts = await compareGraphs(seeds, values)
  for (const { seed, pass, failure, skipped } of verdicts) if (!pass) console.log(`${failure ? 'FAIL' : 'SKIP'} seed ${seed}: ${failure ?? skipped}`)
  const count = kind => verdicts.filter(verdict => verdict[kind]).length
  console.log(`${count('pass')} match, ${count('failure')} failed, ${count('skipped')} skipped`)
  process.exitCode = count('failure') || !count('pass') ? 1 : 0
}
