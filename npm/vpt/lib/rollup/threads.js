// 'use worker' and 'use shared', for Vite, Rollup and Rolldown.
// The worker's modules have IDs of their own. So no chunk mixes the threads, and each keeps only the exports that it uses.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { failure } = require('../failure.js')
const { nameIn } = require('../files.js')
const { tr } = require('../language.js')
const { DIRECTIVE, SCRIPT, exportsOf, scriptFor } = require('../threads.js')
const { libraryChunks } = require('./libraries.js')

/** @import { PartialResolvedId, PluginContext } from 'rollup' */
/** @import Placer from '../placer.js' */
/** @import { Manifest, ThreadInterface } from '../types' */

/** @typedef {ThreadInterface & { file: string, isShim: boolean }} Note What is kept with a module that has a directive. */

/** The file's extension follows it once more, as plugins go by that. */
const MARK = '?vpt-worker'
const ENDING = /\?vpt-worker\.\w+$/

/** @param {string} id */
const isInWorker = id => id.includes(MARK)

/** @param {string} id */
const withoutMark = id => id.replace(ENDING, '')

/** @param {string} file */
const inWorker = file => file.replaceAll('\\', '/') + MARK + path.extname(file)

/**
 * The worker's own instance of what has been `resolved`. A plugin's virtual module, such as a helper, serves both threads.
 * @param {PartialResolvedId | null} resolved
 */
function forWorker(resolved) {
  // The plugin for CommonJS will wrap the new ID in its turn.
  const file = resolved?.id.replace(/\?commonjs-es-import$/, '') ?? ''
  const isPlain = path.isAbsolute(file) && !file.includes('?') && (SCRIPT.test(file) || file.endsWith('.json'))
  return isPlain && !resolved?.external && fs.existsSync(file) ? { ...resolved, id: inWorker(file) } : resolved
}

/**
 * @param {PluginContext} context
 * @param {string} id
 */
function loadForWorker(context, id) {
  if (!path.isAbsolute(id) || !ENDING.test(id)) return null
  context.addWatchFile(withoutMark(id))
  return fs.readFileSync(withoutMark(id), 'utf8')
}

class Threads {
  /** The modules of this build that have a file of their own, by their IDs at home. @type {Map<string, Note>} */
  #emitted = new Map()
  /** What the shims import. Taro tries other names that look like these. @type {Set<string>} */
  #specifiers = new Set()

  /**
   * @param {Placer} placer
   * @param {string} root
   */
  constructor(placer, root) {
    this.placer = placer
    this.root = root
  }

  begin() {
    this.#emitted.clear()
  }

  /**
   * What needs no other plugin to be resolved: the file for a module of the other thread, or an ID in the worker.
   * @param {string} specifier
   * @returns {PartialResolvedId | null}
   */
  resolve(specifier) {
    if (this.#specifiers.has(specifier)) return { id: specifier, external: 'absolute' }
    return path.isAbsolute(specifier) && ENDING.test(specifier) ? { id: specifier } : null
  }

  /**
   * Away from its home, a module becomes a shim that passes on the exports of its file.
   * @param {string} code
   * @param {string} id
   * @param {(file: string) => boolean} [isEntry]
   */
  async transform(code, id, isEntry = () => false) {
    const file = withoutMark(id)
    if (!path.isAbsolute(file) || !SCRIPT.test(file) || !DIRECTIVE.test(code)) return null
    const name = nameIn(this.root, file)
    const found = await this.placer.thread(name, code, isEntry(file))
    if (!found) return null
    const isShim = (found.home === 'worker') !== isInWorker(id)
    // The bundler keeps this with the module, and so has it in a rebuild that skips this hook.
    const meta = { vptThread: { ...found, file, isShim } }
    if (!isShim) return { code: code.replace(DIRECTIVE, (whole, before) => before.padEnd(whole.length)), map: null, meta }
    const specifier = `/${scriptFor(name)}`
    this.#specifiers.add(specifier)
    const shim = `import * as other from ${JSON.stringify(specifier)}\n${exportsOf('other', found.exports)}`
    return { code: shim, map: { mappings: /** @type {const} */ ('') }, meta }
  }

  /**
   * @param {PluginContext} context
   * @param {{ vptThread?: Note }} meta That of a module which has been parsed.
   */
  emit(context, { vptThread: note }) {
    if (!note?.isShim) return
    const id = note.home === 'worker' ? inWorker(note.file) : note.file
    if (this.#emitted.has(id)) return
    this.#emitted.set(id, note)
    context.emitFile({ type: 'chunk', id, fileName: scriptFor(nameIn(this.root, note.file)), preserveSignature: 'strict' })
  }

  /**
   * The chunk of each module that the worker has. A rule such as "all of npm goes into one chunk" must not get them.
   * @param {Parameters<typeof libraryChunks>[0]} graph That of a build which has loaded all its modules.
   */
  chunks(graph) {
    const roots = new Set([...this.#emitted.keys()].filter(isInWorker))
    if (!roots.size) return new Map()
    for (const id of [...graph.getModuleIds()].filter(isInWorker)) {
      for (const lazy of graph.getModuleInfo(id)?.dynamicallyImportedIds ?? []) roots.add(lazy)
    }
    const chunks = libraryChunks(graph, new Map([...roots].map(id => [id, id])), 'worker')
    const stray = [...chunks.keys()].find(id => !isInWorker(id) && graph.getModuleInfo(id)?.meta.vptThread?.isShim === false)
    if (stray) {
      throw failure(
        tr("another plugin has given the worker a second instance of {file}, which has 'use shared'", { file: nameIn(this.root, stray) }),
        tr('put vpt first among the plugins'),
      )
    }
    return chunks
  }

  /** @returns {Manifest['threads']} */
  describe() {
    const notes = [...this.#emitted.values()].map(({ file, home, exports }) => ({ name: nameIn(this.root, file), home, exports }))
    return Object.fromEntries(notes.map(({ name, ...found }) => [name, { ...found, script: scriptFor(name) }]))
  }
}

module.exports = { Threads, forWorker, isInWorker, loadForWorker, withoutMark }
