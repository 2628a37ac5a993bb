// import().

import { completionOf } from './await.js'
import { deferredNamespace, runAsyncBelow } from './defer.js'
import { evaluate, throwIfFailed } from './evaluate.js'
import { hoisting, link, records } from './link.js'
import { download } from './transport.js'
import { whilePending } from './unload.js'

/**
 * @param {string} id
 * @param {boolean} [isDeferred]
 */
export function importModule(id, isDeferred) {
  return FEATURES.unload ? whilePending(id, () => loadModule(id, isDeferred)) : loadModule(id, isDeferred)
}

/**
 * @param {string} id
 * @param {boolean} [isDeferred]
 */
async function loadModule(id, isDeferred) {
  // Even a cached module is evaluated in a later job, never inside its importer.
  await (records.has(id) || download(id))
  const record = link(id)
  if (FEATURES.unload) record.isRequested = true
  // An async generator can be resumed synchronously only once it has come to rest.
  if (FEATURES.await) await hoisting
  // The names of a CommonJS module are not known until it has run, so it cannot wait.
  if (FEATURES.defer && isDeferred && record.namespace && !record.module && !record.view) {
    if (FEATURES.await) await runAsyncBelow(record)
    return deferredNamespace(record)
  }
  evaluate(record)
  if (FEATURES.await) {
    await completionOf(record)
    throwIfFailed(record)
  }
  return record.namespace
}
