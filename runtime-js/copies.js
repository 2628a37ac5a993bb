// A script that several subpackages have a copy of runs once, from whichever copy comes first.
// This file is sloppy, so that a host which does not let `Component` be replaced ignores the attempt.

import { copyOf, duplicate } from './options.js'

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

if (FEATURES.hot) {
  require('./hot.js').forgetters.push((/** @type {string} */ id) => {
    firstCopies.delete(id)
    registrations.delete(id)
  })
}

module.exports = { script, component }
