// For a split build: a module that failed only because its cold code had not arrived gets another run.

import { LINKED } from './evaluate.js'
import { prepare, publish, records } from './link.js'

/** @param {(error: unknown) => boolean} isCured */
export function retry(isCured) {
  for (const record of records.values()) {
    if (!record.failure || !isCured(record.failure[0])) continue
    record.status = LINKED
    record.failure = record.completion = record.settle = undefined
    record.asyncOrder = 0
    if (FEATURES.hoist && record.traits.hoists) prepare(record)
    publish(record, [])
  }
}
