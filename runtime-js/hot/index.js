// What the frame around each script of a watched output calls.

import { runEntry } from './entries.js'
import { createRequire, exportsOf, fileAt, newest } from './files.js'
import { drop, forgetters, take } from './updates.js'

/**
 * Gives the script its `require`, whose `run` takes its code.
 * @param {HostRequire} hostRequire
 * @param {Frame} frame
 */
function open(hostRequire, { path, id, entry }) {
  const file = Object.assign(fileAt(path, id), { entry, require: createRequire(path, hostRequire, path) })
  /**
   * @param {HostModule} module
   * @param {HotBody} body
   * @param {Update} [update]
   */
  function run(module, body, update = { revision: 0, files: [], users: [] }) {
    take({ ...update, files: [[path, id, update.revision, false, body], ...update.files] })
    const start = () => (module.exports = exportsOf(file, module))
    if (!entry) return void start()
    file.isRefreshed = entry === 'reactPage' && Boolean(file.isOpened && file.module)
    // The host runs it again to get new options, even if the change has stopped below it.
    if (file.isOpened && !file.isRefreshed) drop(/** @type {string} */ (id))
    file.isOpened = true
    runEntry(file, start)
  }
  return Object.assign(file.require, { run })
}

/** @type {HotApi} */
module.exports = { open, forgetters, newest }
