// ECMA-262's InnerModuleEvaluation, with a stack of its own so that a chain of any depth loads.

import { startAsync } from './await.js'
import { attachModule } from './commonjs.js'
import { evaluationList } from './defer.js'
import { executeTracked } from './registration.js'

export const LINKED = 0
export const EVALUATING = 1
export const EVALUATING_ASYNC = 2
export const EVALUATED = 3

/** Never reset, since `require` can start one search inside another. */
let searchIndex = 0

/**
 * Runs everything under `root` that can run now. Throws the module's error, the same one each time.
 * @param {ModuleRecord} root
 */
export function evaluate(root) {
  /** Modules whose cycle is still open. @type {ModuleRecord[]} */
  const open = []
  /** @type {ModuleRecord[]} */
  const path = []
  /** @param {ModuleRecord} record */
  const enter = record => {
    record.status = EVALUATING
    record.index = record.ancestor = searchIndex++
    record.before = FEATURES.order ? evaluationList(record) : record.dependencies
    // A wrapped script asks for its imports itself.
    if (FEATURES.wrapped && record.traits.wrapped) record.before = []
    record.visited = 0
    record.cycleRoot = record
    if (FEATURES.await) {
      record.waitingFor = 0
      record.asyncParents = []
    }
    open.push(record)
    path.push(record)
  }

  if (root.status === LINKED) enter(root)
  try {
    while (path.length) {
      const record = path[path.length - 1]
      const dependency = record.before[record.visited]
      if (!dependency) {
        if (FEATURES.await && (record.waitingFor || record.traits.awaits)) startAsync(record)
        else execute(record)
        path.pop()
        if (record.ancestor === record.index || !path.length) closeCycle(open, record)
      } else if (dependency.status === LINKED) {
        enter(dependency)
      } else {
        record.visited++
        follow(record, dependency)
      }
    }
  } catch (error) {
    for (const record of open) {
      record.status = EVALUATED
      record.failure = [error]
      if (FEATURES.commonjs) forgetFailureOfScript(record)
    }
    if (FEATURES.commonjs) throw error
  }
  throwIfFailed(root)
}

/**
 * As under the host, a CommonJS script that threw runs again when it is next asked for.
 * @param {ModuleRecord} record
 */
function forgetFailureOfScript(record) {
  const { wrapped, run, get } = record.traits
  if (!wrapped && !run && !get) return
  record.status = LINKED
  record.failure = undefined
  if (FEATURES.wrapped && wrapped) attachModule(record)
}

/**
 * Takes account of a dependency that the search has already been through.
 * @param {ModuleRecord} record
 * @param {ModuleRecord} dependency
 */
function follow(record, dependency) {
  if (dependency.status === EVALUATING) record.ancestor = Math.min(record.ancestor, dependency.ancestor)
  throwIfFailed(dependency)
  if (FEATURES.await && dependency.cycleRoot.asyncOrder) {
    record.waitingFor++
    dependency.cycleRoot.asyncParents.push(record)
  }
}

/**
 * @param {ModuleRecord[]} open
 * @param {ModuleRecord} root
 */
function closeCycle(open, root) {
  for (const member of open.splice(open.lastIndexOf(root))) {
    member.status = FEATURES.await && member.asyncOrder ? EVALUATING_ASYNC : EVALUATED
    member.cycleRoot = root
  }
}

/** @param {ModuleRecord} record */
export function throwIfFailed(record) {
  const failure = record.cycleRoot.failure || record.failure
  if (failure) throw failure[0]
}

/** @param {ModuleRecord} record */
export function execute(record) {
  // Called with no receiver: `this` is undefined in a module.
  const body = record.execute
  return FEATURES.register ? executeTracked(record, body) : body()
}
