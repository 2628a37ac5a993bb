// The cases about classes, operators and statements. Each becomes a function in a chunk, and counts if Node passes it.
import vm from 'node:vm'
import { place } from '../cli.mjs'
import { boot } from '../host.mjs'
import { hotcode, trained } from '../hotcode.mjs'
import { describe } from '../pool.mjs'
import { createRealm } from '../realm.mjs'
import { project } from '../scratch.mjs'
import { harnessFor, readCase, withoutComments } from './cases.mjs'

const asFunction = ({ source }) => `function () {\n${source}\n}`

function fitsInChunk(one) {
  if (one.negative || one.flags.some(flag => ['noStrict', 'raw', 'module'].includes(flag))) return false
  if (/\beval\b|Function\(|\$262|\bimport\b/.test(withoutComments(one.source))) return false
  try {
    return Boolean(new vm.SourceTextModule(`export default ${asFunction(one)}`))
  } catch {
    return false
  }
}

/** Runs `cases` in the one realm that `open` gives. Returns null or the failure for each. */
async function runTogether(root, open, cases) {
  const harness = harnessFor(root), failures = []
  const { host, call } = await open(harness.globals)
  for (const one of cases) {
    try {
      harness.prepare(host, one)
      call(one)
      if (one.isAsync) await new Promise(setImmediate)
      failures.push(one.isAsync ? harness.asyncFailure() : null)
    } catch (error) {
      failures.push(describe(error))
    }
  }
  host.close()
  return failures
}

/** An earlier case may have spoilt the realm, so a failure must also happen alone. */
async function run(root, open, cases) {
  const failures = await runTogether(root, open, cases)
  for (const [index, failure] of failures.entries()) {
    if (failure) [failures[index]] = await runTogether(root, open, [cases[index]])
  }
  return failures
}

function onNode(globals) {
  const host = createRealm({ globals })
  return { host, call: one => host.evalScript(`'use strict'; (${asFunction(one)})()`) }
}

const STEPS_BEFORE_PLACE = {
  place: dir => dir,
  slot: dir => hotcode('slot', dir),
  // Training calls no case, so all of them move.
  split: dir => trained('split', dir, () => {}),
}

async function build(cases, { through, minify }) {
  const imports = cases.map((_, i) => `import case${i} from './case${i}.js'\n`).join('')
  const dir = project({
    'app.js': `import { ready } from 'vpt:runtime'\n${imports}App({ ready, cases: [${cases.map((_, i) => `case${i}`)}] })`,
    ...Object.fromEntries(cases.map((one, i) => [`case${i}.js`, `export default ${asFunction(one)}`])),
  })
  const out = place(await STEPS_BEFORE_PLACE[through](dir), ...(minify ? ['--minify'] : []))
  return async globals => {
    const host = boot(out, { globals })
    await host.app.ready()
    return { host, call: one => (0, host.app.cases[cases.indexOf(one)])() }
  }
}

/** A batch that is refused, or does not launch, is halved until the case at fault stands alone. */
async function runPlaced(root, cases, options) {
  if (cases.length === 0) return []
  try {
    return await run(root, await build(cases, options), cases)
  } catch (error) {
    if (cases.length === 1) return [describe(error)]
    const half = cases.length >> 1
    return [...await runPlaced(root, cases.slice(0, half), options), ...await runPlaced(root, cases.slice(half), options)]
  }
}

/** Minifying renames functions and classes. Such a case reads a `name`, and its failure is about one. */
const differsInName = (one, failure) => /\.name\b|['"]name['"]/.test(withoutComments(one.source)) && /SameValue|descriptor value|name/.test(failure)

/** Runs one batch, in a worker. */
export async function work({ root, names, options }) {
  const fitting = names.map(name => readCase(root, name)).filter(fitsInChunk)
  const native = await run(root, onNode, fitting)
  const counted = fitting.filter((_, i) => !native[i])
  const failures = await runPlaced(root, counted, options)
  return counted.map((one, i) => ({
    name: one.name,
    group: 'language',
    failure: failures[i],
    isOnlyName: Boolean(options.minify && failures[i] && differsInName(one, failures[i])),
  }))
}
