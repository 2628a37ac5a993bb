// DevTools replaces each instance of a page that it reloads. This hands the route, the query and the data on to the new one.

import { inheritedOnLoad } from './behaviors.js'
import { hidingReloads, takeOverTree } from './react.js'

/** The key with which a page waits for a library. It is not the app's. */
const WAITING_KEY = 'vptWait'

/**
 * @param {HotFile} entry
 * @param {any} options
 * @param {boolean} hasMethods whether they keep the page's hooks under `methods`
 */
export function withHandover(entry, options, hasMethods) {
  const initial = new Map(Object.entries(options.data || {}).map(([key, value]) => [key, textOf(value)]))
  for (const visit of openVisits(entry)) {
    // One replacement may serve for several registrations.
    visit.isHidden = entry.isRefreshed && (!visit.kept || visit.isHidden)
    visit.kept = { ...visit.latest.data }
  }
  const changed = entry.entry === 'reactPage' ? hidingReloads(entry, options) : options
  const hooks = hasMethods ? (changed.methods = changed.methods || {}) : changed
  // An `onLoad` of vpt's hides that of a behavior.
  const own = hooks.onLoad || inheritedOnLoad(changed)
  hooks.onLoad = /** @this {any} @param {unknown} query @param {unknown[]} rest */ function (query, ...rest) {
    const visit = arrive(entry, this, initial, query)
    return own && own.call(this, visit.query, ...rest)
  }
  return changed
}

/** @param {unknown} value */
function textOf(value) {
  try {
    return JSON.stringify(value)
  } catch (error) {
    return String(error)
  }
}

/** @param {HotFile} entry */
function openVisits(entry) {
  const stack = getCurrentPages()
  return (entry.visits = (entry.visits || []).filter(visit => stack.includes(visit.first)))
}

/**
 * uni-app tells a page from a component by its route, before `onLoad`.
 * @param {HotFile} entry
 * @param {any} page
 */
export function lendRoute(entry, page) {
  const visit = openVisits(entry).find(({ kept }) => kept)
  if (visit && !page.route) page.route = visit.first.route
}

/**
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
    visits.push({ first: page, latest: page, owner: page, query, initial, replays: new Set() })
    return visits[visits.length - 1]
  }
  lendRoute(entry, page)
  if (visit.isHidden) takeOverTree(visit, page)
  else visit.owner = page
  if (entry.entry === 'page') page.setData(keptData(visit, initial))
  return Object.assign(visit, { latest: page, initial, kept: undefined, isHidden: false })
}

/**
 * A key that the edit has added, changed or removed is not kept.
 * @param {Visit} visit
 * @param {Visit['initial']} initial
 */
function keptData(visit, initial) {
  /** @type {Record<string, unknown>} */
  const data = {}
  for (const [key, value] of Object.entries(visit.kept || {})) {
    if (key !== WAITING_KEY && value !== undefined && initial.get(key) === visit.initial.get(key)) data[key] = value
  }
  return data
}
