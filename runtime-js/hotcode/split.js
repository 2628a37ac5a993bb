// The main package's side of a split build: it fetches the cold code, and reports each call that comes before it.

import { reportMiss } from './error.js'

const RETRIES = 5
const FIRST_RETRY_MILLISECONDS = 500

/** @type {Set<(error: HotcodeError) => void>} */
const listeners = new Set()

/** One for each chunk that has handed over its variables. @type {(() => void)[]} */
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
      if (attempt < RETRIES) timer = setTimeout(() => loadInBackground(attempt + 1), FIRST_RETRY_MILLISECONDS << attempt)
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
 * @param {number} index of the chunk in cold.js
 * @param {number} first the number of its block 0
 * @param {number} length
 * @param {string} header the start of a record about it
 */
export function createTable(index, first, length, header) {
  /** @param {unknown} _ @param {number} block */
  const missing = (_, block) => () => {
    const error = reportMiss(first + block, 'was called before its download')
    error.record = `${header}:miss:${block};`
    loadInBackground(0)
    // In a later job, so that a listener can neither hide the error nor run into another miss beneath it.
    listeners.forEach(listener => Promise.resolve(error).then(listener))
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
