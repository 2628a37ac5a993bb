// import.meta.hot: what each module has asked to be done when it, or one that it imports, is replaced.

import { resolve } from './files.js'
import { invalidate } from './updates.js'
import { install } from './webpack.js'

/** By module ID, those of its latest run. @type {Map<string, Wishes>} */
export const wishesById = new Map()

/** By module ID. It outlives each run. @type {Map<string, Record<string, unknown>>} */
const dataById = new Map()

/** A source's extension need not be that of its module. @param {string} path */
const stem = path => path.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '')

/** @param {string} id */
export function contextOf(id) {
  const wishes = wishesById.get(id) || createWishes(id)
  wishesById.set(id, wishes)
  return wishes.context
}

/** @param {string} id */
function createWishes(id) {
  const data = dataById.get(id) || {}
  dataById.set(id, data)
  /** @type {Wishes} */
  const wishes = {
    acceptors: [],
    context: {
      data,
      accept: (dependencies, callback) => void wishes.acceptors.push(createAcceptor(id, dependencies, callback)),
      dispose: callback => void (wishes.disposer = callback),
      invalidate: () => invalidate(id),
      install: (list, modules) => install(id, list, modules),
    },
  }
  return wishes
}

/**
 * @param {string} id
 * @param {string | string[] | Function | undefined} dependencies
 * @param {Function} [callback]
 * @returns {Wishes['acceptors'][0]}
 */
function createAcceptor(id, dependencies, callback = () => {}) {
  if (!dependencies || typeof dependencies === 'function') {
    const own = /** @type {Function} */ (dependencies || callback)
    return { accepts: other => other === id, tell: (_, exports) => own(exports) }
  }
  const isList = Array.isArray(dependencies)
  const stems = (isList ? dependencies : [dependencies]).map(specifier => stem(resolve(id, specifier)))
  return {
    accepts: other => stems.includes(stem(other)),
    tell: (other, exports) => callback(isList ? stems.map(one => (one === stem(other) ? exports : undefined)) : exports),
  }
}
