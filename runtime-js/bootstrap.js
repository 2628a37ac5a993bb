// What shells and transport tables see of the runtime.

import { importSync } from './sync.js'
import { addRoutes, routes } from './transport.js'

/**
 * Runs an entry whose own file holds its capsule.
 * @param {string} id
 * @param {HostModule} file
 * @param {Function | null} [registrar]
 */
function run(id, file, registrar) {
  const capsule = file.exports
  routes.set(id, { id, load: () => capsule })
  importSync(id, undefined, registrar)
}

module.exports = (/** @type {Row[]} */ rows) => {
  addRoutes(rows)
  return FEATURES.inline ? { importSync, run } : { importSync }
}
