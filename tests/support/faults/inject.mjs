// Runs the binary with a fault in one of its writes. shim.c lists the faults.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { fileURLToPath } from 'node:url'
import { BINARY } from '../binary.mjs'
import { assertNoCrash } from '../cli.mjs'
import { scratch } from '../scratch.mjs'

/** Options for a test that injects faults. */
export const PRELOADS = { skip: (process.platform !== 'linux' || Boolean(spawnSync('cc', ['--version']).error)) && 'needs LD_PRELOAD and cc' }

let shim

export function faultyEnv(fault, at) {
  if (!shim) {
    shim = scratch('shim.so')
    execFileSync('cc', ['-shared', '-fPIC', '-o', shim, fileURLToPath(new URL('shim.c', import.meta.url)), '-ldl'])
  }
  return { ...process.env, LD_PRELOAD: shim, FAULT: fault, FAULT_AT: String(at) }
}

export function copyOf(dir) {
  const copy = scratch('dist')
  fs.cpSync(dir, copy, { recursive: true })
  return copy
}

/** Runs vpt with its `at`th write broken. `call` names that write, if there were so many. */
export function runWithFault(fault, at, args) {
  const run = spawnSync(BINARY, args, { encoding: 'utf8', env: faultyEnv(fault, at), timeout: 60_000 })
  if (fault !== 'kill' || run.signal !== 'SIGKILL') assertNoCrash(run)
  return { ...run, call: /^fault: (.*)/m.exec(run.stderr)?.[1] }
}

/** The calls that change files, in their order: [name, path]. */
export const trace = args => [...runWithFault('trace', 0, args).stderr.matchAll(/^call: (\w+) (.*)/gm)].map(([, ...call]) => call)

/** For N = 1, 2, …, breaks the Nth write of `command(copy)` on a new copy of `start`, until there is no Nth. */
export function* everyFault(fault, start, command) {
  for (let at = 1; ; at++) {
    const dir = copyOf(start)
    const run = runWithFault(fault, at, command(dir))
    const call = run.call?.replace(dir, '.')
    if (!call) {
      assert.equal(run.status, 0, run.stderr)
      return assert.ok(at > 1, 'the shim saw no write')
    }
    yield { ...run, dir, call, label: `${fault} at write ${at} (${call})` }
  }
}
