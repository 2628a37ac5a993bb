// What shells and transport tables see of the runtime.

import { importModule } from './dynamic.js'
import { forget } from './forget.js'
import { importSync } from './sync.js'
import { addRoutes, download, routes } from './transport.js'

/**
 * Runs an entry whose own file holds its capsule.
 * @param {string} id
 * @param {HostModule} file
 * @param {Function | null} [registrar]
 * @param {HostModule} [shell] given if CommonJS code may require it
 */
function run(id, file, registrar, shell) {
  const capsule = file.exports
  routes.set(id, { id, load: () => capsule })
  importSync(id, shell, registrar)
}

if (FEATURES.hot) require('./hot.js').forgetters.push(forget)

module.exports = (/** @type {Row[]} */ rows) => {
  addRoutes(rows)
  const api = FEATURES.inline ? { importSync, run } : { importSync }
  return FEATURES.ahead ? { ...api, importLater: importModule, download } : FEATURES.start ? { ...api, importLater: importModule } : api
}
