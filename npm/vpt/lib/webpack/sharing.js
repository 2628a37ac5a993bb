// Frameworks put what any two chunks share into the main package, lazy or not. This keeps lazy modules out of that.
'use strict'

const { isLazy } = require('./lazy.js')

/** @import { Chunk, Compilation, Module } from 'webpack' */
/** @import { Graph, Webpack } from './versions.js' */

/** After the frameworks' splitting, which is at webpack's "advanced" stage. */
const AFTER_SPLITTING = 20

/**
 * @param {Webpack} webpack
 * @param {Compilation} compilation
 * @param {string[]} loadedFirst The names of the shared chunks that app.js loads.
 */
function shareAmongLazyChunks(webpack, compilation, loadedFirst) {
  const hook = webpack.splittingHook(compilation)
  hook.intercept({
    register(tap) {
      if (!tap.name.includes('SplitChunks')) return tap
      /** @param {unknown[]} args */
      const fn = (...args) => withoutLazyModules(compilation, webpack.graph(compilation), () => tap.fn(...args))
      return { ...tap, fn }
    },
  })
  hook.tap({ name: 'vpt', stage: AFTER_SPLITTING }, () => {
    dropLoadedModules(compilation, webpack.graph(compilation), loadedFirst)
    splitSharedModules(compilation, webpack.graph(compilation))
  })
}

/**
 * For each module in a lazy chunk, those chunks.
 * @param {Compilation} compilation
 * @param {Graph} graph
 */
function lazyModules({ chunks }, graph) {
  /** @type {Map<Module, Chunk[]>} */
  const found = new Map()
  for (const chunk of [...chunks].filter(isLazy)) {
    for (const module of graph.getChunkModules(chunk)) found.set(module, [...(found.get(module) ?? []), chunk])
  }
  return found
}

/**
 * @param {Compilation} compilation
 * @param {Graph} graph
 * @param {() => unknown} run
 */
function withoutLazyModules(compilation, graph, run) {
  const hidden = lazyModules(compilation, graph)
  for (const [module, chunks] of hidden) chunks.forEach(chunk => graph.disconnectChunkAndModule(chunk, module))
  const result = run()
  for (const [module, chunks] of hidden) chunks.forEach(chunk => graph.connectChunkAndModule(chunk, module))
  return result
}

/**
 * To webpack each page is an entry of its own, so it does not know what the app has loaded for them all.
 * @param {Compilation} compilation
 * @param {Graph} graph
 * @param {string[]} loadedFirst
 */
function dropLoadedModules(compilation, graph, loadedFirst) {
  const loaded = loadedFirst.flatMap(name => compilation.namedChunks.get(name) ?? []).filter(chunk => chunk.canBeInitial())
  for (const [module, chunks] of lazyModules(compilation, graph)) {
    if (!loaded.some(chunk => graph.isModuleInChunk(module, chunk))) continue
    for (const chunk of chunks) graph.disconnectChunkAndModule(chunk, module)
  }
}

/**
 * The modules that the same lazy chunks share get one chunk, so that each ships once.
 * @param {Compilation} compilation
 * @param {Graph} graph
 */
function splitSharedModules(compilation, graph) {
  /** @type {Map<string, Chunk>} */
  const byUsers = new Map()
  for (const [module, users] of lazyModules(compilation, graph)) {
    if (users.length < 2) continue
    const key = users.map(chunk => chunk.debugId).join()
    let shared = byUsers.get(key)
    if (!shared) {
      shared = compilation.addChunk()
      for (const chunk of users) chunk.split(shared)
      byUsers.set(key, shared)
    }
    for (const chunk of users) graph.disconnectChunkAndModule(chunk, module)
    graph.connectChunkAndModule(shared, module)
  }
}

module.exports = { shareAmongLazyChunks }
