// vpt for Mpx: `new VptPlugin()` among webpack's plugins.
'use strict'

const Support = require('./lib/support.js')
const { applyVpt } = require('./lib/webpack/index.js')

/** @import { Compiler } from 'webpack' */
/** @import { Options } from './lib/types' */

const support = new Support('vpt/mpx', 'Mpx 2 with webpack 5')

class VptPlugin {
  /** @param {Options} [options] */
  constructor(options = {}) {
    this.options = options
  }

  /** @param {Compiler} compiler */
  apply(compiler) {
    const plugins = /** @type {{ options?: { mode?: string } }[]} */ (compiler.options.plugins)
    const mpx = support.expect(plugins.find(plugin => plugin?.constructor.name === 'MpxWebpackPlugin'), 'MpxWebpackPlugin')
    if (support.expect(mpx.options?.mode, 'the mode of MpxWebpackPlugin') !== 'wx' || buildsPlugin(compiler)) return
    support.expectVersion(compiler.context, '@mpxjs/webpack-plugin', /^2\./)
    applyVpt(compiler, { support, root: compiler.context, options: this.options, loadedFirst: ['bundle'] })
  }
}

/**
 * Whether the build is of a Mini Program plugin, which has no subpackages.
 * @param {Compiler} compiler
 */
function buildsPlugin({ options: { entry } }) {
  return Object.values(entry).some(({ import: requests = [] }) => requests.some((/** @type {string} */ request) => /[?&]isPlugin\b/.test(request)))
}

module.exports = VptPlugin
