// import().

import { completionOf } from './await.js'
import { evaluate, throwIfFailed } from './evaluate.js'
import { hoisting, link, records } from './link.js'
import { download } from './transport.js'

/** @param {string} id */
export async function importModule(id) {
  // Even a cached module is evaluated in a later job, never inside its importer.
  await (records.has(id) || download(id))
  const record = link(id)
  // An async generator can be resumed synchronously only once it has come to rest.
  if (FEATURES.await) await hoisting
  evaluate(record)
  if (FEATURES.await) {
    await completionOf(record)
    throwIfFailed(record)
  }
  return record.namespace
}
