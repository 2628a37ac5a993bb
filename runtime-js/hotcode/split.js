// The main package's side of a split build: it fetches the cold code, and deals with each call that comes before it.

import { reportMiss } from './error.js'

const RETRIES = 5
const FIRST_RETRY_MILLISECONDS = 500

const MISSES_TOLD = 20

let isTelling = false

/** @type {Set<(error: HotcodeError) => void>} */
const listeners = new Set()

/** The main package's cold code, and that of each subpackage that has run. @type {Group[]} */
const groups = []

/** @type {(() => void)[]} */
const onArrival = []

/**
 * Cold code that is downloaded together.
 * @param {() => Promise<unknown>} download
 */
export function createGroup(download) {
  /** @type {Group} */
  const group = { download, timer: setTimeout(() => loadInBackground(group, 0), 0) }
  groups.push(group)
  return group
}

/**
 * @param {Group} group
 * @param {number} attempt
 */
function load(group, attempt) {
  clearTimeout(group.timer)
  if (group.loading) return group.loading
  group.loading = group.download().then(
    () => {},
    error => {
      group.loading = undefined
      if (attempt < RETRIES)
        group.timer = setTimeout(() => loadInBackground(group, attempt + 1), FIRST_RETRY_MILLISECONDS << attempt)
      throw error
    },
  )
  return group.loading
}

/**
 * @param {Group} group
 * @param {number} attempt
 */
function loadInBackground(group, attempt) {
  load(group, attempt).catch(() => {})
}

/**
 * Called by cold.js, which an `import()` of untrained code may also bring in.
 * @param {Group} group
 * @param {Part[]} parts
 * @param {object} helpers
 */
export function arrive(group, parts, helpers) {
  group.cold = parts.map(part => (table, values) => part(table, helpers, values))
  // Once placed, this module has a way into the registry. A module that a miss has stopped may now run again.
  const { retry } = /** @type {any} */ (import.meta)
  if (retry) retry(isMiss)
  for (const action of onArrival.splice(0)) action()
}

/** @param {any} error */
function isMiss(error) {
  return !!error && error.name === 'HotcodeError'
}

export async function ready() {
  await Promise.all(groups.map(group => load(group, 0)))
}

/** @param {(error: HotcodeError) => void} listener */
export function onMiss(listener) {
  listeners.add(listener)
  return () => void listeners.delete(listener)
}

/**
 * Calls a listener in a later job, where it cannot hide the error. Training sees no miss, so a listener's own
 * code may well have moved; then it is called again when that has arrived.
 * @param {(error: HotcodeError) => void} listener
 * @param {HotcodeError} error
 */
async function tell(listener, error) {
  await 0
  isTelling = true
  try {
    listener(error)
  } catch (failure) {
    if (groups.every(group => group.cold) || !isMiss(failure)) console.error(failure)
    else onArrival.push(() => tell(listener, error))
  } finally {
    isTelling = false
  }
}

/**
 * A table starts empty, and inherits an entry for each block. That fills it at the first call, or reports a miss.
 * @param {Group} group
 * @param {number} index of the chunk in the group's cold.js
 * @param {number} first the number of its block 0
 * @param {number} length
 * @param {string} chunk its ID and hash
 * @returns {Table}
 */
export function createTable(group, index, first, length, chunk) {
  /** @type {number[]} */
  const misses = []

  /**
   * @param {number} block
   * @param {string} what
   */
  const miss = (block, what) => {
    const error = reportMiss(first + block, what)
    error.record = `vpt-hotcode:1:${chunk}:miss:${block};`
    // A listener may miss in turn, so each function tells of only so many.
    misses[block] = (misses[block] || 0) + 1
    if (misses[block] <= MISSES_TOLD && !isTelling) listeners.forEach(listener => tell(listener, error))
    return error
  }

  /** @param {number} block */
  const wait = block => load(group, 0).catch(() => Promise.reject(miss(block, 'was called, and its download failed')))

  /** @type {Table} */
  const inherited = {
    get wait() {
      return group.cold ? undefined : wait
    },
    bind(values) {
      this.fill = () => group.cold && group.cold[index](this, values())
      // The chunk may be running for the second time, with new variables.
      this.fill()
    },
    nest(block, values) {
      const inner = Object.create(inherited)
      inner.fill = () => this[block](inner, values())
      return inner
    },
    defer(block, args) {
      const call = () => this[block](...args)
      return group.cold ? call() : void wait(block).then(call, () => {})
    },
  }
  for (let block = 0; block < length; block++) {
    inherited[block] = function (...args) {
      if (!group.cold || !this.fill) {
        loadInBackground(group, 0)
        throw miss(block, 'was called before its download')
      }
      this.fill()
      return this[block](...args)
    }
  }
  return Object.create(inherited)
}
