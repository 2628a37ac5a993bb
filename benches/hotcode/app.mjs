// Trains and runs workloads on the host model, as a user would on a phone.
import fs from 'node:fs'
import vm from 'node:vm'
import { place, succeeds } from '../../tests/support/cli.mjs'
import { boot } from '../../tests/support/host.mjs'
import { scratch } from '../../tests/support/scratch.mjs'

/** Runs a hotcode command into a new directory, and returns that. */
export function hotcode(...args) {
  const out = scratch()
  succeeds(['hotcode', ...args, '--out', out])
  return out
}

/** Launches `placed` for the length of `use(host)`. */
export async function launched(placed, use, options) {
  const host = boot(placed, options)
  try {
    return await use(host)
  } finally {
    host.close()
  }
}

/** What the build that hotcode has not touched gives. */
export const resultsOf = placed => launched(placed, async ({ app }) => ({ train: await app.train(), unseen: (await app.unseen()).split('\n') }))

/** A figure for a build that breaks its own training would mean nothing. */
export async function checkTraining(app, expected, build) {
  const result = await app.train()
  if (result !== expected.train) throw new Error(`the ${build} build trains to ${result}, not ${expected.train}`)
}

/** Runs the training scenario with probes. Returns the placed build that has them, and the profile. */
export async function train(dir, expected) {
  const slotted = place(hotcode('slot', dir))
  const [log, profile] = [scratch('console.txt'), scratch('profile.json')]
  const onHide = []
  await launched(slotted, async ({ app, logs }) => {
    await checkTraining(app, expected, 'slotted')
    for (const listener of onHide) listener()
    fs.writeFileSync(log, logs.map(({ args }) => args.join(' ')).join('\n'))
  }, { globals: { wx: { onAppHide: listener => onHide.push(listener) } } })
  succeeds(['hotcode', 'collect', log, '--profile', profile])
  return { slotted, profile }
}

async function outcome({ app, logs }, line, loud) {
  const reports = []
  try {
    // A lost `break` loops for ever.
    const result = await vm.runInNewContext('app.unseen(name)', { app, name: line.split('=')[0] }, { timeout: 30_000 })
    if (result === line) return 'right'
  } catch (error) {
    reports.push(error)
  }
  reports.push(...logs.filter(({ level }) => level === 'error').flatMap(({ args }) => args))
  return reports.some(report => loud.test(String(report))) ? 'loud' : 'silent'
}

/** Names the unseen scenarios by outcome. Each has its own launch, so that one's failure cannot spoil the next. */
export async function tryUnseen(placed, expected, loud = /HotcodeError/) {
  const names = { right: [], loud: [], silent: [] }
  for (const line of expected.unseen) {
    await launched(placed, async host => {
      await host.idle() // for the download of cold code, if there is any
      names[await outcome(host, line, loud)].push(line.split('=')[0])
    })
  }
  return names
}
