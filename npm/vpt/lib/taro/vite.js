// Taro's Vite compiler.
'use strict'

const { createRequire } = require('node:module')
const path = require('node:path')
const { frameworkPlugins, isStyle } = require('../rollup/framework.js')
const { isOwnScript } = require('../rollup/hot.js')
const { staticClosure } = require('../rollup/libraries.js')
const { HOOK, RUNTIME } = require('./refresh.js')

/** @import { ManualChunkMeta, Plugin } from 'rollup' */
/** @import { ChunkOf } from '../rollup/framework.js' */
/** @import { Config, Context, Refresh, Settings, ViteContext } from './types' */

/** How the IDs of the modules end that Taro makes for the app and for a page. */
const APP_SUFFIX = '?entry-loader=true'
const PAGE_SUFFIX = '?page-loader=true'

/** Two lines of the app's. */
const USERS_APP = /^import component from .*/m
const REGISTRATION = 'var inst = App('

const PAGE_CONFIG = /^var config = (\{\}|\{\n[^]*?\n\})/m

const OWN_APP = '\0vpt-independent-app'

/**
 * @param {Context} context
 * @param {Config} _
 * @param {Settings} settings
 * @param {Refresh} [refresh]
 */
function useVite(context, _, settings, refresh) {
  settings.support.expectVersion(settings.root, 'vite', /^[45]\./)
  // Taro does not wait for this hook, so it must not be async.
  context.modifyViteConfig(({ viteConfig, viteCompilerContext }) => {
    const taro = settings.support.expect(viteCompilerContext?.app && viteCompilerContext, "the compiler's context")
    const pageIds = () => taro.pages.filter(page => !page.isNative).map(page => `\0${page.scriptPath}${PAGE_SUFFIX}`)
    /** @type {typeof globalStyles} */
    const moreChunks = (graph, chunkOf) => new Map([...globalStyles(graph, chunkOf), ...(refresh ? besideReact(graph, refresh) : [])])
    viteConfig.plugins.push(independentApp(taro, settings), ...frameworkPlugins({ ...settings, moreChunks, pageIds }))
    if (refresh) viteConfig.plugins.push(...refreshPlugins(settings.root, refresh))
  })
}

/**
 * @param {string} root
 * @param {Refresh} refresh
 * @returns {(Plugin & { enforce?: string })[]}
 */
function refreshPlugins(root, { runtime, library, babelPlugins }) {
  const babel = createRequire(path.join(root, 'package.json'))('@babel/core')
  const paths = new Map([[RUNTIME, runtime], ['react-refresh/runtime', library]])
  return [
    {
      name: 'vpt:refresh-runtime',
      enforce: 'pre',
      resolveId(id, importer, details) {
        const file = paths.get(id)
        return file ? this.resolve(file, importer, details) : null
      },
      transform(code, id) {
        if (id.endsWith(PAGE_SUFFIX)) return { code: withSteadyConfig(code), map: null }
        // On the first line, so that no other moves.
        const isReconciler = /react-reconciler\.development\.js$/.test(id)
        return isReconciler ? { code: `var ${HOOK} = require('${RUNTIME}').hook;${code}`, map: null } : null
      },
    },
    {
      name: 'vpt:refresh',
      // It comes after Vite has taken off JSX and types.
      transform(code, id) {
        const settings = { filename: id, babelrc: false, configFile: false, sourceMaps: true, plugins: babelPlugins }
        return isOwnScript(id) && !id.endsWith('.json') ? babel.transformAsync(code, settings) : null
      },
    },
  ]
}

/**
 * In Taro's chunk for other packages, the runtime of React Refresh would be on a cycle with React, and run too late.
 * @param {ManualChunkMeta} graph
 * @param {Refresh} refresh
 * @returns {[string, string][]}
 */
function besideReact({ getModuleIds, getModuleInfo }, { runtime }) {
  const own = [...getModuleIds()].filter(id => id.includes(path.basename(runtime)))
  return staticClosure(own, getModuleInfo).filter(id => id.includes('refresh')).map(id => [id, 'taro'])
}

/**
 * From its second build on, Taro lists its own component in each page's code too. That would reload them all, and nothing reads it.
 * @param {string} code
 */
function withSteadyConfig(code) {
  return code.replace(PAGE_CONFIG, (_, json) => `var config = ${JSON.stringify({ ...JSON.parse(json), usingComponents: undefined })}`)
}

/**
 * Taro applies the styles of its shared chunks to every page, and an app may lean on that. So they keep such a chunk.
 * @param {ManualChunkMeta} graph
 * @param {ChunkOf} chunkOf
 */
function globalStyles({ getModuleIds, getModuleInfo }, chunkOf) {
  const entries = [...getModuleIds()].filter(id => getModuleInfo(id)?.isEntry || getModuleInfo(id)?.implicitlyLoadedAfterOneOf.length)
  const shared = staticClosure(entries, getModuleInfo).filter(id => chunkOf(id))
  return new Map(staticClosure(shared, getModuleInfo).filter(isStyle).map(id => [id, 'common']))
}

/**
 * A page needs Taro's app, and an independent subpackage starts without app.js. So its pages import an app of their own,
 * as with the webpack compiler: the same module, but with an empty root component, and never registered.
 * @param {ViteContext} taro
 * @param {Settings} settings
 * @returns {Plugin & { enforce: string }}
 */
function independentApp(taro, { support }) {
  let appCode = ''
  /** @param {string} id */
  function isIndependentPage(id) {
    const { subPackages, subpackages = subPackages ?? [] } = taro.app.config
    const roots = subpackages.filter(({ independent }) => independent).map(({ root }) => root.replace(/\/?$/, '/'))
    const pages = taro.pages.filter(page => !page.isNative && roots.some(root => page.name.startsWith(root)))
    return pages.some(page => id.replaceAll('\\', '/').endsWith(page.scriptPath.replaceAll('\\', '/') + PAGE_SUFFIX))
  }
  return {
    name: 'vpt:taro',
    enforce: 'pre',
    resolveId: id => (id === OWN_APP ? id : null),
    async load(id) {
      if (id !== OWN_APP) return null
      await this.load({ id: support.expect([...this.getModuleIds()].find(other => other.endsWith(APP_SUFFIX)), "the app's module") })
      const emptyApp = support.expect(taro.loaderMeta?.mockAppStatement, 'an empty root component')
      support.expect(USERS_APP.test(appCode) && appCode.includes(REGISTRATION), 'the call of App')
      return appCode.replace(USERS_APP, () => `${emptyApp}\nvar component = App`).replace(REGISTRATION, 'var inst = (')
    },
    transform(code, id) {
      if (id.endsWith(APP_SUFFIX)) appCode = code
      return isIndependentPage(id) ? { code: `import ${JSON.stringify(OWN_APP)};${code}`, map: null } : null
    },
  }
}

module.exports = { useVite }
