// The JavaScript realm of the host model: WeChat's globals, no code generation, timers that tests can await.
import vm from 'node:vm'

// WeChat's Function() knows only `return this`. For other code it gives an inert object, so that only the call fails.
const TAME_FUNCTION = `{
  const realm = globalThis
  const make = args => (args.length === 1 && /^return this;?$/.test(args[0]) ? () => realm : {})
  Function = Function.prototype.constructor = new Proxy(Function, { apply: (target, self, args) => make(args), construct: (target, args) => make(args) })
}`

/**
 * A fresh realm with WeChat's globals and no module loader.
 * `globals` are added to it; `globals.wx` extends the wx stub.
 */
export function createRealm({ globals = {} } = {}) {
  const context = vm.createContext(Object.create(null), { codeGeneration: { strings: false, wasm: false } })
  const evalScript = (code, filename) => vm.runInContext(code, context, { filename })
  evalScript(TAME_FUNCTION)
  const intrinsics = evalScript('({ globalThis, Object, Promise, Error })')
  const logs = [] // console calls: { level, args }
  const errors = [] // exceptions that escaped a timer callback
  const timers = new Map() // id -> { cancel, repeats }
  let lastTimer = 0

  function startTimer(callback, ms, args, repeats) {
    const id = ++lastTimer
    const fire = () => {
      if (!repeats) timers.delete(id)
      try {
        callback(...args)
      } catch (error) {
        errors.push(error)
      }
    }
    const [set, clear] = repeats ? [setInterval, clearInterval] : ms > 0 ? [setTimeout, clearTimeout] : [setImmediate, clearImmediate]
    const handle = set(fire, ms)
    timers.set(id, { cancel: () => clear(handle), repeats })
    return id
  }
  function stopTimer(id) {
    timers.get(id)?.cancel()
    timers.delete(id)
  }
  const later = (ms = 0) => new Promise(resolve => startTimer(resolve, ms, [], false))

  const levels = ['debug', 'log', 'info', 'warn', 'error']
  Object.assign(context, {
    // As in WeChat, `global` is a shared plain object: its properties are not variables.
    global: new intrinsics.Object(),
    console: Object.fromEntries(levels.map(level => [level, (...args) => void logs.push({ level, args })])),
    setTimeout: (callback, ms, ...args) => startTimer(callback, ms, args, false),
    setInterval: (callback, ms, ...args) => startTimer(callback, ms, args, true),
    clearTimeout: stopTimer,
    clearInterval: stopTimer,
    ...globals,
    wx: { nextTick: callback => void startTimer(callback, 0, [], false), ...globals.wx },
  })

  return {
    context, intrinsics, evalScript, later, logs, errors,
    globalThis: intrinsics.globalThis,
    /** Resolves once no microtask, timeout or download is left. Intervals do not count. */
    async idle() {
      do await new Promise(setImmediate)
      while ([...timers.values()].some(timer => !timer.repeats))
    },
    close: () => [...timers.keys()].forEach(stopTimer),
  }
}
