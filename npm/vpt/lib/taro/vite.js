// Taro's Vite compiler.
'use strict'

const { frameworkPlugins, isStyle } = require('../rollup/framework.js')
const { staticClosure } = require('../rollup/libraries.js')

/** @import { ManualChunkMeta, Plugin } from 'rollup' */
/** @import { ChunkOf } from '../rollup/framework.js' */
/** @import { Config, Context, Settings, ViteContext } from './types' */

/** How the IDs of the modules end that Taro makes for the app and for a page. */
const APP_SUFFIX = '?entry-loader=true'
const PAGE_SUFFIX = '?page-loader=true'

/** Two lines of the app's. */
const USERS_APP = /^import component from .*/m
const REGISTRATION = 'var inst = App('

const OWN_APP = '\0vpt-independent-app'

/**
 * @param {Context} context
 * @param {Config} _
 * @param {Settings} settings
 */
function useVite(context, _, settings) {
  settings.support.expectVersion(settings.root, 'vite', /^[45]\./)
  // Taro does not wait for this hook, so it must not be async.
  context.modifyViteConfig(({ viteConfig, viteCompilerContext }) => {
    const taro = settings.support.expect(viteCompilerContext?.app && viteCompilerContext, "the compiler's context")
    viteConfig.plugins.push(independentApp(taro, settings), ...frameworkPlugins({ ...settings, moreChunks: globalStyles }))
  })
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
