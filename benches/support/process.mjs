// Measures whole processes. Needs bash and /usr/bin/time, so Linux or macOS.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { scratch } from '../../tests/support/scratch.mjs'

const MEMORY = process.platform === 'darwin' ? { flags: '-l', pattern: /(\d+) +maximum resident/, unit: 1 } : { flags: '-f peak=%M', pattern: /^peak=(\d+)/m, unit: 1024 }

// The shell's `time` has milliseconds but no memory, and the program has memory but only hundredths.
const TIMED = `TIMEFORMAT='%3R %3U %3S'; time /usr/bin/time ${MEMORY.flags} "$@" >/dev/null`

function measure({ command, cwd }) {
  const out = scratch()
  const { status, stderr } = spawnSync('bash', ['-c', TIMED, '-', ...command(out)], { cwd, encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' }, maxBuffer: 1 << 28 })
  assert.equal(status, 0, `${command(out).slice(0, 4).join(' ')} failed: ${stderr?.slice(0, 1000)}`)
  fs.rmSync(path.dirname(out), { recursive: true })
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(seconds => seconds * 1000)
  return { wall, cpu: user + system, memory: MEMORY.pattern.exec(stderr)[1] * MEMORY.unit }
}

/**
 * The least { wall, cpu, memory } of each job, in milliseconds and bytes. A job is { command: out => [...], cwd },
 * where `out` is a new path. They take turns, so that a busy spell falls on all of them.
 */
export function bestOf(rounds, jobs) {
  const samples = Array.from({ length: rounds }, () => jobs.map(measure))
  return jobs.map((_, i) => Object.fromEntries(['wall', 'cpu', 'memory'].map(key => [key, Math.min(...samples.map(round => round[i][key]))])))
}

/** Runs a script of this directory in a new Node, and returns the JSON that it prints. */
export function probe(script, nodeFlags, ...args) {
  const cwd = new URL('.', import.meta.url)
  const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeFlags, script, ...args], { cwd, encoding: 'utf8' })
  assert.equal(status, 0, stderr)
  return JSON.parse(stdout)
}
