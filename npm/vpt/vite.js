// vpt for an app with no framework, built by Vite, Rolldown or Rollup: `plugins: [vpt()]`.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { failure } = require('./lib/failure.js')
const { nameIn } = require('./lib/files.js')
const { DEFINITION } = require('./lib/hot.js')
const { tr } = require('./lib/language.js')
const { announceStaging } = require('./lib/rollup/announce.js')
const { STEADY_NAMES, isOwnScript, keepExports } = require('./lib/rollup/hot.js')
const { withLibraryChunks } = require('./lib/rollup/libraries.js')
const Output = require('./lib/rollup/output.js')
const { compileStyle } = require('./lib/rollup/styles.js')
const { forWorker, isInWorker, loadForWorker, withoutMark } = require('./lib/rollup/threads.js')

/** @import { OutputOptions, PartialResolvedId, Plugin, PluginContext } from 'rollup' */
/** @import { Options, Sources } from './lib/types' */

/** What the binary writes for the host's `require`, so that the bundler leaves the call alone. */
const HIDDEN_REQUIRE = '$vptReq'

/** Where an app's source is looked for. */
const SOURCE_DIRS = ['src', 'miniprogram', '.']

/**
 * @param {Options & { source?: string }} [settings]
 * @returns {Plugin & Record<string, unknown>}
 */
function vpt({ source: named, ...options } = {}) {
  /** @type {{ root: string, build: { outDir?: string } } | undefined} */
  let viteConfig
  /** @type {Output} */
  let output
  /** @type {Sources} */
  let sources
  let source = ''
  let hasLibraries = false
  /** @type {boolean | undefined} */
  let isHot

  /** @param {PluginContext} context */
  function start(context) {
    if (output) return
    const root = path.resolve(viteConfig?.root ?? '.')
    source = findSource(root, named)
    output = new Output({ root, options, source, isWatching: context.meta.watchMode })
  }

  /**
   * Resolves a specifier as WeChat does, where that differs from a bundler's way.
   * @param {string} specifier
   * @param {string} importer
   * @param {(specifier: string) => Promise<PartialResolvedId | null>} byOthers
   * @returns {Promise<PartialResolvedId | null>}
   */
  async function resolveOwn(specifier, importer, byOthers) {
    if (!isOwn(source, importer)) return null
    const lead = await output.placer.resolve(nameIn(source, importer), specifier)
    if (lead?.external) return { id: lead.external, external: 'absolute' }
    const own = lead?.file ?? lead?.sibling
    if (!own) return null
    const asPackage = lead?.sibling && (await byOthers(specifier))
    return asPackage || byOthers(path.join(source, own))
  }

  return {
    name: 'vpt',
    apply: 'build',
    enforce: 'pre',
    /**
     * @this {{ meta: object } | undefined}
     * @param {{ build?: { watch?: unknown }, esbuild?: unknown }} config
     */
    config(config) {
      const usesEsbuild = config.esbuild !== false && !(this && 'rolldownVersion' in this.meta)
      return {
        // With no input, Vite would look for index.html. It would also empty the output at each rebuild.
        build: { rollupOptions: { input: {} }, modulePreload: false, ...(config.build?.watch ? { emptyOutDir: false } : {}) },
        ...(config.build?.watch ? { define: DEFINITION } : {}),
        // Older Vite refuses top-level await for the sake of browsers, but vpt's runtime provides it.
        ...(usesEsbuild ? { esbuild: { supported: { 'top-level-await': true } } } : {}),
      }
    },
    configResolved: {
      order: 'pre',
      /** @param {Parameters<typeof announceStaging>[0]} config */
      handler(config) {
        viteConfig = config
        return announceStaging(config)
      },
    },
    // Rolldown settles the output's options before it builds.
    async options(given) {
      start(/** @type {any} */ (this))
      hasLibraries = await output.placer.hasLibraries()
      isHot ??= await output.placer.isHot(path.resolve(output.settings.root, viteConfig?.build.outDir ?? 'dist'))
      return isHot ? { ...given, preserveEntrySignatures: 'allow-extension' } : null
    },
    async buildStart({ plugins }) {
      await output.begin()
      // Before version 8, Vite takes CommonJS only from node_modules.
      const hasPlugin = !viteConfig && plugins.some(plugin => plugin.name === 'commonjs')
      sources = await output.placer.sources(hasPlugin || 'rolldownVersion' in this.meta).catch(error => {
        // The cure may be a file that is not there yet.
        this.addWatchFile(source)
        throw error
      })
      for (const [route, script] of Object.entries(sources.entries)) {
        const id = path.join(source, script)
        this.emitFile({ type: 'chunk', id, fileName: `${route}.js`, preserveSignature: 'allow-extension' })
      }
      for (const name of sources.watched) this.addWatchFile(path.join(source, name))
      for (const name of sources.styles) {
        const file = path.join(source, name)
        this.addWatchFile(file)
        const { css, imported } = await compileStyle(file, output.settings.root, viteConfig)
        imported.forEach(other => this.addWatchFile(other))
        this.emitFile({ type: 'asset', fileName: name.replace(/\.\w+$/, '.wxss'), source: css })
      }
    },
    async resolveId(specifier, importer, details) {
      if (specifier === 'vpt:runtime') return { id: specifier, external: true }
      const known = output.threads.resolve(specifier)
      if (known || !importer) return known
      /** @param {string} wanted */
      const byOthers = wanted => this.resolve(wanted, importer, { ...details, skipSelf: true })
      const own = await resolveOwn(specifier, withoutMark(importer), byOthers)
      return isInWorker(importer) ? forWorker(own ?? (await byOthers(specifier))) : own
    },
    load(id) {
      const file = withoutMark(id)
      const code = isOwn(source, file) ? sources.rewritten[nameIn(source, file)] : undefined
      if (code) this.addWatchFile(file)
      return code ?? loadForWorker(this, id)
    },
    transform: {
      filter: { code: /use (worker|shared)/ },
      handler: (code, id) => output.threads.transform(code, id, file => Object.values(sources.entries).includes(nameIn(source, file))),
    },
    moduleParsed({ id, isEntry, meta }) {
      output.threads.emit(this, meta)
      if (isHot && !isEntry && !meta.commonjs?.isCommonJS && isOwnScript(id)) keepExports(this, id)
    },
    async buildEnd() {
      await output.findChunks(this)
    },
    /** @param {Parameters<typeof withLibraryChunks>[0]} given */
    outputOptions(given) {
      start(/** @type {any} */ (this))
      if (isHot) return { ...output.redirect(given), ...fileForEachSource(source) }
      /** @param {string} id */
      const chunkOf = id => output.workerChunks.get(id) ?? output.libraryChunks.get(id)
      const isRolldown = 'rolldownVersion' in this.meta
      // Only rules of the user's could mix the threads. Rolldown cannot tell yet whether there is a worker.
      const mayMix = Boolean(given.manualChunks ?? given.codeSplitting?.groups) && (isRolldown || output.workerChunks.size > 0)
      return { ...output.redirect(given), ...((hasLibraries || mayMix) && withLibraryChunks(given, chunkOf, isRolldown)) }
    },
    // The two words are of one length, so the source map holds.
    renderChunk: code => (code.includes(HIDDEN_REQUIRE) ? { code: code.replaceAll(HIDDEN_REQUIRE, 'require'), map: null } : null),
    writeBundle: { order: 'post', sequential: true, handler: (_, bundle) => output.place(bundle) },
  }
}

/**
 * @param {string} source
 * @returns {OutputOptions}
 */
function fileForEachSource(source) {
  const names = { entryFileNames: '[name].js', chunkFileNames: '[name].js', assetFileNames: 'assets/[name][extname]' }
  return { ...STEADY_NAMES, ...names, preserveModules: true, preserveModulesRoot: source, manualChunks: undefined }
}

/**
 * @param {string} root
 * @param {string | undefined} named
 */
function findSource(root, named) {
  const dirs = named ? [named] : SOURCE_DIRS
  const found = dirs.map(dir => path.resolve(root, dir)).find(holdsApp)
  // Bundlers know a module by its real path.
  if (found) return fs.realpathSync(found)
  throw failure(
    tr('there is no {files} in {root}', { files: dirs.map(dir => path.posix.join(dir, 'app.json')).join(tr(' or ')), root }),
    tr("name the directory that holds app.json or game.json: vpt({ source: 'app' })"),
  )
}

/**
 * @param {string} source
 * @param {string} id
 */
function isOwn(source, id) {
  return path.isAbsolute(id) && !/^\.\.\/|(^|\/)node_modules\//.test(nameIn(source, id))
}

module.exports = vpt

/** @param {string} dir */
function holdsApp(dir) {
  return ['app.json', 'game.json'].some(config => fs.existsSync(path.join(dir, config)))
}
