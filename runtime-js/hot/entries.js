// Has each run of an entry call Page or Component once.
// This file is sloppy, since it replaces the host's functions.

import { copyOf } from '../options.js'
import { notingBehaviors, useKnownBehaviors } from './behaviors.js'
import { lendRoute, withHandover } from './pages.js'

/** The entry that the host is running. @type {HotFile | undefined} */
let running

/**
 * @param {HotFile} entry
 * @param {() => void} run
 */
export function runEntry(entry, run) {
  const outer = running
  running = entry
  entry.hasRegistered = false
  try {
    run()
    // The call lies in a module that has not changed, and so has not run again.
    if (!entry.hasRegistered && entry.registerAgain) entry.registerAgain()
  } finally {
    running = outer
  }
}

/**
 * @param {Function} register
 * @param {boolean} hasMethods whether its options keep a page's hooks under `methods`
 */
function watched(register, hasMethods) {
  return (/** @type {any[]} */ ...args) => {
    const entry = running
    if (!entry || !args[0]) return register(...args)
    const untouched = copyOf(args[0])
    /** @this {any} */
    function onCreated() {
      lendRoute(/** @type {HotFile} */ (entry), this)
    }
    entry.hasRegistered = true
    entry.registerAgain = () => {
      const options = copyOf(untouched)
      useKnownBehaviors(entry, options, hasMethods, onCreated)
      return register(entry.entry === 'component' ? options : withHandover(entry, options, hasMethods))
    }
    return entry.registerAgain()
  }
}

Page = watched(Page, false)
Component = watched(Component, true)
Behavior = notingBehaviors(Behavior)
