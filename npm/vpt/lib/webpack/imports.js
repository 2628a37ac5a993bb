// Gives each import() of a webpack build a small ES module that imports its chunks, so that vpt sees which load together.
'use strict'

const path = require('node:path')
const { makeLoader } = require('./loader.js')

/** @import { Chunk, ChunkGroup, Compilation } from 'webpack' */

/** @typedef {{ file: string, source?: string, styles: string[] }} WrittenModule */

/**
 * Returns a list that is filled with the modules as they are written.
 * @param {Compilation} compilation
 */
function loadChunksByImport(compilation) {
  const { Compilation, RuntimeGlobals } = compilation.compiler.webpack
  /** @type {Set<Chunk>} */
  const runtimes = new Set()
  /** @type {WrittenModule[]} */
  const written = []

  compilation.hooks.afterOptimizeChunks.tap('vpt', () => {
    // These hints need <link> tags.
    for (const { options } of compilation.chunkGroups) options.prefetchOrder = options.preloadOrder = undefined
  })
  compilation.hooks.afterOptimizeChunkIds.tap('vpt', () => nameLazyChunks(compilation))
  // To return true stops webpack from adding its own loaders, for scripts and for styles.
  compilation.hooks.runtimeRequirementInTree.for(RuntimeGlobals.ensureChunk).tap({ name: 'vpt', stage: -100 }, (chunk, needs) => {
    needs.add(RuntimeGlobals.chunkCallback).add(RuntimeGlobals.requireScope)
    runtimes.add(chunk)
    compilation.addRuntimeModule(chunk, loaderModule(compilation, chunk))
    return true
  })
  // After the minifier, and before source maps are written.
  compilation.hooks.processAssets.tap({ name: 'vpt', stage: Compilation.PROCESS_ASSETS_STAGE_DEV_TOOLING - 1 }, () => {
    const lazyChunks = new Set([...runtimes].flatMap(lazyGroups).flatMap(group => group.chunks))
    for (const file of [...lazyChunks].flatMap(scriptsOf)) makeInstaller(compilation, file)
    for (const runtime of runtimes) written.push(...writeTable(compilation, runtime))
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
    if (!chunk.canBeInitial()) chunk.name = `${dir}/${chunk.name ?? chunk.id}`
  }
}

/** @param {Chunk} chunk */
const scriptsOf = chunk => (chunk.canBeInitial() ? [] : [...chunk.files].filter(file => file.endsWith('.js')))

/** @param {Chunk} runtime */
const tableOf = runtime => `${runtime.name}-imports.js`

/**
 * @param {string} importer
 * @param {string} file
 */
const specifier = (importer, file) => JSON.stringify(`./${path.posix.relative(path.posix.dirname(importer), file)}`)

/**
 * @param {Compilation} compilation
 * @param {Chunk} runtime
 */
function loaderModule({ compiler, outputOptions }, runtime) {
  const { RuntimeGlobals, RuntimeModule } = compiler.webpack
  const groups = `() => require(${specifier(tableOf(runtime), tableOf(runtime))}).groups`
  const code = `${RuntimeGlobals.ensureChunk} = (${makeLoader})(${groups}, ${outputOptions.globalObject});`
  return Object.assign(new RuntimeModule('vpt chunk loading'), { generate: () => code })
}

/**
 * The groups of chunks that `runtime` may be asked to load: one for each import().
 * @param {Chunk} runtime
 */
function lazyGroups(runtime) {
  const groups = new Set(runtime.groupsIterable)
  for (const group of groups) {
    for (const child of group.childrenIterable) groups.add(child)
  }
  return [...groups].filter(group => !group.isInitial() && group.chunks.length)
}

/**
 * The chunk stays CommonJS, since it may be sloppy. It is handed the global object, which in Mpx is a local variable.
 * @param {Compilation} compilation
 * @param {string} file
 */
function makeInstaller(compilation, file) {
  const { ConcatSource } = compilation.compiler.webpack.sources
  const { globalObject = '' } = compilation.outputOptions
  const parameter = /^[\w$]+$/.test(globalObject) && globalObject !== 'this' ? globalObject : ''
  compilation.updateAsset(file, source => new ConcatSource(`module.exports=function(${parameter}){\n`, source, '\n}'))
}

/**
 * @param {Compilation} compilation
 * @param {Chunk} runtime
 * @returns {WrittenModule[]}
 */
function writeTable(compilation, runtime) {
  const table = tableOf(runtime)
  const byChunks = new Map(lazyGroups(runtime).map(group => [JSON.stringify(group.chunks.map(chunk => chunk.id)), group]))
  const modules = [...byChunks.values()].map(group => writeGroup(compilation, group))
  const rows = [...byChunks.keys()].map((ids, index) => `[${ids},()=>import(${specifier(table, modules[index].file)})]`)
  emit(compilation, table, `export const groups=[${rows}]\n`)
  return [{ file: table, styles: [] }, ...modules]
}

/**
 * @param {Compilation} compilation
 * @param {ChunkGroup} group
 * @returns {WrittenModule}
 */
function writeGroup(compilation, group) {
  const [dependency] = [...group.blocksIterable].flatMap(block => block.dependencies)
  const source = (dependency && compilation.moduleGraph.getModule(dependency)?.nameForCondition()) ?? undefined
  const names = group.chunks.map(chunk => chunk.name)
  const hash = compilation.compiler.webpack.util.createHash('sha256').update(JSON.stringify(names)).digest('hex')
  const file = `imports/${path.parse(source ?? 'chunks').name.replace(/[^\p{L}\p{N}.-]/gu, '_')}-${hash.slice(0, 8)}.js`

  const scripts = group.chunks.flatMap(scriptsOf)
  const imports = scripts.map((script, index) => `import c${index} from ${specifier(file, script)}\n`)
  emit(compilation, file, `${imports.join('')}export default [${scripts.map((_, index) => `c${index}`)}]\n`)
  return { file, source, styles: group.chunks.flatMap(chunk => [...chunk.files].filter(name => /\.(wx|c)ss$/.test(name))) }
}

/**
 * @param {Compilation} compilation
 * @param {string} file
 * @param {string} code
 */
function emit(compilation, file, code) {
  compilation.emitAsset(file, new compilation.compiler.webpack.sources.RawSource(code), { minimized: true })
}

module.exports = { loadChunksByImport }
