// unload(): forgets a module that import() loaded, so that its state can be collected.

import { EVALUATED, LINKED } from './evaluate.js'
import { records } from './link.js'

/** One for each import() that has not settled. @type {Set<{ id: string }>} */
const pendingImports = new Set()

/**
 * @param {string} id
 * @param {() => Promise<unknown>} load
 */
export async function whilePending(id, load) {
  const pending = { id }
  pendingImports.add(pending)
  try {
    return await load()
  } finally {
    pendingImports.delete(pending)
  }
}

/** @param {ModuleRecord} record */
function isLoading({ id, status }) {
  return (status !== EVALUATED && status !== LINKED) || Array.from(pendingImports).some(pending => pending.id === id)
}

/** @param {ModuleRecord[]} roots */
function withDependencies(roots) {
  const found = new Set(roots)
  for (const record of found) for (const dependency of record.dependencies) found.add(dependency)
  return found
}

/** @param {unknown} namespace */
export function unload(namespace) {
  const all = Array.from(records.values())
  const target = all.find(
    record => namespace && (record.namespace === namespace || record.deferredNamespace === namespace),
  )
  if (!target) throw new TypeError('vpt: unload needs the namespace of a loaded module')
  /** @param {string} reason */
  const refusal = reason => new Error(`vpt: cannot unload ${target.id}: ${reason}`)
  if (target.traits.startup) throw refusal('it is startup code')
  if (isLoading(target)) throw refusal('it is still loading')

  // What it imports goes with it, unless something else has a claim. So a cycle can go as a whole.
  const reached = withDependencies([target])
  const hasClaim = (/** @type {ModuleRecord} */ record) =>
    !reached.has(record) || record.traits.startup || record.isRequested || isLoading(record)
  const kept = withDependencies(all.filter(record => record !== target && !record.failure && hasClaim(record)))
  const importer = Array.from(kept).find(record => record !== target && record.dependencies.includes(target))
  if (importer) throw refusal(`${importer.id} imports it`)

  for (const record of reached) {
    if (kept.has(record) || record.traits.startup) continue
    if (records.get(record.id) === record) records.delete(record.id)
    for (const source of record.sources) {
      source.subscribers.delete(record)
      if (FEATURES.await && source.cycleRoot)
        source.cycleRoot.asyncParents = source.cycleRoot.asyncParents.filter(parent => parent !== record)
    }
  }
}
