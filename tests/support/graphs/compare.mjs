// Differential test: a placed graph must give the same trace of events as native ESM.
//
// Node 20's own ESM orders a few top-level-await graphs wrongly, so golden.txt holds digests of a newer
// Node's traces. For a graph listed there the digest decides, and native runs only to explain a mismatch.
// A line holds the graph's digest, then its legal traces' (none if the engine aborted).
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { generate } from './generate.mjs'
import { runJobs } from '../pool.mjs'

const GOLDEN = new URL('golden.txt', import.meta.url)
const WORK = new URL('work.mjs', import.meta.url).href

const digest = value => createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 10)
const run = (seeds, reference, options) => runJobs(WORK, seeds.map(seed => ({ name: `seed-${seed}`, seed, reference })), options)

function keyOf(seed) {
  const { files, steps } = generate(seed)
  return digest([seed, files, steps])
}

function readGolden() {
  const lines = fs.readFileSync(GOLDEN, 'utf8').split(/\r?\n/).filter(Boolean)
  return new Map(lines.map(line => line.split(' ')).map(([key, ...digests]) => [key, digests]))
}

/** Where `events` leaves the native trace that agrees longest; undefined if one agrees whole. */
function difference(traces, events) {
  const all = traces.map(expected => ({ expected, at: expected.findIndex((event, i) => event !== events[i]) }))
  if (all.some(({ at }) => at < 0)) return undefined
  const { expected, at } = all.sort((a, b) => b.at - a.at)[0]
  return `event ${at}: expected "${expected[at]}", got "${events[at]}"`
}

/** One verdict a seed: { seed, pass }, { seed, failure } or { seed, skipped }. `node` is the reference engine. */
export async function compareGraphs(seeds, { node, keep } = {}) {
  const golden = readGolden()
  const results = await run(seeds, false, { keep })
  const verdicts = new Map()
  const undecided = []
  for (const [i, seed] of seeds.entries()) {
    const { events, died } = results[i]
    const digests = golden.get(keyOf(seed))
    if (digests?.length === 0) verdicts.set(seed, { skipped: 'native ESM aborted when recorded' })
    else if (died) verdicts.set(seed, { failure: died })
    else if (digests?.includes(digest(events))) verdicts.set(seed, { pass: true })
    else undecided.push({ seed, events, recorded: digests !== undefined })
  }

  const references = await run(undecided.map(({ seed }) => seed), true, { node })
  for (const [i, { seed, events, recorded }] of undecided.entries()) {
    const { traces, died } = references[i]
    const failure = (traces && difference(traces, events)) ?? (recorded && 'differs from golden.txt; pass a newer --node to see how')
    verdicts.set(seed, failure ? { failure } : died ? { skipped: `native ESM: ${died}` } : { pass: true })
  }
  return seeds.map(seed => ({ seed, ...verdicts.get(seed) }))
}

/** Adds the traces of engine `node` to golden.txt. Empty that file first if trace() changed. */
export async function recordGraphs(seeds, { node }) {
  const golden = readGolden()
  for (const [i, { traces }] of (await run(seeds, true, { node })).entries()) golden.set(keyOf(seeds[i]), [...new Set(traces?.map(digest))])
  fs.writeFileSync(GOLDEN, [...golden].map(entry => entry.flat().join(' ') + '\n').join(''))
}
