// node test262.mjs CHECKOUT [--suite language|modules] [--through place|slot|split] [--minify] [--filter REGEX]
// CHECKOUT is a clone of github.com/tc39/test262. `--through` is for the language cases.
import path from 'node:path'
import { parseArgs } from 'node:util'
import { runJobs } from '../pool.mjs'
import { listCases } from '../test262/cases.mjs'

const BATCH_SIZES = { language: 60, modules: 10 }

const text = { type: 'string' }
const { values: { suite, filter, ...options }, positionals: [checkout] } = parseArgs({
  allowPositionals: true,
  options: { suite: text, filter: text, through: { ...text, default: 'place' }, minify: { type: 'boolean' } },
})
if (!checkout) throw new Error('name a checkout of github.com/tc39/test262')
const root = path.resolve(checkout)

async function runSuite(kind, all) {
  const names = all.filter(name => new RegExp(filter).test(name)), size = BATCH_SIZES[kind]
  const jobs = Array.from({ length: Math.ceil(names.length / size) }, (_, i) => (
    { name: `batch${i}`, root, options, names: names.slice(i * size, (i + 1) * size) }
  ))
  const results = await runJobs(new URL(`../test262/${kind}.mjs`, import.meta.url).href, jobs, { timeout: 120_000 })
  return results.flatMap((result, i) => (result.died ? [{ name: `the batch of ${jobs[i].names[0]}`, group: kind, failure: result.died }] : result))
}

const verdicts = []
for (const [kind, names] of Object.entries(listCases(root))) {
  if (!suite || suite === kind) verdicts.push(...await runSuite(kind, names))
}

const failed = verdicts.filter(({ failure, isOnlyName }) => failure && !isOnlyName)
for (const { name, failure } of failed) console.log(`FAIL ${name}: ${failure}`)
for (const group of [...new Set(verdicts.map(verdict => verdict.group))].sort()) {
  const count = test => verdicts.filter(verdict => verdict.group === group && test(verdict)).length
  const notes = [[count(each => each.isRefused && !each.failure), 'by refusing the build'], [count(each => each.isOnlyName), 'more differ in a name']]
  console.log([`${group}: ${count(each => !each.failure)} of ${count(() => true)}`, ...notes.filter(([number]) => number).map(note => note.join(' '))].join(', '))
}
process.exitCode = failed.length || !verdicts.length ? 1 : 0
