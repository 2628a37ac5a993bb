// Top-level await: ECMA-262's ExecuteAsyncModule and what follows from it.

import { EVALUATED, EVALUATING_ASYNC, execute } from './evaluate.js'

let lastAsyncOrder = 0

/**
 * Takes over a module that awaits, or that has a dependency which does.
 * @param {ModuleRecord} record
 */
export function startAsync(record) {
  record.asyncOrder = ++lastAsyncOrder
  if (!record.waitingFor) executeAsync(record)
}

/**
 * Resolves when the cycle of `record` has finished or failed.
 * @param {ModuleRecord} record
 */
export function completionOf({ cycleRoot }) {
  if (cycleRoot.status !== EVALUATING_ASYNC) return undefined
  return cycleRoot.completion || (cycleRoot.completion = new Promise(resolve => (cycleRoot.settle = resolve)))
}

/** @param {ModuleRecord} record */
async function executeAsync(record) {
  const running = execute(record)
  try {
    await running
  } catch (error) {
    return rejected(record, error)
  }
  fulfilled(record)
}

/** @param {ModuleRecord} record */
function finish(record) {
  record.status = EVALUATED
  record.asyncOrder = 0
  if (record.settle) record.settle()
}

/** @param {ModuleRecord} record */
function fulfilled(record) {
  if (record.status === EVALUATED) return
  finish(record)

  // GatherAvailableAncestors: a parent that does not await frees its own parents in the same step.
  const available = []
  const freed = [record]
  for (const child of freed) {
    for (const parent of child.asyncParents) {
      if (parent.failure || parent.cycleRoot.failure || --parent.waitingFor) continue
      available.push(parent)
      if (!parent.traits.awaits) freed.push(parent)
    }
  }

  for (const parent of available.sort((a, b) => a.asyncOrder - b.asyncOrder)) {
    if (parent.status === EVALUATED) continue
    if (parent.traits.awaits) {
      executeAsync(parent)
      continue
    }
    try {
      execute(parent)
      finish(parent)
    } catch (error) {
      rejected(parent, error)
    }
  }
}

/**
 * @param {ModuleRecord} origin
 * @param {unknown} error
 */
function rejected(origin, error) {
  const stack = [origin]
  for (let record; (record = stack.pop());) {
    if (record.status === EVALUATED) continue
    record.failure = [error]
    finish(record)
    for (let i = record.asyncParents.length; i--;) stack.push(record.asyncParents[i])
  }
}
