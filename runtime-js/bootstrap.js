// What shells and transport tables see of the runtime.

import { requiredValue } from './commonjs.js'
import { evaluate } from './evaluate.js'
import { link } from './link.js'
import { loadEntry } from './registration.js'
import { addRoutes, routes } from './transport.js'

/**
 * @param {string} id
 * @param {HostModule} [shell] given if CommonJS code requires the module
 * @param {Function | null} [registrar] absent unless the host itself is loading the module
 */
function importSync(id, shell, registrar) {
  const record = link(id)
  // Before it runs, for the sake of a cycle; and after, since a mixed file may replace its exports.
  if (FEATURES.commonjs && shell) shell.exports = requiredValue(record)
  if (FEATURES.register && registrar !== undefined) loadEntry(record, () => evaluate(record), registrar || undefined)
  else evaluate(record)
  if (FEATURES.commonjs && shell) shell.exports = requiredValue(record)
}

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
