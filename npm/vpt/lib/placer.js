// The plugins' way to the binary: one process of `vpt plugin`.
'use strict'

const { spawn } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const readline = require('node:readline')
const { environment, findBinary } = require('./binary.js')
const { cannotStart, failure, plainError } = require('./failure.js')
const { tr } = require('./language.js')

/** @import { Socket } from 'node:net' */
/** @import { Lead, Manifest, Options, Sources, ThreadInterface } from './types' */

class Placer {
  /** @type {{ resolve(value: any): void, reject(error: Error): void }[]} */
  #waiting = []
  /** @type {Error | undefined} */
  #ended
  #child

  /** @param {{ root: string, options: Options, isWatching: boolean, source?: string }} settings */
  constructor({ root, options, isWatching, source }) {
    const binary = findBinary()
    const args = ['plugin', '--options', JSON.stringify(options, null, 2)]
    if (source) args.push('--source', source)
    if (isWatching) args.push('--watch')
    this.#child = spawn(binary, args, { cwd: root, env: environment(), stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true })

    /** @param {Error} error */
    const cannotRun = error => this.#end(cannotStart(binary, error))
    this.#child.on('error', cannotRun)
    this.#child.stdin.on('error', cannotRun)
    this.#child.on('close', (code, signal) => this.#end(failure(tr('vpt has ended ({cause})', { cause: signal ?? code }), tr('start the build again'))))
    readline.createInterface(this.#child.stdout).on('line', line => this.#receive(JSON.parse(line)))
    this.#holdNodeOpen(false)
  }

  /** Keeps the binary from placing a build that is half written. */
  async begin() {
    await this.#ask({ command: 'begin' })
  }

  /**
   * @param {boolean} bundlesCommonjs
   * @returns {Promise<Sources>}
   */
  sources(bundlesCommonjs) {
    return this.#ask({ command: 'sources', bundlesCommonjs })
  }

  /**
   * @param {string} importer
   * @param {string} specifier
   * @returns {Promise<Lead | null>}
   */
  resolve(importer, specifier) {
    return this.#ask({ command: 'resolve', importer, specifier })
  }

  /**
   * Whether a build that ends in `out` is for hot reload.
   * @param {string} out
   * @returns {Promise<boolean>}
   */
  isHot(out) {
    return this.#ask({ command: 'isHot', out })
  }

  /** @returns {Promise<boolean>} */
  hasLibraries() {
    return this.#ask({ command: 'hasLibraries' })
  }

  /**
   * Those of `modules` that the `async` setting names, each with the name of its library.
   * @template Module
   * @param {Module[]} modules
   * @param {(module: Module) => string} sourceOf
   * @returns {Promise<Map<Module, string>>}
   */
  async libraries(modules, sourceOf) {
    /** @type {(string | null)[]} */
    const names = await this.#ask({ command: 'libraries', sources: modules.map(sourceOf) })
    return new Map(names.flatMap((name, index) => (name ? [[modules[index], name]] : [])))
  }

  /**
   * What the source `name` is to the other thread, if it has a directive.
   * @param {string} name
   * @param {string} code
   * @param {boolean} isEntry
   * @returns {Promise<ThreadInterface | null>}
   */
  thread(name, code, isEntry) {
    return this.#ask({ command: 'thread', name, code, isEntry })
  }

  /**
   * @param {string} build
   * @param {string} out
   * @param {Manifest} manifest
   */
  async place(build, out, manifest) {
    fs.writeFileSync(path.join(build, 'vpt-manifest.json'), JSON.stringify(manifest))
    const summary = await this.#ask({ command: 'place', build, out })
    if (summary) console.log(`\n${summary}`)
  }

  close() {
    this.#child.stdin.end()
  }

  /**
   * @param {object} request
   * @returns {Promise<any>}
   */
  #ask(request) {
    if (this.#ended) return Promise.reject(this.#ended)
    this.#holdNodeOpen(true)
    this.#child.stdin.write(`${JSON.stringify(request)}\n`)
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }))
  }

  /** @param {{ value?: unknown, error?: string }} reply */
  #receive({ value, error }) {
    const asker = this.#waiting.shift()
    this.#holdNodeOpen(this.#waiting.length > 0)
    if (error) asker?.reject(plainError(`${tr('vpt cannot place this build')}\n${error}`))
    else asker?.resolve(value)
  }

  /** @param {Error} error */
  #end(error) {
    this.#ended ??= error
    for (const asker of this.#waiting.splice(0)) asker.reject(this.#ended)
  }

  /**
   * An idle binary must not keep Node running. It ends when Node does, with its input.
   * @param {boolean} holds
   */
  #holdNodeOpen(holds) {
    const pipes = /** @type {Socket[]} */ ([this.#child.stdin, this.#child.stdout])
    for (const handle of [this.#child, ...pipes]) {
      if (holds) handle.ref()
      else handle.unref()
    }
  }
}

module.exports = Placer
