// vpt for uni-app: a plugin for Vite with Vue 3, and for webpack with Vue 2.
'use strict'

/** @import { Options } from './lib/types' */

/** @param {Options} [options] */
function vpt(options = {}) {
  const isVueCli = 'VUE_CLI_SERVICE' in process
  return isVueCli ? require('./lib/uni/webpack.js').webpackPlugin(options) : require('./lib/uni/vite.js').vitePlugins(options)
}

module.exports = vpt
