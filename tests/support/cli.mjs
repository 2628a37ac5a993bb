// Runs the binary.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { BINARY } from './binary.mjs'
import { tree } from './inspect.mjs'
import { project, scratch } from './scratch.mjs'

/** Success, a refusal, and wrong flags. A panic exits with 70. */
const ORDERLY = [0, 1, 2]

export function assertNoCrash({ error, signal, status, stderr }) {
  assert.ifError(error)
  assert.ok(ORDERLY.includes(status), `vpt crashed (${signal ?? status}): ${stderr.slice(0, 400)}`)
}

/** A refusal is returned, but a panic, a signal or a hang fails the test. */
export function vpt(args, options) {
  const run = spawnSync(BINARY, args, { encoding: 'utf8', timeout: 60_000, maxBuffer: 1 << 28, ...options })
  assertNoCrash(run)
  return { ...run, output: run.stdout + run.stderr }
}

export function succeeds(args, options) {
  const run = vpt(args, options)
  assert.equal(run.status, 0, `vpt failed: ${run.stderr.slice(0, 1000)}`)
  return run
}

/** Places `dir` into a new directory, and returns that. */
export function place(dir, ...flags) {
  const out = scratch()
  succeeds(['place', dir, '--out', out, ...flags])
  return out
}

export function placeInPlace(dir, ...flags) {
  succeeds(['place', dir, ...flags])
  return dir
}

/** `message` must hold each of `parts`: a string or a pattern. */
export function mentions(message, ...parts) {
  for (const part of parts) {
    assert.ok(typeof part === 'string' ? message.includes(part) : part.test(message), `no ${part} in:\n${message.slice(0, 1500)}`)
  }
}

/** The command must fail, mention each of `parts`, and leave `dir` as it was. Returns the message. */
export function refuses(dir, args, ...parts) {
  const before = tree(dir)
  const { status, stderr } = vpt(args)
  assert.notEqual(status, 0, 'the command succeeded')
  mentions(stderr, /\S/, ...parts)
  assert.deepEqual(tree(dir), before, 'the directory changed')
  return stderr
}

/** Placing a project of `files` in place must be refused. */
export function refusesProject(files, ...parts) {
  const dir = project(files)
  return refuses(dir, ['place', dir, '--in-place'], ...parts)
}
