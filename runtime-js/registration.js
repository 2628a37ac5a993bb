// App, Page and Component are legal only while the host loads their entry, but an import can run an entry sooner.

/** The entry that the host is loading. @type {{ id: string, hasRegistered?: boolean } | undefined} */
let loadingEntry

/** @type {ModuleRecord | undefined} */
let executing

/** Calls that came too early, by entry. @type {Map<string, () => void>} */
const heldCalls = new Map()

/**
 * @param {ModuleRecord} record
 * @param {() => unknown} body
 */
export function executeTracked(record, body) {
  const outer = executing
  executing = record
  try {
    return body()
  } finally {
    executing = outer
  }
}

/** @param {Function} registrar */
export function register(registrar) {
  return (/** @type {unknown[]} */ ...args) => {
    const entry = executing && executing.traits.entry
    if (entry && !(loadingEntry && loadingEntry.id === entry)) {
      heldCalls.set(entry, () => registrar(...args))
      return undefined
    }
    if (loadingEntry) loadingEntry.hasRegistered = true
    return registrar(...args)
  }
}

/**
 * Runs an entry for the host, then makes the call that it made too early or did not make at all.
 * @param {ModuleRecord} record
 * @param {() => void} run
 * @param {Function} [registrar] given if the entry has a default export to register
 */
export function loadEntry(record, run, registrar) {
  const outer = loadingEntry
  /** @type {typeof loadingEntry} */
  const entry = (loadingEntry = { id: record.id })
  try {
    run()
  } finally {
    loadingEntry = outer
  }
  const held = heldCalls.get(record.id)
  const options = registrar && record.namespace.default
  if (held) held()
  else if (registrar && !entry.hasRegistered && typeof options === 'object') registrar(options)
}
