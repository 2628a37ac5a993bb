// Runs a build of generated programs on one input, and returns the trace of each.
import { boot } from '../host.mjs'
import { HURRY, consoleText } from '../hotcode.mjs'

/** Where hotcode logged an error. */
export const MISS = 'MISS'

/** Where it logged that a cold async function, which was called earlier, has waited in vain. */
export const LATE_MISS = 'LATE MISS'

const FUEL = 400
const turn = () => new Promise(setImmediate)

/** `window` is whether the cold code of a split build is kept from arriving. */
export async function runAll(placed, input, { window = false } = {}) {
  const [programs, kept, onHide] = [new Map(), new Map(), []]
  let [trace, bits, fuel] = [[], 0, FUEL]
  const traces = new Map([['startup', trace]])
  const note = text => void trace.push(text)
  const shown = value => (Object(value) === value ? typeof value : String(value))
  // Messages quote source text, so only an error's name counts.
  const fail = error => (note(`threw ${error?.name ?? error}`), 1)

  class Base {
    static m() { return 11 }
    m(value) { return note(`base ${shown(this?.p)}`) ?? value }
    get q() { return this?.p }
    set q(value) { note(`base set ${shown(value)}`) }
  }
  const globals = {
    Base, fail,
    wx: { onAppHide: listener => onHide.push(listener) },
    register: (seed, run) => void (programs.set(seed, run), (fuel = FUEL)),
    bit: n => Boolean((bits >> n) & 1),
    log(site, value) {
      if (fuel-- <= 0) throw 0
      note(`${site}: ${shown(value)}`)
      return value
    },
    shape: callable => note(`shape ${callable.name}/${callable.length}/${callable[Symbol.toStringTag]}/${'prototype' in callable}`),
    keep: (seed, callable) => void kept.set(seed, [...(kept.get(seed) ?? []), callable]),
    settle: promise => void promise.then(value => note(`settled ${shown(value)}`), fail),
    drain(iterator, ending) {
      const step = ({ value, done }) => note(`step ${shown(value)} ${done}`)
      for (const method of ['next', 'next', ['next', 'return', 'throw'][ending], 'next']) {
        const result = iterator[method](5)
        if (result.then) result.then(step, fail)
        else step(result)
      }
    },
  }
  const host = boot(placed, { globals, failDownload: window, prelude: HURRY })
  host.context.console.error = error => note(/download failed/.test(error.message) ? LATE_MISS : MISS)
  const attempt = action => { try { action(1, 2) } catch (error) { fail(error) } }
  try {
    await (window ? turn() : host.app.ready().then(turn))
    for (const [seed, run] of programs) {
      traces.set(seed, (trace = []))
      ;[bits, fuel] = [input, FUEL]
      // Sloppy code writes these, and the next program must not see them.
      host.context.p = host.context.leaked = undefined
      // Marks each turn of the microtask queue, so that a promise which settles one turn late shows.
      Array.from({ length: 16 }).reduce(promise => promise.then(() => note('tick')), Promise.resolve())
      attempt(run)
      await turn()
      kept.get(seed)?.slice(0, 20).forEach(attempt)
      if (window) await host.app.ready().catch(() => {})
      await turn()
    }
    onHide.forEach(listener => listener())
    return { traces, log: consoleText(host) }
  } finally {
    host.close()
  }
}
