// Runs `vpt place --watch`, or a bundler's watch mode. Nothing here waits for a fixed time, so a loaded machine is only slower.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { BINARY } from './binary.mjs'

const PATIENCE_MS = 60_000

/** Starts watching. The caller must await `stop()`. */
export const watch = (args, binary = BINARY) => keepRunning(binary, ['place', ...args])

export function keepRunning(program, args, options) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'pipe'], ...options })
  const closed = once(child, 'close'), printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', text => (printed[name] += text))
  const kill = () => child.kill('SIGKILL')
  process.once('exit', kill)

  return {
    pid: child.pid,
    printed,
    /** Each finished placement: { ms, changed }. */
    runs: () => [...printed.stdout.matchAll(/Placed in ([\d.]+) ms\. Files changed: (\d+)\./g)].map(([, ms, changed]) => ({ ms: Number(ms), changed: Number(changed) })),

    /** Polls until `check` stops throwing, which it may do at first because the output is being written. */
    async until(check) {
      for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
        assert.equal(child.exitCode ?? child.signalCode, null, `the watcher ended: ${printed.stderr}`)
        try {
          return await check()
        } catch (cause) {
          if (Date.now() > deadline) throw new Error(`gave up waiting: ${cause.message}\n${printed.stdout.slice(-500)}${printed.stderr.slice(-500)}`, { cause })
        }
      }
    },

    async stop() {
      process.off('exit', kill)
      kill()
      await closed
    },
  }
}
