// A script that several subpackages have a copy of runs once, from whichever copy comes first.
// This file is sloppy, so that a host which does not let `Component` be replaced ignores the attempt.

/** By module ID. @type {Map<string, HostModule>} */
const firstCopies = new Map()

/** Each repeats the call of `Component` that the first copy made. @type {Map<string, () => void>} */
const registrations = new Map()

/**
 * @param {string} id
 * @param {HostModule} file
 * @param {ScriptBody} body
 */
function script(id, file, body) {
  const first = firstCopies.get(id)
  if (first) {
    file.exports = first.exports
    return
  }
  firstCopies.set(id, file)
  try {
    body.call(file.exports, file, file.exports)
  } catch (error) {
    firstCopies.delete(id)
    throw error
  }
}

/**
 * The host wants a call of `Component` from each copy, and a helper in any file may make it.
 * @param {string} id
 * @param {HostModule} file
 * @param {ScriptBody} body
 */
function component(id, file, body) {
  const repeat = registrations.get(id)
  if (repeat) {
    script(id, file, body)
    repeat()
    return
  }
  const register = Component
  let isRunning = true
  /** @param {any} options */
  const watched = options => {
    // Another component may have the same relations, and must not find this copy's `target` in them.
    if (options && options.relations) options.relations = duplicate(options.relations, 2)
    const untouched = copyOf(options)
    if (isRunning) registrations.set(id, () => register(copyOf(untouched)))
    return register(options)
  }
  Component = watched
  try {
    // If the call of an earlier copy went unseen, this one has to run too.
    firstCopies.delete(id)
    script(id, file, body)
  } finally {
    isRunning = false
    // The script may have put a wrapper of its own around it.
    if (Component === watched) Component = register
  }
}

/**
 * The host writes into the options that it is given: each relation gets a `target`, for one. A wrapper of `Component`
 * may too. What the host does not know is the app's own, and stays the same object.
 * @param {any} options
 */
function copyOf(options) {
  const copy = duplicate(options, 1)
  for (const key of Object.keys(copy || {})) {
    if (/^(relations|properties)$/.test(key)) copy[key] = duplicate(copy[key], 2)
    if (/^(behaviors|data|externalClasses|lifetimes|methods|observers|options|pageLifetimes)$/.test(key)) copy[key] = duplicate(copy[key], 1)
  }
  return copy
}

/**
 * @param {any} value
 * @param {number} depth
 * @returns {any}
 */
function duplicate(value, depth) {
  if (!depth || !value || typeof value !== 'object') return value
  if (Array.isArray(value)) return value.slice()
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value)
  for (const key of Object.keys(copy)) copy[key] = duplicate(copy[key], depth - 1)
  return copy
}

module.exports = { script, component }
