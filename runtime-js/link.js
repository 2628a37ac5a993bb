// Turns capsules into module records and connects their bindings. vpt has already resolved every name.

import { attachModule, expose } from './commonjs.js'
import { importComputed } from './computed.js'
import { deferredNamespace, wake } from './defer.js'
import { importModule } from './dynamic.js'
import { LINKED } from './evaluate.js'
import { createModuleNamespace } from './namespace.js'
import { register } from './registration.js'
import { retry } from './retry.js'
import { onProgress } from './subpackages.js'
import { requireById } from './sync.js'
import { capsuleOf } from './transport.js'
import { unload } from './unload.js'

/** The one registry. A module that is not in it is unlinked. @type {Map<string, ModuleRecord>} */
export const records = new Map()

/** Settles when the newest async module has reached its `yield`. @type {unknown} */
export let hoisting

/** @param {string} id */
export function recordOf(id) {
  return /** @type {ModuleRecord} */ (records.get(id))
}

/**
 * Links `id` and all that it imports. Linking is one synchronous step, so no record is ever seen half linked.
 * @param {string} id
 */
export function link(id) {
  /** @type {Map<string, Capsule>} */
  const capsules = new Map()
  const wanted = new Set([id])
  for (const next of wanted) {
    if (records.has(next)) continue
    const capsule = capsuleOf(next)
    capsules.set(next, capsule)
    for (const dependency of capsule[0]) wanted.add(dependency)
  }
  const connections = Array.from(capsules, instantiate)
  // Each step needs the one before it to be done for the whole cycle.
  for (const subscribe of connections.map(connect => connect())) subscribe()
  return recordOf(id)
}

/** @param {[string, Capsule]} entry */
function instantiate([id, [dependencyIds, declare, traits = {}]]) {
  const record = /** @type {ModuleRecord} */ (
    /** @type {unknown} */ ({ id, traits, status: LINKED, slots: [], subscribers: new Map() })
  )
  if (FEATURES.dynamic) record.import = importModule
  if (FEATURES.computed) record.importComputed = (specifier, options) => importComputed(id, specifier, options)
  if (FEATURES.defer) {
    record.deferred = () => deferredNamespace(record)
    if (FEATURES.dynamic) record.defer = target => importModule(target, true)
    if (FEATURES.computed) record.deferComputed = (specifier, options) => importComputed(id, specifier, options, true)
  }
  if (FEATURES.lazy) record.wake = () => wake(record)
  if (FEATURES.unload) record.unload = unload
  if (FEATURES.retry) record.retry = retry
  if (FEATURES.progress) record.onProgress = onProgress
  if (FEATURES.register) record.register = register
  if (FEATURES.commonjs) record.expose = exports => expose(record, exports)
  if (FEATURES.require) record.byId = requireById
  if (FEATURES.helpers) record.helpers = require('./helpers.js')

  const { setters = [], execute } = declare((valuesOrSlot, value) => publish(record, valuesOrSlot, value), record)
  record.execute = execute
  if (FEATURES.hoist && traits.hoists) {
    record.start = execute
    prepare(record)
  }
  records.set(id, record)

  return () => {
    record.dependencies = dependencyIds.map(recordOf)
    record.sources = dependencyIds.concat(traits.from || []).map(recordOf)
    if (FEATURES.namespace && traits.exports && !traits.stars) record.namespace = createModuleNamespace(record)
    if (FEATURES.commonjs && traits.commonjs) attachModule(record)
    return () =>
      record.sources.forEach((source, index) => {
        const setter = setters[index]
        if (!setter) return
        source.subscribers.set(record, setter)
        setter(source.slots, source)
      })
  }
}

/**
 * Runs a module that can be read early up to its `yield`, where its functions exist.
 * @param {ModuleRecord} record
 */
export function prepare(record) {
  const start = record.start
  const body = start()
  const paused = body.next()
  if (FEATURES.await && record.traits.awaits) hoisting = paused
  record.execute = () => body.next()
}

/**
 * @param {ModuleRecord} record
 * @param {unknown[] | number} valuesOrSlot
 * @param {unknown} [value]
 */
export function publish(record, valuesOrSlot, value) {
  if (typeof valuesOrSlot === 'number') {
    if (!record.slots.length || Object.is(record.slots[valuesOrSlot], value)) return
    record.slots[valuesOrSlot] = value
  } else {
    record.slots = valuesOrSlot
    if (FEATURES.commonjs && record.traits.stars && !record.view)
      record.view = record.namespace = createModuleNamespace(record)
  }
  record.subscribers.forEach(setter => setter(record.slots, record))
}
