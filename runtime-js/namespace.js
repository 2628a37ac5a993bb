// Module namespace objects.

import { addStarExports } from './commonjs.js'

/** @param {ModuleRecord} record */
export function createModuleNamespace(record) {
  return createNamespace(readersOf(record))
}

/**
 * A function for each name in the namespace of `record`.
 * @param {ModuleRecord} record
 */
export function readersOf(record) {
  /** @type {Map<string, () => unknown>} */
  const getters = new Map()
  if (FEATURES.commonjs && record.traits.stars) addStarExports(getters, record)
  for (const [name, key, index] of /** @type {ExportEntry[]} */ (record.traits.exports)) {
    const source = index === undefined ? record : record.sources[index]
    getters.set(name, () => readExport(source, key))
  }
  return getters
}

/**
 * @param {ModuleRecord} source
 * @param {ExportEntry[1]} key
 */
function readExport(source, key) {
  if (FEATURES.defer && key === false) return source.deferred()
  if (FEATURES.lazy && source.traits.lazy) source.wake()
  if (key === null) return source.namespace
  if (FEATURES.commonjs && typeof key === 'string') return source.view[key]
  const slot = /** @type {number} */ (key)
  return FEATURES.hoist && source.readers ? source.readers[slot]() : source.slots[slot]
}

/**
 * With Proxy this is the exotic object of the specification. Without, its exports are getters.
 * @param {Map<any, () => unknown>} getters
 */
export function createNamespace(getters, tag = 'Module') {
  const names = Array.from(getters.keys()).sort()
  const isExotic = typeof Proxy === 'function'
  const target = Object.create(null)
  for (const name of names) {
    Object.defineProperty(
      target,
      name,
      isExotic ? { writable: true, enumerable: true } : { get: getters.get(name), enumerable: true },
    )
  }
  Object.preventExtensions(Object.defineProperty(target, Symbol.toStringTag, { value: tag }))
  if (!isExotic) return target

  /** Brings the target up to date, so that its ordinary behaviour is right for `key`. @param {PropertyKey} key */
  const refreshed = key => {
    const get = getters.get(key)
    if (get) target[key] = get()
    return target
  }
  return new Proxy(target, {
    get: (_, key) => refreshed(key)[key],
    set: () => false,
    ownKeys: () => names.concat(Symbol.toStringTag),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(refreshed(key), key),
    defineProperty(_, key, descriptor) {
      const value = refreshed(key)[key]
      const isChange = descriptor.writable === false || ('value' in descriptor && !Object.is(descriptor.value, value))
      return !(getters.has(key) && isChange) && Reflect.defineProperty(target, key, descriptor)
    },
  })
}
