// Gets capsules from wherever they were placed. Nothing else knows of packages.

import { loadSubpackages } from './subpackages.js'

/** @type {Map<string, Route>} */
export const routes = new Map()

/** In the order of the main table, which `needs` refers to. @type {Route[]} */
const numberedRoutes = []

/**
 * A subpackage adds its own table, which reaches synchronously what the main table could only download.
 * @param {Row[]} rows
 */
export function addRoutes(rows) {
  if (FEATURES.hot) return renewRoutes(rows)
  for (const row of rows) {
    const [id, load, needs] = row
    /** @type {Route} */
    const route = { id, load, needs }
    if (FEATURES.subpackages) route.packages = row[3]
    routes.set(id, route)
    if (FEATURES.dynamic) numberedRoutes.push(route)
  }
}

/** Where each module is in `numberedRoutes`. @type {Map<string, number>} */
const numbers = new Map()

/**
 * Under hot reload a table may run again, with other rows.
 * @param {Row[]} rows
 */
function renewRoutes(rows) {
  // What is at hand stays so, and what has been downloaded is not fetched again.
  const renewed = rows.map(([id, load, needs]) => {
    const route = routes.get(id) || { id, load, needs }
    if (route.needs || !needs) Object.assign(route, { load, needs })
    routes.set(id, route)
    if (!numbers.has(id)) numbers.set(id, numberedRoutes.push(route) - 1)
    return route
  })
  rows.forEach(([, , needs], index) => {
    if (needs && renewed[index].needs) renewed[index].needs = needs.map(row => Number(numbers.get(rows[row][0])))
  })
}

/** @param {string} id */
function routeTo(id) {
  const route = routes.get(id)
  if (!route) throw new Error(`vpt: cannot find module ${id}`)
  return route
}

/**
 * The capsule of a module that is at hand or has been downloaded.
 * @param {string} id
 * @returns {Capsule}
 */
export function capsuleOf(id) {
  const route = routeTo(id)
  if (FEATURES.hot && route.needs) return require('./hot.js').newest(route.capsule)
  return route.needs ? /** @type {Capsule} */ (route.capsule) : route.load()
}

/**
 * Fetches the whole load set of `id` at once.
 * It waits for every part before it fails, so that a retry never joins a download that is already doomed.
 * @param {string} id
 */
export async function download(id) {
  const loadSet = new Set([routeTo(id)])
  const downloads = []
  for (const route of loadSet) {
    if (!route.needs) continue
    if (!route.capsule) downloads.push(route.pending || (route.pending = fetchCapsule(route)))
    for (const row of route.needs) loadSet.add(routeTo(numberedRoutes[row].id))
  }
  let failure
  for (const pending of downloads) failure = (await pending) || failure
  if (failure) throw failure
}

/** @param {Route} route */
async function fetchCapsule(route) {
  // The caller must have set `pending` before a loader that throws at once can clear it.
  await 0
  try {
    if (FEATURES.subpackages) await loadSubpackages(route.packages || [])
    route.capsule = await route.load()
    return undefined
  } catch (/** @type {any} */ cause) {
    route.pending = undefined
    // The host rejects with a plain object.
    const reason = (cause && (cause.errMsg || cause.message)) || cause
    return Object.assign(new Error(`vpt: cannot download ${route.id}: ${reason}`), { cause })
  }
}
