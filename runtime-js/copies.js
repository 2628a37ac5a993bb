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
    const untouched = duplicate(options, 2)
    if (isRunning) registrations.set(id, () => register(duplicate(untouched, 2)))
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
 * The host and behaviors add to the options that they are given, and to the members of those.
 * @param {any} value
 * @param {number} depth
 * @returns {any}
 */
function duplicate(value, depth) {
  if (Array.isArray(value)) return value.slice()
  if (!depth || !value || Object.getPrototypeOf(value) !== Object.prototype) return value
  const copy = Object.assign({}, value)
  for (const key of Object.keys(copy)) copy[key] = duplicate(copy[key], depth - 1)
  return copy
}

module.exports = { script, component }
