// Prints how long a placed app takes to launch and to make its first `use()`, and what that returns.
// Usage: node [--jitless] startup-time.mjs DIR
import { boot } from '../../tests/support/host.mjs'

const started = performance.now()
const host = boot(process.argv[2])
const launched = performance.now()
const result = await host.app.use()
console.log(JSON.stringify({ launch: launched - started, use: performance.now() - launched, result }))
host.close()
