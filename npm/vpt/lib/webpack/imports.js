// Gives each import() of a webpack build a small ES module that imports its chunks, so that vpt sees which load together.
'use strict'

const { createHash } = require('node:crypto')
const path = require('node:path')
const { isLazy, isLazyGroup } = require('./lazy.js')
const { makeLoader } = require('./loader.js')

/** @import { Chunk, ChunkGroup, Compilation } from 'webpack' */
/** @import { Webpack } from './versions.js' */

/** @typedef {{ file: string, source?: string, styles: string[] }} WrittenModule */

/**
 * Returns a list that is filled with the modules as they are written.
 * @param {Webpack} webpack
 * @param {Compilation} compilation
 */
function loadChunksByImport(webpack, compilation) {
  /** @type {Set<Chunk>} */
  const runtimes = new Set()
  /** @type {WrittenModule[]} */
  const written = []

  compilation.hooks.afterOptimizeChunks.tap('vpt', () => {
    // These hints need <link> tags.
    for (const { options } of compilation.chunkGroups) {
      delete options.prefetchOrder
      delete options.preloadOrder
    }
  })
  compilation.hooks.afterOptimizeChunkIds.tap('vpt', () => nameLazyChunks(compilation))
  webpack.replaceLoader(compilation, runtime => {
    if (!lazyGroups(runtime).length) return undefined
    runtimes.add(runtime)
    const groups = `() => require(${specifier(tableOf(runtime), tableOf(runtime))}).groups`
    return `(${makeLoader})(${groups}, ${compilation.outputOptions.globalObject})`
  })
  webpack.afterMinifying(compilation, () => {
    const lazyChunks = new Set([...runtimes].flatMap(lazyGroups).flatMap(group => group.chunks))
    for (const file of [...lazyChunks].flatMap(scriptsOf)) makeInstaller(webpack, compilation, file)
    for (const runtime of runtimes) written.push(...writeTable(webpack, compilation, runtime))
  })
  return written
}

/**
 * Taro builds each independent subpackage with a compiler of its own, and they all number their chunks from 0.
 * @param {Compilation} compilation
 */
function nameLazyChunks(compilation) {
  const runtime = [...compilation.chunks].find(chunk => chunk.hasRuntime())
  const dir = compilation.compiler.isChild() ? `chunks/${runtime?.name}` : 'chunks'
  for (const chunk of compilation.chunks) {
    if (isLazy(chunk)) chunk.name = `${dir}/${chunk.name ?? chunk.id}`
  }
}

/** @param {Chunk} chunk */
const scriptsOf = chunk => (isLazy(chunk) ? [...chunk.files].filter(file => file.endsWith('.js')) : [])

/** @param {Chunk} runtime */
const tableOf = runtime => `${runtime.name}-imports.js`

/**
 * @param {string} importer
 * @param {string} file
 */
const specifier = (importer, file) => JSON.stringify(`./${path.posix.relative(path.posix.dirname(importer), file)}`)

/**
 * The groups of chunks that `runtime` may be asked to load: one for each import().
 * @param {Chunk} runtime
 */
function lazyGroups(runtime) {
  const groups = new Set(runtime.groupsIterable)
  for (const group of groups) {
    for (const child of group.childrenIterable) groups.add(child)
  }
  return [...groups].filter(group => isLazyGroup(group) && group.chunks.length)
}

/**
 * The chunk stays CommonJS, since it may be sloppy. It is handed the global object, which in Mpx is a local variable.
 * @param {Webpack} webpack
 * @param {Compilation} compilation
 * @param {string} file
 */
function makeInstaller({ sources: { ConcatSource } }, compilation, file) {
  const { globalObject = '' } = compilation.outputOptions
  const parameter = /^[\w$]+$/.test(globalObject) && !['this', 'wx'].includes(globalObject) ? globalObject : ''
  compilation.updateAsset(file, source => new ConcatSource(`module.exports=function(${parameter}){\n`, source, '\n}'))
}

/**
 * @param {Webpack} webpack
 * @param {Compilation} compilation
 * @param {Chunk} runtime
 * @returns {WrittenModule[]}
 */
function writeTable(webpack, compilation, runtime) {
  const table = tableOf(runtime)
  const byChunks = new Map(lazyGroups(runtime).map(group => [JSON.stringify(group.chunks.map(chunk => chunk.id)), group]))
  const modules = [...byChunks.values()].map(group => writeGroup(webpack, compilation, group))
  const rows = [...byChunks.keys()].map((ids, index) => `[${ids},()=>import(${specifier(table, modules[index].file)})]`)
  emit(webpack, compilation, table, `export const groups=[${rows}]\n`)
  return [{ file: table, styles: [] }, ...modules]
}

/**
 * @param {Webpack} webpack
 * @param {Compilation} compilation
 * @param {ChunkGroup} group
 * @returns {WrittenModule}
 */
function writeGroup(webpack, compilation, group) {
  const source = webpack.targetOf(compilation, group)?.nameForCondition?.() ?? undefined
  const names = group.chunks.map(chunk => chunk.name)
  const hash = createHash('sha256').update(JSON.stringify(names)).digest('hex')
  const file = `imports/${path.parse(source ?? 'chunks').name.replace(/[^\p{L}\p{N}.-]/gu, '_')}-${hash.slice(0, 8)}.js`

  const scripts = group.chunks.flatMap(scriptsOf)
  const imports = scripts.map((script, index) => `import c${index} from ${specifier(file, script)}\n`)
  emit(webpack, compilation, file, `${imports.join('')}export default [${scripts.map((_, index) => `c${index}`)}]\n`)
  return { file, source, styles: group.chunks.flatMap(chunk => [...chunk.files].filter(name => /\.(wx|c)ss$/.test(name))) }
}

/**
 * @param {Webpack} webpack
 * @param {Compilation} compilation
 * @param {string} file
 * @param {string} code
 */
function emit({ sources }, compilation, file, code) {
  compilation.emitAsset(file, new sources.RawSource(code), { minimized: true })
}

module.exports = { loadChunksByImport }
