// Prints the least nanoseconds a call that each method of a placed app takes. A method makes as many calls as it is told.
// Usage: node --jitless call-time.mjs DIR
import assert from 'node:assert/strict'
import { boot } from '../../tests/support/host.mjs'

const [CALLS, ROUNDS] = [500_000, 31]
const { ready, ...app } = boot(process.argv[2]).app, best = {}
await ready()

for (let round = 0; round < ROUNDS; round++) {
  for (const [name, loop] of Object.entries(app)) {
    const started = performance.now()
    assert.equal(loop(CALLS), CALLS)
    best[name] = Math.min(best[name] ?? Infinity, ((performance.now() - started) * 1e6) / CALLS)
  }
}
console.log(JSON.stringify(best))
