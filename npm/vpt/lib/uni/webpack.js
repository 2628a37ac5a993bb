// uni-app with Vue 2, which builds with Vue CLI, on webpack 4 or 5.
'use strict'

const { createRequire } = require('node:module')
const path = require('node:path')
const { tr } = require('../language.js')
const Support = require('../support.js')
const { applyVpt } = require('../webpack/index.js')

/** @import { Compiler, NormalModule } from 'webpack' */
/** @import { Options } from '../types' */

/** @typedef {NormalModule['loaders'][number]} Loader */

const support = new Support('vpt/uni', 'uni-app (Vue 2, Vue CLI 4 / 5)')

/** @param {Options} options */
function webpackPlugin(options) {
  // The flags for a part of an app are read later than vue.config.js.
  const isWholeApp = () => !process.env.UNI_SUBPACKGE && !process.env.UNI_MP_PLUGIN
  if (process.env.UNI_PLATFORM !== 'mp-weixin') return { apply() {} }

  const tools = support.expect(process.env.UNI_CLI_CONTEXT, 'the directory of its tools')
  const uni = support.expectVersion(tools, '@dcloudio/vue-cli-plugin-uni', /^2\./)
  keepMapsBesideScripts(support.expectVersion(uni, '@dcloudio/uni-cli-shared', /^2\./), isWholeApp)
  return {
    /** @param {Compiler} compiler */
    apply(compiler) {
      if (!isWholeApp()) return
      // uni-app would rename the JSON of a component that is no longer used, in the placed app.
      process.env.UNI_FEATURE_OBSOLETE = 'false'
      allowLazyChunks(compiler)
      if (hasIndependentRuntime()) console.warn(independentWarning())
      else keepImports(compiler)
      const webpackDir = 'webpack' in compiler ? undefined : support.expectVersion(uni, 'webpack', /^4\.4\d\./)
      applyVpt(compiler, { support, root: projectRoot(tools), options, loadedFirst: ['common/vendor'], webpack4: webpackDir })
    },
  }
}

const independentWarning = () =>
  tr('warning: manifest.json has `independent` for mp-weixin, so vpt/uni leaves each import() in the package of its importer')

/** With this setting, uni-app copies webpack's runtime into each independent subpackage, where it could load no chunk. */
const hasIndependentRuntime = () => Boolean(/** @type {any} */ (process).UNI_MANIFEST?.['mp-weixin']?.independent)

/**
 * uni-app expects every chunk to have a name, and that to be its ID.
 * @param {Compiler} compiler
 */
function allowLazyChunks({ options: { output, optimization } }) {
  output.chunkFilename = '[name].js'
  const splitting = support.expect(optimization.splitChunks || undefined, 'the splitting of chunks')
  const { chunks: isSplit } = splitting
  if (typeof isSplit === 'function') splitting.chunks = chunk => Boolean(chunk.name) && isSplit(chunk)
}

/**
 * HBuilderX has its tools outside the project, whose root is then the directory of its sources.
 * @param {string} tools
 */
function projectRoot(tools) {
  const sources = support.expect(process.env.UNI_INPUT_DIR, 'the directory of the sources')
  const way = path.relative(tools, sources)
  return way.startsWith('..') || path.isAbsolute(way) ? sources : tools
}

/**
 * uni-app writes source maps outside the app, where they would not follow a script that moves.
 * @param {string} shared The directory of @dcloudio/uni-cli-shared.
 * @param {() => boolean} applies
 */
function keepMapsBesideScripts(shared, applies) {
  const maps = createRequire(path.join(shared, 'package.json'))('./lib/source-map.js')
  const create = support.expect(maps.createSourceMapDevToolPlugin, 'the maker of source maps')
  /** @type {(isOutside: boolean, settings?: object) => unknown} */
  maps.createSourceMapDevToolPlugin = (isOutside, settings) =>
    applies() ? create(false, { ...settings, filename: '[file].map' }) : create(isOutside, settings)
}

/**
 * Has Babel leave import() to webpack. uni-app adds to Babel's options for each module, so no two may share them.
 * @param {Compiler} compiler
 */
function keepImports(compiler) {
  /** @type {WeakMap<Loader, Loader>} */
  const originals = new WeakMap()
  /** @param {Loader} given */
  function withPlugin(given) {
    const original = originals.get(given) ?? given
    const options = original.options ?? {}
    if (!original.loader.includes('babel-loader') || typeof options === 'string') return original
    const plugins = [...(options.plugins ?? []), require.resolve('../webpack/keep-import.js')]
    const changed = { ...original, ident: undefined, options: { ...options, plugins } }
    originals.set(changed, original)
    return changed
  }
  compiler.hooks.compilation.tap('vpt', compilation => {
    compilation.hooks.buildModule.tap('vpt', built => {
      const module = /** @type {NormalModule} */ (built)
      // vue-loader's pitcher compiles nothing. It writes the other loaders into the request for a block of a .vue file.
      if (module.loaders?.every(({ loader }) => !loader.includes('pitcher'))) module.loaders = module.loaders.map(withPlugin)
    })
  })
}

module.exports = { webpackPlugin }
