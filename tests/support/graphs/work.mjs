import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { BINARY } from '../binary.mjs'
import * as model from '../host.mjs'
import { writeProject } from '../skeleton.mjs'
import { generate } from './generate.mjs'
import * as native from './native.mjs'
import { describe } from '../pool.mjs'
import { trace } from './trace.mjs'

/** Runs one graph in a worker: natively, once for each legal order, or placed and on the host model. */
export async function work({ seed, reference }, dir) {
  const { files, steps } = generate(seed)
  const [input, out] = [path.join(dir, 'in'), path.join(dir, 'out')]
  writeProject(input, files)
  if (reference) {
    const traces = [await trace(native.boot, input, seed, steps, 1)]
    if (steps.some(step => new Set(step).size > 1)) traces.push(await trace(native.boot, input, seed, steps, -1))
    return { traces }
  }
  const run = spawnSync(BINARY, ['place', input, '--out', out], { encoding: 'utf8', timeout: 20_000 })
  if (run.status !== 0) return { died: `not placed: ${describe(run.error ?? run.stderr)}` }
  return trace(model.boot, out, seed, steps).then(events => ({ events }), error => ({ died: `did not launch: ${describe(error)}` }))
}
