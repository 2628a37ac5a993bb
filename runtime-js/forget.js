// Under hot reload, lets a module be dropped and linked again.

import { importModule } from './dynamic.js'
import { evaluate } from './evaluate.js'
import { link, records } from './link.js'
import { requireById, required } from './sync.js'
import { capsuleOf } from './transport.js'

/** @type {Forgetter} */
export function forget(id) {
  const record = records.get(id)
  const wasRequired = required.delete(id)
  if (!record) return wasRequired ? () => requireById(id) : undefined
  records.delete(id)
  for (const source of record.sources) source.subscribers.delete(record)
  return () => {
    if (!canRunNow(id)) return importModule(id)
    const fresh = link(id)
    evaluate(fresh)
    return fresh.namespace
  }
}

/** Whether it needs no download, and does not await. @param {string} id */
function canRunNow(id) {
  const wanted = new Set([id])
  for (const next of wanted) {
    if (records.has(next)) continue
    const capsule = capsuleOf(next)
    if (!capsule || (capsule[2] && capsule[2].awaits)) return false
    for (const dependency of capsule[0]) wanted.add(dependency)
  }
  return true
}
