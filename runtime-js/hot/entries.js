// Has each run of an entry call Page or Component once, and hands a page's data to the instance that replaces it.
// This file is sloppy, since it replaces the host's functions.

import { copyOf } from '../options.js'

/** The entry that the host is running. @type {HotFile | undefined} */
let running

/** The key with which a page waits for a library. It is not the app's. */
const WAITING_KEY = 'vptWait'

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
    /** @param {any} options */
    const call = options => register(entry.entry === 'page' ? keepingData(entry, options, hasMethods) : options)
    entry.hasRegistered = true
    entry.registerAgain = () => call(copyOf(untouched))
    return call(args[0])
  }
}

/**
 * @param {HotFile} entry
 * @param {any} options
 * @param {boolean} hasMethods
 */
function keepingData(entry, options, hasMethods) {
  const initial = new Map(Object.entries(options.data || {}).map(([key, value]) => [key, textOf(value)]))
  for (const visit of openVisits(entry)) visit.kept = visit.kept || { ...visit.latest.data }

  const hooks = (hasMethods ? options.methods : options) || {}
  // An `onLoad` of vpt's would hide that of a behavior.
  if (!hooks.onLoad && options.behaviors) {
    /** @this {any} */
    const ready = function () {
      arrive(entry, this, initial, undefined)
    }
    return Object.assign(options, { behaviors: [...options.behaviors, Behavior({ ready })] })
  }
  const own = hooks.onLoad
  /** @this {any} @param {unknown} query */
  function onLoad(query) {
    const firstQuery = arrive(entry, this, initial, query)
    return own && own.call(this, firstQuery)
  }
  return Object.assign(copyOf(options), hasMethods ? { methods: { ...hooks, onLoad } } : { onLoad })
}

/** @param {unknown} value */
function textOf(value) {
  try {
    return JSON.stringify(value)
  } catch (error) {
    return ''
  }
}

/** @param {HotFile} entry */
function openVisits(entry) {
  const stack = getCurrentPages()
  return (entry.visits = (entry.visits || []).filter(visit => stack.includes(visit.first)))
}

/**
 * Returns the query with which the page was opened.
 * @param {HotFile} entry
 * @param {any} page
 * @param {Visit['initial']} initial
 * @param {unknown} query
 */
function arrive(entry, page, initial, query) {
  const visits = openVisits(entry)
  // DevTools leaves the old instance in the stack, which tells a reload from a navigation.
  const visit = getCurrentPages().includes(page) ? undefined : visits.find(({ kept }) => kept)
  if (!visit) {
    visits.push({ first: page, latest: page, query, initial })
    return query
  }
  const isKept = (/** @type {string} */ key) => key !== WAITING_KEY && initial.get(key) === visit.initial.get(key)
  /** @type {Record<string, unknown>} */
  const data = {}
  for (const [key, value] of Object.entries(visit.kept || {})) if (isKept(key) && value !== undefined) data[key] = value
  Object.assign(visit, { latest: page, initial, kept: undefined })
  if (!page.route) page.route = visit.first.route
  page.setData(data)
  return visit.query
}

Page = watched(Page, false)
Component = watched(Component, true)
