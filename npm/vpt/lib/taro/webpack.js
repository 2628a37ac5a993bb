// Taro's webpack compiler.
'use strict'

const { applyVpt } = require('../webpack/index.js')
const { HOOK, RUNTIME } = require('./refresh.js')

/** @import { Compiler } from 'webpack' */
/** @import { Config, Context, Refresh, Settings } from './types' */

/** The shared chunks that app.js loads, unless `commonChunks` names others. */
const COMMON_CHUNKS = ['vendors', 'taro', 'common']

/**
 * @param {Context} context
 * @param {Config} config
 * @param {Settings} settings
 * @param {Refresh} [refresh]
 */
function useWebpack(context, config, settings, refresh) {
  // Prebundling puts every library in the main package, behind a loader of its own.
  if (typeof config.compiler === 'object') config.compiler.prebundle = { enable: false }
  const loadedFirst = config.commonChunks ? [] : COMMON_CHUNKS

  context.modifyWebpackChain(({ chain }) => {
    chain.plugin('vpt').use({ apply: (/** @type {Compiler} */ compiler) => applyVpt(compiler, { ...settings, loadedFirst }) })
    const babel = settings.support.expect(chain.module.rules.get('script')?.uses.get('babelLoader'), "Babel's rule")
    babel.tap((/** @type {{ plugins?: unknown[] }} */ options = {}) => ({
      ...options,
      plugins: [...(options.plugins ?? []), require.resolve('../webpack/keep-import.js'), ...(refresh?.babelPlugins ?? [])],
    }))
    if (!refresh) return
    chain.resolve.alias.set(RUNTIME, refresh.runtime).set('react-refresh/runtime$', refresh.library)
    const provide = (/** @type {Compiler} */ compiler) => new compiler.webpack.ProvidePlugin({ [HOOK]: [RUNTIME, 'hook'] }).apply(compiler)
    chain.plugin('vpt-refresh').use({ apply: provide })
  })
}

module.exports = { useWebpack }
