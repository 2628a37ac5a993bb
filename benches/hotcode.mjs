// Measures `vpt hotcode` on real libraries. workloads/README.md explains the columns.
// Usage: node benches/hotcode.mjs [--no-cpu] [WORKLOAD...]
import { parseArgs } from 'node:util'
import { place } from '../tests/support/cli.mjs'
import { launched, resultsOf, train, tryUnseen } from './hotcode/app.mjs'
import { bundleBytes, measureProbes, measureRemove, measureSplit } from './hotcode/measure.mjs'
import { prepare } from './hotcode/prepare.mjs'
import { tfjsTable, workloadTable } from './hotcode/tables.mjs'

const WORKLOADS = ['three', 'echarts', 'markdown', 'pdf', 'tfjs']
// tfjs names a missing kernel or gradient by itself.
const LOUD_IN_TFJS = /HotcodeError|not registered for backend|gradient function not found/

const { values: flags, positionals } = parseArgs({ options: { 'no-cpu': { type: 'boolean' } }, allowPositionals: true })
const unknown = positionals.find(name => !WORKLOADS.includes(name))
if (unknown) throw new Error(`no workload "${unknown}": choose from ${WORKLOADS.join(', ')}`)

const { bundle, bundleEdited, bundleCustomTfjs } = await prepare()

function fail(what, scenarios) {
  if (!scenarios.length) return
  console.error(`${what}: ${scenarios.join(', ')}`)
  process.exitCode = 1
}

async function measure(name) {
  console.error(`measuring ${name}`)
  const dir = await bundle(name)
  const placed = place(dir)
  const expected = await resultsOf(placed)
  const { slotted, profile } = await train(dir, expected)
  const remove = await measureRemove(dir, profile, expected)
  const split = await measureSplit(dir, profile, expected)
  const edited = await measureSplit(await bundleEdited(name), profile, expected)
  fail(`${name}, silent after remove`, remove.unseen.silent)
  fail(`${name}, wrong after split`, [...split.unseen.loud, ...split.unseen.silent])
  fail(`${name}, wrong after an edit and split`, [...edited.unseen.loud, ...edited.unseen.silent])
  const probes = flags['no-cpu'] ? null : measureProbes(placed, slotted)
  return { name, placed, expected, bytes: bundleBytes(dir), remove, split, edited, probes }
}

async function compareTfjs({ placed, expected, bytes, remove }) {
  const custom = await bundleCustomTfjs(await launched(placed, ({ app }) => app.kernels()))
  const { profile } = await train(custom, expected)
  const both = await measureRemove(custom, profile, expected, LOUD_IN_TFJS)
  fail('tfjs, silent after tfjs-custom-module and remove', both.unseen.silent)
  return [
    { name: 'Tree shaking alone', bytes, unseen: await tryUnseen(placed, expected) },
    { name: '`tfjs-custom-module`', bytes: bundleBytes(custom), unseen: await tryUnseen(place(custom), expected, LOUD_IN_TFJS) },
    { name: '`remove`', ...remove },
    { name: '`tfjs-custom-module`, then `remove`', ...both },
  ]
}

const rows = []
for (const name of positionals.length ? positionals : WORKLOADS) rows.push(await measure(name))
console.log(workloadTable(rows))

const tfjs = rows.find(({ name }) => name === 'tfjs')
if (tfjs) console.log(`\n${tfjsTable(await compareTfjs(tfjs))}`)
