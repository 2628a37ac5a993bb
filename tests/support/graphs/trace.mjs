// Why a correct loader matches whatever its download timing and microtask counts:
// - Every top-level await waits on a gate. The driver opens one gate at a time, when all else is idle.
// - One step starts at most one import(), and the promises that settle in a step are logged sorted.
// - The one exception is a race, which starts two loads at once. The host may finish them in
//   either order, so the trace may be native's for either order.
import { PAGE } from '../skeleton.mjs'
import { createRandom } from './random.mjs'

/** Drives a graph and returns its events. `order` makes a race sequential: 1 forwards, -1 backwards. */
export async function trace(boot, dir, seed, steps, order) {
  const { chance, below } = createRandom(~seed)
  const events = []
  const settled = []
  const gates = []
  const thrown = new Map()
  const namespaces = new Set()
  let pending = 0
  let unhandled = 0

  const format = value =>
    typeof value === 'function' ? 'function'
    : Array.isArray(value) ? `[${value.map(format)}]`
    : Object(value) !== value ? `${typeof value}:${String(value)}`
    : 'object'
  const formatError = error => `!${thrown.get(error) ?? error?.constructor?.name}`
  const attempt = read => {
    try {
      return format(read())
    } catch (error) {
      return formatError(error)
    }
  }
  const T = {
    modules: {},
    log: event => void events.push(event),
    box: value => [value],
    observe: (label, text, read) => T.log(`${label} ${text} = ${attempt(read)}`),
    show(label, namespace) {
      const keys = Object.getOwnPropertyNames(namespace).sort()
      T.log(`${label} {${keys.map(key => ` ${key}=${attempt(() => namespace[key])}`).join('')} }`)
    },
    error(id) {
      const error = new Error(id)
      thrown.set(error, `thrown by ${id}`)
      return error
    },
    gate: id => new Promise(open => gates.push({ id, open })),
    watch(label, promise) {
      pending++
      promise.then(
        namespace => settled.push({ text: `settle ${label} ok`, namespace: label === 'page' ? null : namespace }),
        error => settled.push({ text: `settle ${label} ${formatError(error)}` }),
      ).then(() => pending--)
    },
  }

  // Uneven delays, to shake out any dependence on them.
  const delays = createRandom(seed + (order ?? 0))
  const host = await boot(dir, { globals: { T }, downloadDelay: () => (!order && delays.chance(0.2) ? 1 + delays.below(2) : 0) })
  const countUnhandled = () => unhandled++
  process.on('unhandledRejection', countUnhandled)

  async function endStep() {
    await host.idle()
    for (const { text, namespace } of settled.splice(0).sort((a, b) => (a.text < b.text ? -1 : a.text > b.text))) {
      T.log(text)
      if (namespace) T.show(`exports #${[...namespaces.add(namespace)].indexOf(namespace)}`, namespace)
    }
  }
  async function openGate() {
    gates.sort((a, b) => a.id.localeCompare(b.id))
    const [{ id, open }] = gates.splice(below(gates.length), 1)
    T.log(`open ${id}`)
    open()
    await endStep()
  }

  try {
    await endStep()
    for (const [n, step] of steps.entries()) {
      T.log(`step ${step}`)
      for (const id of order === -1 ? step.toReversed() : step) {
        if (id === 'page') T.watch(id, host.openPage(PAGE))
        else T.watch(`${id}@${n}`, T.load[id]())
        if (order) await host.idle()
      }
      await endStep()
      while (gates.length && chance(0.5)) await openGate()
    }
    while (gates.length) await openGate()

    // Write every export once more, then look through every importer and namespace.
    const started = Object.keys(T.modules).sort()
    for (const id of started) T.observe(`write ${id}`, 'last', () => T.modules[id].write(3))
    for (const id of started) T.observe(`read ${id}`, 'own', () => T.modules[id].peek())
    for (const namespace of namespaces) T.show('exports', namespace)
    T.log(`deadlocked ${pending}`)
    T.log(`unhandled ${unhandled}`)
    return events
  } finally {
    process.off('unhandledRejection', countUnhandled)
    host.close()
  }
}
