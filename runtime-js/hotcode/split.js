// The main package's side of a split build: it fetches the cold code, and reports each call that comes before it.

import { reportMiss } from './error.js'

const RETRIES = 5
const FIRST_RETRY_MILLISECONDS = 500

const MISSES_TOLD = 20

let isTelling = false

/** @type {Set<(error: HotcodeError) => void>} */
const listeners = new Set()

/** What to do when the cold code arrives: mostly, hand it the variables of a chunk. @type {(() => void)[]} */
const installers = []

/** @type {Installer[] | undefined} */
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
    arrived => {
      cold = arrived.default
      for (const install of installers) install()
    },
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
  } catch (/** @type {any} */ failure) {
    if (cold || !failure || failure.name !== 'HotcodeError') console.error(failure)
    else installers.push(() => tell(listener, error))
  } finally {
    isTelling = false
  }
}

/**
 * @param {number} index of the chunk in cold.js
 * @param {number} first the number of its block 0
 * @param {number} length
 * @param {string} header the start of a record about it
 */
export function createTable(index, first, length, header) {
  /** @param {unknown} _ @param {number} block */
  const missing =
    (_, block, misses = 0) =>
    () => {
      const error = reportMiss(first + block, 'was called before its download')
      error.record = `${header}:miss:${block};`
      loadInBackground(0)
      // A listener may miss in turn, so each function tells of only so many.
      if (++misses <= MISSES_TOLD && !isTelling) listeners.forEach(listener => tell(listener, error))
      throw error
    }
  const table = /** @type {Table} */ (/** @type {unknown} */ (Array.from({ length }, missing)))
  table.bind = values => {
    const install = () => cold && cold[index](table, values())
    installers.push(install)
    install()
  }
  return table
}
