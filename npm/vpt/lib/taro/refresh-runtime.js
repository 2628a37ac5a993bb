// Ships in a watched build, between the app's modules and React Refresh.
'use strict'

// @ts-expect-error The plugin tells the bundler where the project has it.
const refresh = require('react-refresh/runtime')

/** A Mini Program has no global object that React could find the hook on. @type {Record<string, unknown>} */
const holder = {}
refresh.injectIntoGlobalHook(holder)

exports.hook = holder.__REACT_DEVTOOLS_GLOBAL_HOOK__
exports.register = refresh.register
exports.signature = refresh.createSignatureFunctionForTransform

/**
 * A module passes its change on to its users, unless it exports the same components as before and nothing else.
 * @param {{ data: { exported?: string }, accept(callback: (next: object) => void): void, invalidate(): void }} hot
 * @param {string} exported What it exports, by name.
 */
exports.accept = (hot, exported) => {
  hot.data.exported = exported
  hot.accept(next => {
    const values = Object.values(next)
    const isComponent = (/** @type {unknown} */ value) => refresh.isLikelyComponentType(value) && refresh.getFamilyByType(value)
    if (hot.data.exported !== exported || !values.length || !values.every(isComponent)) hot.invalidate()
    refresh.performReactRefresh()
  })
}
