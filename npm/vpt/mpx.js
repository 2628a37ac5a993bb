// vpt for Mpx: `new VptPlugin()` among webpack's plugins.
'use strict'

const Support = require('./lib/support.js')
const { applyVpt } = require('./lib/webpack/index.js')

/** @import { Compiler } from 'webpack' */
/** @import { Options } from './lib/types' */

const support = new Support('vpt/mpx', 'Mpx 2 (webpack 5)')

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
    compiler.hooks.emit.tap('vpt', compilation => {
      if (!compiler.watchMode || !compilation.getAsset('app.json')) return
      compilation.updateAsset('app.json', given => new compiler.webpack.sources.RawSource(inSteadyOrder(given.source().toString())))
    })
  }
}

/**
 * Mpx lists pages as they finish building. Any change of app.json restarts the app.
 * @param {string} text
 */
function inSteadyOrder(text) {
  /** @type {{ pages: string[], subPackages?: { root: string, pages: string[] }[] }} */
  const app = JSON.parse(text)
  app.pages.push(...app.pages.splice(1).sort())
  for (const { pages } of app.subPackages?.sort((one, other) => (one.root < other.root ? -1 : 1)) ?? []) pages.sort()
  return JSON.stringify(app, null, 2)
}

/**
 * Whether the build is of a Mini Program plugin, which has no subpackages.
 * @param {Compiler} compiler
 */
function buildsPlugin({ options: { entry } }) {
  return Object.values(entry).some(({ import: requests = [] }) => requests.some((/** @type {string} */ request) => /[?&]isPlugin\b/.test(request)))
}

module.exports = VptPlugin
