// A view learns of behaviors only as its page opens, and cannot render a reloaded definition that names a newer one.
// So what such a behavior has is written into the definition, and its hooks are called by one that the view knows.

const LIFETIMES = ['created', 'attached', 'ready', 'moved', 'detached']
const PAGE_LIFETIMES = ['show', 'hide', 'resize', 'routeDone']

/** The options of each behavior, in the order of their making. @type {Map<unknown, { options: any, number: number }>} */
const made = new Map()

/** @param {Function} define */
export function notingBehaviors(define) {
  return (/** @type {any[]} */ ...args) => {
    const behavior = define(...args)
    if (args[0]) made.set(behavior, { options: args[0], number: made.size })
    return behavior
  }
}

/**
 * The `onLoad` that `options` get from their behaviors.
 * @param {any} options
 * @returns {Function | undefined}
 */
export function inheritedOnLoad({ behaviors = [] }) {
  const all = behaviors.map((/** @type {unknown} */ behavior) => made.get(behavior)).filter(Boolean)
  return all.map((/** @type {any} */ { options }) => (options.methods || {}).onLoad || inheritedOnLoad(options)).filter(Boolean).pop()
}

/**
 * Changes `options` so that they name no behavior that is newer than the first registration of `entry`.
 * @param {HotFile} entry
 * @param {any} options
 * @param {boolean} hasMethods whether they are those of Component
 * @param {(this: any) => void} onCreated
 */
export function useKnownBehaviors(entry, options, hasMethods, onCreated) {
  const proxy = entry.proxy || (entry.proxy = createProxy(onCreated))
  /** @type {unknown[]} */
  const known = []
  /** @type {any[]} */
  const newer = (proxy.newer = [])
  /** @param {unknown} behavior */
  const sort = behavior => {
    const found = made.get(behavior)
    if (!found || found.number < proxy.known) return void known.push(behavior)
    for (const inner of found.options.behaviors || []) sort(inner)
    if (!newer.includes(found.options)) newer.push(found.options)
  }
  for (const behavior of options.behaviors || []) sort(behavior)
  options.behaviors = [...known, proxy.behavior]
  // The definition's own win, and then those of the last behavior.
  for (const source of [...newer].reverse()) {
    options.data = { ...source.data, ...options.data }
    if (!hasMethods) Object.assign(options, { ...source.methods, ...options })
    else mergeInto(options, source)
  }
}

/**
 * @param {any} options
 * @param {any} source
 */
function mergeInto(options, source) {
  for (const key of ['methods', 'properties', 'relations']) options[key] = { ...source[key], ...options[key] }
  const observers = { ...source.observers }
  for (const [fields, observer] of Object.entries(options.observers || {})) {
    // The host ignores the space, so both are called.
    let key = fields
    while (key in observers) key += ' '
    observers[key] = observer
  }
  options.observers = observers
  if (source.definitionFilter) source.definitionFilter(options, [])
}

/** @param {(this: any) => void} onCreated */
function createProxy(onCreated) {
  /** @type {BehaviorProxy} */
  const proxy = { behavior: undefined, known: made.size, newer: [] }
  /** @param {string[]} names @param {(options: any, name: string) => Function | undefined} hookOf */
  const forwarders = (names, hookOf) => {
    /** @type {Record<string, Function>} */
    const hooks = {}
    for (const name of names) {
      hooks[name] = /** @this {any} @param {unknown[]} args */ function (...args) {
        if (name === 'created') onCreated.call(this)
        for (const hook of proxy.newer.map(options => hookOf(options, name))) if (hook) hook.apply(this, args)
      }
    }
    return hooks
  }
  proxy.behavior = Behavior({
    lifetimes: forwarders(LIFETIMES, (options, name) => (options.lifetimes || {})[name] || options[name]),
    pageLifetimes: forwarders(PAGE_LIFETIMES, (options, name) => (options.pageLifetimes || {})[name]),
  })
  return proxy
}
