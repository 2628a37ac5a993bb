// React Refresh for Taro: a component that is saved keeps its state.
'use strict'

const { createRequire } = require('node:module')
const path = require('node:path')
const { tr } = require('../language.js')
const Placer = require('../placer.js')

/** @import { Config, Context, Refresh, Settings } from './types' */

/** The name under which the app's code imports `refresh-runtime.js`. */
const RUNTIME = 'vpt-refresh-runtime'

/** React looks for this variable as it loads. */
const HOOK = '__REACT_DEVTOOLS_GLOBAL_HOOK__'

/**
 * Has Taro take React's development build, which alone can refresh. Returns nothing unless the build is for hot reload.
 * @param {Context} context
 * @param {Config} config
 * @param {Settings} settings
 * @returns {Promise<Refresh | undefined>}
 */
async function prepareRefresh(context, config, { root, options }) {
  if (!context.runOpts.options?.isWatch || config.framework !== 'react' || process.env.NODE_ENV === 'production') return undefined
  const placer = new Placer({ root, options, isWatching: true })
  const isHot = await placer.isHot(context.paths.outputPath).finally(() => placer.close())
  if (!isHot) return undefined
  const dir = findPackage(root)
  if (!dir) return void console.warn(tr('info: install react-refresh, and components keep their state when you save them'))
  context.initialConfig.mini = { ...context.initialConfig.mini, debugReact: true }
  return {
    runtime: require.resolve('./refresh-runtime.js'),
    library: path.join(dir, 'runtime.js'),
    babelPlugins: [
      [path.join(dir, 'babel.js'), { skipEnvCheck: true, emitFullSignatures: true }],
      [require.resolve('./refresh-babel.js'), { runtime: RUNTIME }],
    ],
  }
}

/**
 * Taro's templates have it, and so does Vite's plugin for React.
 * @param {string} root
 */
function findPackage(root) {
  /** @param {string} from @param {string} name */
  const resolve = (from, name) => {
    try {
      return createRequire(from).resolve(name)
    } catch {
      return undefined
    }
  }
  const project = path.join(root, 'package.json')
  const found = resolve(project, 'react-refresh') ?? resolve(resolve(project, '@vitejs/plugin-react') ?? project, 'react-refresh')
  return found && path.dirname(found)
}

module.exports = { HOOK, RUNTIME, prepareRefresh }
