// import() of an expression, or with options. It reaches the modules in the transport table and nothing else.

import { importModule } from './dynamic.js'
import { routes } from './transport.js'

/**
 * @param {string} importer
 * @param {unknown} specifier
 * @param {any} [options]
 * @param {boolean} [isDeferred]
 */
export async function importComputed(importer, specifier, options, isDeferred) {
  const text = `${specifier}`
  const isJson = asksForJson(options)
  const id = resolveSpecifier(importer, text)
  if (isJson !== id.endsWith('.json')) throw new TypeError(`vpt: the type attribute does not fit ${id}`)
  return importModule(id, isDeferred)
}

/** @param {any} options */
function asksForJson(options) {
  const attributes = objectOrAbsent(objectOrAbsent(options).with)
  const entries = Object.entries(attributes)
  if (entries.some(entry => typeof entry[1] !== 'string'))
    throw new TypeError('vpt: an import attribute must be a string')
  if (entries.some(entry => entry.join() !== 'type,json')) throw new TypeError('vpt: unknown import attribute')
  return entries.length > 0
}

/** @param {unknown} value */
function objectOrAbsent(value = { __proto__: null }) {
  if (Object(value) !== value) throw new TypeError('vpt: the options of import() must be an object')
  return /** @type {any} */ (value)
}

/**
 * @param {string} importer
 * @param {string} specifier
 */
function resolveSpecifier(importer, specifier) {
  const segments = specifier[0] === '/' ? [] : importer.split('/').slice(0, -1)
  let isInside = /^\.{0,2}\//.test(specifier)
  for (const segment of specifier.split('/')) {
    if (segment === '..') isInside = isInside && segments.pop() !== undefined
    else if (segment && segment !== '.') segments.push(segment)
  }
  const path = segments.join('/')
  const id = isInside && [path, `${path}.js`, `${path}/index.js`].find(candidate => routes.has(candidate))
  if (!id) throw new Error(`vpt: cannot find module ${specifier}, imported by ${importer}`)
  return id
}
