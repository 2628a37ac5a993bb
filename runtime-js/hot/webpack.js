// Each of the app's modules of webpack's has a file of its own here. This keeps webpack's registry in step with those.

import { exportsOf, filesOf } from './files.js'
import { forgetters } from './updates.js'

/** By the ID of the file that has installed it. @type {Map<string, { list: any, id: string }>} */
const installed = new Map()

/** webpack's `require`, by its list of chunks. @type {Map<unknown, any>} */
const loaders = new Map()

let lastChunk = 0

/** webpack 5 ignores a chunk whose name it has seen. */
const newName = () => `vpt-${++lastChunk}`

/**
 * @param {string} fileId
 * @param {any} list
 * @param {Record<string, Function>} modules which has one
 */
export function install(fileId, list, modules) {
  installed.set(fileId, { list, id: Object.keys(modules)[0] })
  list.push([[newName()], modules])
}

/**
 * From now on, an entry that runs again also starts its modules again.
 * @param {any} list
 */
function openRegistry(list) {
  const push = list.push
  list.push = (/** @type {any[]} */ [names, ...rest]) => push.call(list, [[...names, newName()], ...rest])
  const probe = newName()
  /** @type {(module: unknown, exports: unknown, load: unknown) => unknown} */
  const factory = (module, exports, load) => loaders.set(list, load)
  // webpack 5 calls what starts a chunk, and webpack 4 reads it as a list.
  const start = Object.assign((/** @type {Function} */ load) => load(probe), { 0: [probe] })
  list.push([[], { [probe]: factory }, start])
}

forgetters.push(fileId => {
  const module = installed.get(fileId)
  if (!module) return undefined
  if (!loaders.has(module.list)) openRegistry(module.list)
  const load = loaders.get(module.list)
  delete load.c[module.id]
  // Code that is still running may ask for it before any entry does.
  filesOf(fileId).filter(file => file.require).forEach(file => exportsOf(file))
  return () => load(module.id)
})
