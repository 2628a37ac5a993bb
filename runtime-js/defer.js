// Deferred evaluation: `import defer`, `import.defer()`, and the chunks that `--lazy` names.

import { completionOf } from './await.js'
import { EVALUATED, EVALUATING, LINKED, evaluate, throwIfFailed } from './evaluate.js'
import { createNamespace, readersOf } from './namespace.js'

/**
 * What must run before `record`. In place of a deferred import, that is the modules below it that await.
 * @param {ModuleRecord} record
 */
export function evaluationList({ traits, dependencies }) {
  if (!traits.order) return dependencies
  /** @type {Set<ModuleRecord>} */
  const list = new Set()
  for (const index of traits.order) {
    if (index >= 0) list.add(dependencies[index])
    else if (FEATURES.await) asyncBelow(dependencies[~index]).forEach(module => list.add(module))
  }
  return Array.from(list)
}

/**
 * Visits the unfinished modules from `root` down, depth first, going on below those for which `visit` is true.
 * @param {ModuleRecord} root
 * @param {(record: ModuleRecord) => unknown} visit
 */
function walkUnfinished(root, visit) {
  const seen = new Set()
  const stack = [root]
  for (let record; (record = stack.pop());) {
    if (seen.has(record) || (record.status === EVALUATED && record.cycleRoot.status === EVALUATED)) continue
    seen.add(record)
    if (visit(record)) for (let i = record.dependencies.length; i--;) stack.push(record.dependencies[i])
  }
}

/**
 * GatherAsynchronousTransitiveDependencies.
 * @param {ModuleRecord} root
 */
function asyncBelow(root) {
  /** @type {ModuleRecord[]} */
  const found = []
  walkUnfinished(root, record => record.status !== EVALUATING && !(record.traits.awaits && found.push(record)))
  return found
}

/**
 * Runs a lazy chunk, unless it has started.
 * @param {ModuleRecord} record
 */
export function wake(record) {
  if (record.status === LINKED) evaluate(record)
  else throwIfFailed(record)
}

/**
 * EnsureDeferredNamespaceEvaluation.
 * @param {ModuleRecord} record
 */
function runDeferred(record) {
  if (record.status !== EVALUATED) {
    walkUnfinished(record, other => {
      if (other.status === LINKED && !other.traits.awaits) return true
      throw new TypeError(`vpt: cannot run deferred ${record.id} while ${other.id} is evaluating`)
    })
  }
  wake(record)
}

/** @param {ModuleRecord} record */
export function deferredNamespace(record) {
  if (record.deferredNamespace) return record.deferredNamespace
  const getters = readersOf(record)
  // Awaiting the namespace looks for `then`, which must not run the module.
  getters.delete('then')
  getters.forEach((read, name) => getters.set(name, () => (runDeferred(record), read())))
  const plain = createNamespace(getters, 'Deferred Module')

  /** @type {any} */
  const traps = {}
  for (const trap of /** @type {const} */ ([
    'get',
    'has',
    'ownKeys',
    'getOwnPropertyDescriptor',
    'defineProperty',
    'deleteProperty',
  ])) {
    traps[trap] = (/** @type {object} */ target, /** @type {PropertyKey} */ key, /** @type {any} */ extra) => {
      if (typeof key !== 'symbol' && key !== 'then') runDeferred(record)
      return /** @type {Function} */ (Reflect[trap])(target, key, extra)
    }
  }
  return (record.deferredNamespace = typeof Proxy === 'function' ? new Proxy(plain, traps) : plain)
}

/**
 * The end of `import.defer()`: only what awaits runs now.
 * @param {ModuleRecord} record
 */
export async function runAsyncBelow(record) {
  const modules = asyncBelow(record)
  modules.forEach(evaluate)
  for (const module of modules) {
    await completionOf(module)
    throwIfFailed(module)
  }
}
