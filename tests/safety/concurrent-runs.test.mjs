// Runs on one directory wait for each other.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { build } from '../support/faults/builds.mjs'
import { PRELOADS, everyFault, faultyEnv } from '../support/faults/inject.mjs'
import { BINARY, place, project, scratch, tree } from '../support/index.mjs'

function begin(t, args, env) {
  const child = spawn(BINARY, args, { env, stdio: 'ignore' })
  t.after(() => child.kill('SIGKILL'))
  return Object.assign(child, { ended: once(child, 'exit').then(([status, signal]) => signal ?? status) })
}

async function until(child, holds) {
  while (!holds()) {
    assert.equal(child.exitCode ?? child.signalCode, null, 'it ended instead of waiting')
    await sleep(5)
  }
}

const isStopped = ({ pid }) => /^State:\s+T/m.test(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))
const awaitsLock = ({ pid }) => new RegExp(`-> FLOCK +\\w+ +\\w+ +${pid} `).test(fs.readFileSync('/proc/locks', 'utf8'))

test('six runs at once, in place', async t => {
  const dir = project(build('one')), clean = tree(place(dir))
  assert.deepEqual(await Promise.all(Array.from({ length: 6 }, () => begin(t, ['place', dir]).ended)), Array(6).fill(0))
  assert.deepEqual(tree(dir), clean)
})

test('two builds into one --out leave one of them, whole', async t => {
  const dirs = [project(build('one')), project(build('two'))], out = scratch()
  assert.deepEqual(await Promise.all([...dirs, ...dirs].map(dir => begin(t, ['place', dir, '--out', out]).ended)), [0, 0, 0, 0])
  const winner = 'lazy/one.js' in JSON.parse(tree(out)['vpt.lock']).originals ? dirs[0] : dirs[1]
  assert.deepEqual(tree(out), tree(place(winner)))
})

describe('a run that meets another in the middle of its writes', PRELOADS, () => {
  for (const [fate, signal, status] of [['goes on', 'SIGCONT', 0], ['is killed', 'SIGKILL', 'SIGKILL']]) {
    test(`waits, and succeeds when that one ${fate}`, { timeout: 120_000 }, async t => {
      const clean = tree(place(project(build('one'))))
      const writes = [...everyFault('kill', project(build('one')), dir => ['place', dir])].length
      for (let at = 1; at <= writes; at += 4) {
        const dir = project(build('one')), first = begin(t, ['place', dir], faultyEnv('stop', at))
        await until(first, () => isStopped(first))
        const before = tree(dir), second = begin(t, ['place', dir])
        await until(second, () => awaitsLock(second))
        assert.deepEqual(tree(dir), before, `write ${at}`)
        first.kill(signal)
        assert.deepEqual([await first.ended, await second.ended], [status, 0], `write ${at}`)
        assert.deepEqual(tree(dir), clean, `write ${at}`)
      }
    })
  }
})
