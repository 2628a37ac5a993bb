// Takes the code that an entry brings, and drops the modules that it outdates.

import { exportsOf, fileAt, filesOf } from './files.js'
import { wishesById } from './wishes.js'

/** The runtime of modules, and that of copies, have registries of their own. @type {Forgetter[]} */
export const forgetters = []

/** By module ID, the modules that load it. @type {Map<string, string[]>} */
const usersById = new Map()

/** @param {string} id */
const isStarted = id => filesOf(id).some(file => file.isStarted)

/** Only the host may run an entry, so one never accepts itself. @param {string} id */
const isEntry = id => filesOf(id).some(file => file.entry)

/**
 * An update is a state and not a step, so one that comes twice or late brings nothing.
 * @param {Update} update
 */
export function take({ files, users }) {
  /** @type {HotFile[]} */
  const outdated = []
  let isNews = false
  for (const [path, id, revision, isNew, body] of files) {
    const file = fileAt(path, id)
    if (file.revision >= revision) continue
    Object.assign(file, { revision, isNew, body })
    if (file.isStarted) outdated.push(file)
    isNews = true
  }
  if (isNews) users.forEach(([id, ids]) => usersById.set(id, ids))
  // vpt's own come first, since they tell where the new modules are.
  for (const file of outdated.filter(file => !file.id)) {
    file.module = undefined
    exportsOf(file)
  }
  const changed = /** @type {string[]} */ (outdated.map(file => file.id).filter(Boolean))
  replace(new Set(changed))
}

/** Passes a change on to the users of a module that had accepted it. @param {string} id */
export function invalidate(id) {
  replace(new Set([id]), id)
}

/**
 * @param {string} owner
 * @param {string} id
 */
function acceptorsOf(owner, id) {
  const wishes = owner === id && isEntry(id) ? undefined : wishesById.get(owner)
  return wishes ? wishes.acceptors.filter(acceptor => acceptor.accepts(id)) : []
}

/**
 * Drops `stale`, and their users up to those that accept the change.
 * @param {Set<string>} stale
 * @param {string} [passedOn] one of them that is new already
 */
function replace(stale, passedOn) {
  /** @type {[owner: string, id: string, acceptors: Wishes['acceptors']][]} */
  const boundaries = []
  for (const id of stale) {
    const acceptsItself = id !== passedOn && acceptorsOf(id, id).length
    for (const owner of acceptsItself ? [id] : (usersById.get(id) || []).filter(isStarted)) {
      const acceptors = acceptorsOf(owner, id)
      if (acceptors.length) boundaries.push([owner, id, acceptors])
      else stale.add(owner)
    }
  }
  const before = new Map(wishesById)
  const runners = new Map(Array.from(stale, id => [id, id === passedOn ? runnerOf(id) : drop(id)]))
  for (const [owner, id, acceptors] of boundaries) {
    if (owner !== id && stale.has(owner)) continue
    /** @param {unknown} exports */
    const tell = exports => acceptors.forEach(acceptor => acceptor.tell(id, exports))
    /** @param {unknown} error */
    const fail = error => {
      // It may have thrown before it could accept the save that will mend it.
      Object.assign(wishesById.get(id) || {}, { acceptors: (before.get(id) || { acceptors: [] }).acceptors })
      console.error(error)
    }
    try {
      const exports = /** @type {() => unknown} */ (runners.get(id))()
      if (exports instanceof Promise) exports.then(tell).catch(fail)
      else tell(exports)
    } catch (error) {
      fail(error)
    }
  }
}

/** What gives the exports of each module that was dropped, running it if need be. @type {Map<string, () => unknown>} */
const runnersById = new Map()

/** @param {string} id */
function runnerOf(id) {
  return runnersById.get(id) || (() => {})
}

/**
 * Forgets that the module `id` has run, so that it runs again when it is next asked for.
 * @param {string} id
 */
export function drop(id) {
  const wishes = wishesById.get(id)
  wishesById.delete(id)
  try {
    if (wishes && wishes.disposer) wishes.disposer(wishes.context.data)
  } catch (error) {
    console.error(error)
  }
  const started = filesOf(id).find(file => file.isStarted)
  for (const file of filesOf(id)) file.module = file.isStarted = undefined
  const runner = forgetters.map(forget => forget(id)).find(Boolean)
  runnersById.set(id, runner || (() => started && exportsOf(started)))
  return runnerOf(id)
}
