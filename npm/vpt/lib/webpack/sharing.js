// Frameworks put what any two chunks share into the main package, lazy or not. This keeps lazy modules out of that.
'use strict'

/** @import { Chunk, Compilation, Module } from 'webpack' */

/** After the frameworks' splitting, which is at webpack's "advanced" stage. */
const AFTER_SPLITTING = 20

/**
 * @param {Compilation} compilation
 * @param {string[]} loadedFirst The names of the shared chunks that app.js loads.
 */
function shareAmongLazyChunks(compilation, loadedFirst) {
  const { optimizeChunks } = compilation.hooks
  optimizeChunks.intercept({
    register(tap) {
      if (!tap.name.includes('SplitChunks')) return tap
      return { ...tap, fn: (/** @type {unknown[]} */ ...args) => withoutLazyModules(compilation, () => tap.fn(...args)) }
    },
  })
  optimizeChunks.tap({ name: 'vpt', stage: AFTER_SPLITTING }, () => {
    dropLoadedModules(compilation, loadedFirst)
    splitSharedModules(compilation)
  })
}

/**
 * For each module in a lazy chunk, those chunks.
 * @param {Compilation} compilation
 */
function lazyModules({ chunks, chunkGraph }) {
  /** @type {Map<Module, Chunk[]>} */
  const found = new Map()
  for (const chunk of [...chunks].filter(each => !each.canBeInitial())) {
    for (const module of chunkGraph.getChunkModulesIterable(chunk)) found.set(module, [...(found.get(module) ?? []), chunk])
  }
  return found
}

/**
 * @param {Compilation} compilation
 * @param {() => unknown} run
 */
function withoutLazyModules(compilation, run) {
  const { chunkGraph } = compilation
  const hidden = lazyModules(compilation)
  for (const [module, chunks] of hidden) chunks.forEach(chunk => chunkGraph.disconnectChunkAndModule(chunk, module))
  const result = run()
  for (const [module, chunks] of hidden) chunks.forEach(chunk => chunkGraph.connectChunkAndModule(chunk, module))
  return result
}

/**
 * To webpack each page is an entry of its own, so it does not know what the app has loaded for them all.
 * @param {Compilation} compilation
 * @param {string[]} loadedFirst
 */
function dropLoadedModules(compilation, loadedFirst) {
  const { chunkGraph, namedChunks } = compilation
  const loaded = loadedFirst.flatMap(name => namedChunks.get(name) ?? []).filter(chunk => chunk.canBeInitial())
  for (const [module, chunks] of lazyModules(compilation)) {
    if (!loaded.some(chunk => chunkGraph.isModuleInChunk(module, chunk))) continue
    for (const chunk of chunks) chunkGraph.disconnectChunkAndModule(chunk, module)
  }
}

/**
 * The modules that the same lazy chunks share get one chunk, so that each ships once.
 * @param {Compilation} compilation
 */
function splitSharedModules(compilation) {
  const { chunkGraph } = compilation
  /** @type {Map<string, Chunk>} */
  const byUsers = new Map()
  for (const [module, users] of lazyModules(compilation)) {
    if (users.length < 2) continue
    const key = users.map(chunk => chunk.debugId).join()
    let shared = byUsers.get(key)
    if (!shared) {
      shared = compilation.addChunk()
      for (const chunk of users) chunk.split(shared)
      byUsers.set(key, shared)
    }
    for (const chunk of users) chunkGraph.disconnectChunkAndModule(chunk, module)
    chunkGraph.connectChunkAndModule(shared, module)
  }
}

module.exports = { shareAmongLazyChunks }
