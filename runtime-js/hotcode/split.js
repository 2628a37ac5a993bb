// The main package's side of a split build: it fetches the cold code, and deals with each call that comes before it.

import { reportMiss } from './error.js'

const RETRIES = 5
const FIRST_RETRY_MILLISECONDS = 500

const MISSES_TOLD = 20

let isTelling = false

/** @type {Set<(error: HotcodeError) => void>} */
const listeners = new Set()

/** @type {(() => void)[]} */
const onArrival = []

/** For each chunk, what fills its table. @type {((table: Table, values: unknown[]) => void)[] | undefined} */
let cold

/** @type {Promise<void> | undefined} */
let loading

/** The first download waits for a timer, so that it never delays startup. */
let timer = setTimeout(() => loadInBackground(0), 0)

/** @param {number} attempt */
function load(attempt) {
  clearTimeout(timer)
  if (loading) return loading
  loading = import('./cold.js').then(
    () => {},
    error => {
      loading = undefined
      if (attempt < RETRIES)
        timer = setTimeout(() => loadInBackground(attempt + 1), FIRST_RETRY_MILLISECONDS << attempt)
      throw error
    },
  )
  return loading
}

/** @param {number} attempt */
function loadInBackground(attempt) {
  load(attempt).catch(() => {})
}

/**
 * Called by cold.js, which an `import()` of untrained code may also bring in.
 * @param {Part[]} parts
 * @param {object} helpers
 */
export function arrive(parts, helpers) {
  cold = parts.map(part => (table, values) => part(table, helpers, values))
  // Once placed, this module has a way into the registry. A module that a miss has stopped may now run again.
  const { retry } = /** @type {any} */ (import.meta)
  if (retry) retry(isMiss)
  for (const action of onArrival) action()
}

/** @param {any} error */
function isMiss(error) {
  return !!error && error.name === 'HotcodeError'
}

export function ready() {
  return load(0)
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
    if (cold || !isMiss(failure)) console.error(failure)
    else onArrival.push(() => tell(listener, error))
  } finally {
    isTelling = false
  }
}

/**
 * A table starts empty, and inherits an entry for each block. That fills it at the first call, or reports a miss.
 * @param {number} index of the chunk in cold.js
 * @param {number} first the number of its block 0
 * @param {number} length
 * @param {string} chunk its ID and hash
 * @returns {Table}
 */
export function createTable(index, first, length, chunk) {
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
  const wait = block => load(0).catch(() => Promise.reject(miss(block, 'was called, and its download failed')))

  /** @type {Table} */
  const inherited = {
    wait,
    bind(values) {
      this.fill = () => cold && cold[index](this, values())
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
      return cold ? call() : void wait(block).then(call, () => {})
    },
  }
  for (let block = 0; block < length; block++) {
    inherited[block] = function (...args) {
      if (!cold || !this.fill) {
        loadInBackground(0)
        throw miss(block, 'was called before its download')
      }
      this.fill()
      return this[block](...args)
    }
  }
  onArrival.push(() => (inherited.wait = undefined))
  return Object.create(inherited)
}
