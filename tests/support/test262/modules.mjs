// The cases about modules. Each is placed as a lazy chunk with its fixtures, and imported.
import fs from 'node:fs'
import path from 'node:path'
import { vpt } from '../cli.mjs'
import { boot } from '../host.mjs'
import { describe } from '../pool.mjs'
import { project, scratch } from '../scratch.mjs'
import { harnessFor, readCase, readSource, withoutComments } from './cases.mjs'

/** Proposals that vpt does not take. */
const UNSUPPORTED = ['source-phase-imports', 'import-text', 'import-bytes', 'nonextensible-applies-to-private']

/** Node 20 lacks it, and some cases about order use it. */
const WITH_RESOLVERS = `Promise.withResolvers ??= () => {
  const parts = {}
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }))
  return parts
}`

/** The case, and each file beside it that one of their strings names, or ends the name of. */
function filesOf(root, name) {
  const dir = path.join(root, 'test/language', path.dirname(name))
  const files = new Map([[path.basename(name), readSource(path.join(root, 'test/language', name))]])
  for (const [file, source] of files) {
    for (const [, literal] of withoutComments(source).matchAll(/['"`]([\w./-]+\.js(?:on)?)['"`]/g)) {
      const named = literal.startsWith('.')
        ? [path.posix.join(path.posix.dirname(file), literal)].filter(other => fs.existsSync(path.join(dir, other)))
        : fs.readdirSync(dir).filter(other => other.includes('_FIXTURE') && other.endsWith(literal))
      for (const other of named.filter(other => !files.has(other))) files.set(other, readSource(path.join(dir, other)))
    }
  }
  return Object.fromEntries(files)
}

/** Null if the case passes in the placed app at `dir`. */
async function run(root, one, dir) {
  const harness = harnessFor(root)
  const host = boot(dir, { globals: harness.globals })
  try {
    host.evalScript(WITH_RESOLVERS)
    harness.prepare(host, one)
    let outcome
    host.globalThis.runCase().then(() => (outcome = {}), error => (outcome = { error }))
    await host.idle()
    if (!outcome) return 'import() never settled'
    if (one.negative) return outcome.error?.constructor?.name === one.negative.type ? null : `it did not throw a ${one.negative.type}`
    if ('error' in outcome) return describe(outcome.error)
    return one.isAsync ? harness.asyncFailure() : null
  } finally {
    host.close()
  }
}

/** vpt finds at build time what an engine finds on loading: the case's own fault, or that of a file that it imports. */
function isRightRefusal(one, [{ code, file }]) {
  if (one.negative) return one.negative.phase !== 'runtime'
  return code === 'missing-script' || file.includes('_FIXTURE')
}

async function judge(root, one, { minify }) {
  const files = filesOf(root, one.name)
  const needsMore = Object.values(files).some(source => /\beval\s*\(|Function\(|\$262/.test(withoutComments(source)))
  const isSloppy = one.flags.includes('noStrict') || (one.flags.includes('raw') && !one.flags.includes('module'))
  if (needsMore || isSloppy || one.features.some(feature => UNSUPPORTED.includes(feature))) return []
  const dir = project({ ...files, 'app.js': `globalThis.runCase = () => import('./${path.basename(one.name)}'); App({})` })
  const out = scratch()
  const { status, stdout } = vpt(['place', dir, '--out', out, '--json', ...(minify ? ['--minify'] : [])])
  const { diagnostics } = JSON.parse(stdout)
  const refusal = () => (isRightRefusal(one, diagnostics) ? null : `refused: ${diagnostics[0].message}`)
  const failure = status === 0 ? await run(root, one, out).catch(describe) : refusal()
  const group = `${one.features.includes('import-defer') ? 'import defer' : 'modules'}, ${one.negative ? 'negative' : 'positive'}`
  return [{ name: one.name, group, failure, isRefused: status !== 0, isOnlyName: Boolean(minify && failure && /\.name\b/.test(one.source)) }]
}

/** Runs one batch, in a worker. */
export async function work({ root, names, options }) {
  const verdicts = []
  for (const name of names) verdicts.push(...await judge(root, readCase(root, name), options))
  return verdicts
}
