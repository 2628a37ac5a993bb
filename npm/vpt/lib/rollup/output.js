// For Vite, Rollup and Rolldown: sends the build to a staging directory, and has it placed from there.
'use strict'

const path = require('node:path')
const { failure } = require('../failure.js')
const { makeStaging, nameIn, remove } = require('../files.js')
const { tr } = require('../language.js')
const Placer = require('../placer.js')
const { libraryChunks } = require('./libraries.js')
const { Threads, isInWorker, withoutMark } = require('./threads.js')

/** @import { OutputBundle, OutputChunk, OutputOptions, PluginContext } from 'rollup' */
/** @import { Manifest, ManifestChunk, Options } from '../types' */

class Output {
  /** @type {{ staging: string, out: string } | undefined} */
  dirs
  /** The chunk of each module that a library of `async` needs. @type {Map<string, string>} */
  libraryChunks = new Map()
  /** The chunk of each module that the worker has. @type {Map<string, string>} */
  workerChunks = new Map()
  /** @type {string[]} */
  #written = []

  /** @param {{ root: string, options: Options, isWatching: boolean, source?: string }} settings */
  constructor(settings) {
    this.settings = settings
    this.placer = new Placer(settings)
    this.threads = new Threads(this.placer, settings.root)
  }

  async begin() {
    this.threads.begin()
    await this.placer.begin()
  }

  /** @param {PluginContext} context That of a build which has loaded all its modules. */
  async findChunks(context) {
    const ids = [...context.getModuleIds()]
    const graph = { getModuleIds: () => ids, getModuleInfo: context.getModuleInfo.bind(context) }
    const named = await this.placer.libraries(ids.filter(id => !isInWorker(id)), id => this.#sourceName(id))
    this.libraryChunks = named.size ? libraryChunks(graph, named, 'async') : new Map()
    this.workerChunks = this.threads.chunks(graph)
  }

  /**
   * A helper's proxy for a module, which begins with a null, goes by that module's name.
   * @param {string} id
   */
  #sourceName(id) {
    const name = id.replace('\0', '')
    return path.isAbsolute(name) ? nameIn(this.settings.root, name.split('?')[0]) : name
  }

  /**
   * @param {OutputOptions} output
   * @returns {OutputOptions}
   */
  redirect(output) {
    const { root, isWatching } = this.settings
    const out = path.resolve(root, output.dir ?? 'dist')
    this.dirs ??= { staging: makeStaging(out, isWatching), out }
    const isSame = out === this.dirs.out || out === this.dirs.staging
    if (output.file || output.inlineDynamicImports || !isSame) {
      throw failure(
        tr('vpt needs a build with one output, in a directory, that is split into chunks'),
        tr('set `output.dir`, and leave out `output.file` and `output.inlineDynamicImports`'),
      )
    }
    const { sourcemap, sourcemapPathTransform: rename = source => source } = output
    /** @type {OutputOptions} */
    const maps = sourcemap ? { sourcemapPathTransform: (source, map) => rename(withoutMark(source), map) } : {}
    return { ...output, ...maps, dir: this.dirs.staging, format: 'es' }
  }

  /**
   * @param {OutputBundle} bundle
   * @param {(chunk: OutputChunk) => string[]} [stylesOf] The sheets that belong to a chunk, if Vite does not know them.
   */
  async place(bundle, stylesOf = chunk => vitesStyles(bundle, chunk)) {
    if (!this.dirs) throw new Error('a bundle is written only after its options are known')
    const { staging, out } = this.dirs
    // Taro renames files but not their keys.
    const names = Object.values(bundle).map(file => file.fileName)
    // uni-app writes its other files only when they change.
    const stale = this.#written.filter(name => !names.includes(name) && /\.(js|map|css)$/.test(name))
    for (const name of stale) remove(path.join(staging, name))
    this.#written = names
    await this.placer.place(staging, out, this.#describe(bundle, stylesOf))
  }

  /**
   * @param {OutputBundle} bundle
   * @param {(chunk: OutputChunk) => string[]} stylesOf
   * @returns {Manifest}
   */
  #describe(bundle, stylesOf) {
    const { source } = this.settings
    const chunks = Object.values(bundle).filter(file => file.type === 'chunk')

    /** @type {Record<string, ManifestChunk>} */
    const vptChunks = {}
    for (const chunk of chunks) {
      vptChunks[chunk.fileName] = {
        source: chunk.facadeModuleId ? this.#sourceName(chunk.facadeModuleId) : undefined,
        inputs: Object.entries(chunk.modules).map(([id, module]) => [this.#sourceName(id), module.renderedLength]),
        styles: stylesOf(chunk),
      }
    }
    const claimed = new Set(Object.values(vptChunks).flatMap(chunk => chunk.styles))
    const data = chunks.flatMap(chunk => Object.keys(chunk.modules)).map(withoutMark).filter(id => id.endsWith('.json'))
    return {
      vptChunks,
      looseStyles: this.#written.filter(name => name.endsWith('.css') && !claimed.has(name)),
      bundledFiles: source ? data.map(id => nameIn(source, id)) : [],
      threads: this.threads.describe(),
    }
  }
}

/**
 * @param {OutputBundle} bundle
 * @param {OutputChunk & { viteMetadata?: { importedCss: Set<string> } }} chunk
 */
function vitesStyles(bundle, chunk) {
  return [...(chunk.viteMetadata?.importedCss ?? [])].map(key => bundle[key]?.fileName ?? key)
}

module.exports = Output
