// Prints the CPU time of one placed build's training scenario, as a ratio to another's.
// Usage: node [--jitless] cpu-ratio.mjs ORIGINAL SLOTTED
import vm from 'node:vm'
import { boot } from '../../tests/support/host.mjs'

const [WARM_UP_MS, SAMPLE_MS, PAIRS] = [3000, 50, 31]

// In node:vm each read of a global such as Math goes through a slow interceptor. That would pad both sides and flatter the probes.
const builtins = vm.runInNewContext('Object.getOwnPropertyNames(globalThis)').filter(name => /^[A-Z]|^parse|^is/.test(name) && !['NaN', 'Infinity'].includes(name))
const prelude = `const { ${builtins} } = globalThis`

async function cpuMs({ app }, runs) {
  const start = process.cpuUsage()
  for (let i = 0; i < runs; i++) await app.train()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

const hosts = process.argv.slice(2).map(dir => boot(dir, { prelude }))

let [spent, warmRuns] = [0, 0]
for (; spent < WARM_UP_MS; warmRuns++) for (const host of hosts) spent += await cpuMs(host, 1)
const runs = Math.ceil(SAMPLE_MS / (spent / warmRuns / hosts.length))

const ratios = []
for (let pair = 0; pair < PAIRS; pair++) {
  const ms = []
  // Taking turns to go first, so that neither always collects the other's garbage.
  for (const side of pair % 2 ? [1, 0] : [0, 1]) ms[side] = await cpuMs(hosts[side], runs)
  ratios.push(ms[1] / ms[0])
}
for (const host of hosts) host.close()
console.log(String(ratios.sort((a, b) => a - b)[PAIRS >> 1]))
