// Between ESM and CommonJS, by the bundlers' `__esModule` convention.

import { publish } from './link.js'
import { createNamespace } from './namespace.js'

/**
 * Offers the `module.exports` of a CommonJS module to those who import it.
 * @param {ModuleRecord} record
 * @param {any} exports
 */
export function expose(record, exports) {
  const object = Object(exports)
  // Inheriting keeps the imports live, and shows properties that are added later.
  const view = Object.create(object, object.__esModule ? {} : { default: { value: exports } })
  record.view = view
  const getters = new Map('default' in view ? [['default', () => view.default]] : [])
  record.namespace = createNamespace(addProperties(getters, view))
  publish(record, record.slots)
}

/**
 * @param {Map<string, () => unknown>} getters
 * @param {any} view
 */
function addProperties(getters, view) {
  for (const name of Object.keys(Object.getPrototypeOf(view))) {
    if (name !== 'default' && name !== '__esModule') getters.set(name, () => view[name])
  }
  return getters
}

/**
 * @param {Map<string, () => unknown>} getters
 * @param {ModuleRecord} record
 */
export function addStarExports(getters, record) {
  for (const index of record.traits.stars || []) {
    const { view } = record.sources[index]
    if (view) addProperties(getters, view)
  }
}

/**
 * Gives a `module` to a file that mixes the two kinds. Its ESM exports are on `module.exports` from the start.
 * @param {ModuleRecord} record
 */
export function attachModule(record) {
  record.module = { exports: record.namespace ? mirror(record.namespace) : {} }
}

/**
 * What `require` gives for a module: its namespace, unless that has a default which needs the marker.
 * @param {ModuleRecord} record
 */
export function requiredValue({ module, namespace = {} }) {
  if (module) return module.exports
  return 'default' in namespace ? mirror(namespace) : namespace
}

/** @param {any} namespace */
function mirror(namespace) {
  const exports = Object.defineProperty({}, '__esModule', { value: true })
  for (const name of Object.getOwnPropertyNames(namespace)) {
    if (name !== '__esModule') Object.defineProperty(exports, name, { get: () => namespace[name], enumerable: true })
  }
  return exports
}
