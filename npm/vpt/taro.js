// vpt for Taro: `plugins: ['vpt/taro']` in config/index.js.
'use strict'

const { failure } = require('./lib/failure.js')
const { tr } = require('./lib/language.js')
const Support = require('./lib/support.js')
const { prepareRefresh } = require('./lib/taro/refresh.js')
const { useVite } = require('./lib/taro/vite.js')
const { useWebpack } = require('./lib/taro/webpack.js')

/** @import { Context } from './lib/taro/types' */
/** @import { Options } from './lib/types' */

const support = new Support('vpt/taro', 'Taro 3.6 / 4')

/**
 * @param {Context} context
 * @param {Options} [options]
 */
function vpt(context, options = {}) {
  const { platform, blended, newBlended, plugin } = context.runOpts.options ?? {}
  const isWholeApp = !blended && !newBlended && !plugin && context.runOpts._?.[1] !== 'native-components'
  if (platform !== 'weapp' || !isWholeApp) return

  const root = context.paths.appPath
  support.expectVersion(root, '@tarojs/taro', /^(3\.6|4)\./)
  context.modifyRunnerOpts(async ({ opts: config }) => {
    if (Object.keys(config.prerender ?? {}).length) {
      throw failure(tr('vpt/taro cannot place a build with `prerender`'), tr('take out one of the two'))
    }
    // Taro would keep some directories but delete vpt's record of what has left them. vpt removes its own old files.
    if (typeof config.output?.clean === 'object') config.output.clean = false
    const compiler = typeof config.compiler === 'object' ? config.compiler.type : config.compiler
    const use = compiler === 'vite' ? useVite : useWebpack
    const settings = { support, root, options }
    use(context, config, settings, await prepareRefresh(context, config, settings))
  })
}

module.exports = vpt
