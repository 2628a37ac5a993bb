// node tools.mjs [--seed 1] [--count 200]
// Holds vpt against WeChat's own compiler: what seeded programs do, and what each form of syntax weighs.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { ROOT, project, projectFile, scratch, succeeds } from '../index.mjs'
import { LAYOUTS, compare } from '../transpiled/compare.mjs'
import { formsApp } from '../transpiled/forms.mjs'

const { values } = parseArgs({ options: { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '200' } } })
const seeds = Array.from({ length: Number(values.count) }, (_, i) => Number(values.seed) + i)
const COMPILER = path.join(ROOT, 'benches', 'compiler')

function upload(dir) {
  const dump = scratch()
  // The compiler leaves a cache where it runs.
  execFileSync(process.execPath, [path.join(COMPILER, 'compile.cjs'), dir, dump], { cwd: path.dirname(dump), stdio: 'pipe', maxBuffer: 1 << 28 })
  return dump
}

for (const [name, layout] of Object.entries(LAYOUTS)) {
  const faults = await compare(seeds, layout, upload)
  console.log([`${name}: ${seeds.length - faults.length} of ${seeds.length}`, ...faults].join('\n  '))
  if (faults.length) process.exitCode = 1
}

for (const minified of [true, false]) {
  const out = scratch()
  const plan = JSON.parse(succeeds(['place', project({ ...formsApp(), ...projectFile({ es6: true, compileWorklet: true, minified }) }), '--out', out, '--json']).stdout)
  const dump = upload(out), forms = plan.packages[0].files.filter(file => file.path.startsWith('forms/'))
  const ratios = forms.map(file => [file.bytes / fs.statSync(path.join(dump, file.path)).size, file.path]).sort(([a], [b]) => a - b)
  const [least, middle, most] = [ratios[0], ratios[ratios.length >> 1], ratios.at(-1)].map(([ratio, name]) => `${ratio.toFixed(2)} (${name})`)
  console.log(`vpt's count over the compiler's, ${minified ? '' : 'not '}minified: from ${least} to ${most}, median ${middle}`)
  if (ratios[0][0] < 0.99) process.exitCode = 1
}
