// Runs a module for a caller that cannot wait: the host, or `require`.

import { requiredValue } from './commonjs.js'
import { evaluate } from './evaluate.js'
import { link } from './link.js'
import { loadEntry } from './registration.js'
import { capsuleOf } from './transport.js'

/** What lazy code has required, by module ID. @type {Map<string, HostModule>} */
export const required = new Map()

/**
 * @param {string} id
 * @param {HostModule} [shell] given if CommonJS code requires the module
 * @param {Function | null} [registrar] absent unless the host itself is loading the module
 */
export function importSync(id, shell, registrar) {
  const record = link(id)
  // Before it runs, for the sake of a cycle; and after, since a mixed file may replace its exports.
  if (FEATURES.commonjs && shell) shell.exports = requiredValue(record)
  if (FEATURES.register && registrar !== undefined) loadEntry(record, () => evaluate(record), registrar || undefined)
  else evaluate(record)
  if (FEATURES.commonjs && shell) shell.exports = requiredValue(record)
}

/**
 * The `require` of lazy and of wrapped code, which reaches what was downloaded with it, in any package.
 * As with the host's, a script that threw runs again.
 * @param {string} id
 */
export function requireById(id) {
  let file = required.get(id)
  if (!file) {
    const { run, get, wrapped } = capsuleOf(id)[2] || {}
    if (get) return get()
    if (FEATURES.wrapped && wrapped) {
      const record = link(id)
      evaluate(record)
      return requiredValue(record)
    }
    required.set(id, (file = { exports: {} }))
    try {
      if (run) run.call(file.exports, file, file.exports, { byId: requireById })
      else importSync(id, file)
    } catch (error) {
      required.delete(id)
      throw error
    }
  }
  return file.exports
}
