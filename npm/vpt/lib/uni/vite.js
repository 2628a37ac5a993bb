// uni-app with Vue 3, which builds with Vite.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { failure } = require('../failure.js')
const { nameIn } = require('../files.js')
const { tr } = require('../language.js')
const { frameworkPlugins, isStyle } = require('../rollup/framework.js')
const { isInWorker } = require('../rollup/threads.js')
const Support = require('../support.js')

/** @import { OutputBundle, Plugin, PluginContext, RenderedChunk } from 'rollup' */
/** @import { ViteConfig } from '../rollup/framework.js' */
/** @import { Options } from '../types' */

const support = new Support('vpt/uni', 'uni-app (Vue 3, Vite 4 / 5)')

/** @param {string} id */
const isUnit = id => /^uni(Page|Component):\/\//.test(id)

/** @param {Options} options */
function vitePlugins(options) {
  const { UNI_PLATFORM, UNI_SUBPACKAGE, UNI_MP_PLUGIN, UNI_APP_X, UNI_CLI_CONTEXT, VITE_ROOT_DIR } = process.env
  if (UNI_PLATFORM !== 'mp-weixin' || UNI_SUBPACKAGE || UNI_MP_PLUGIN) return []
  if (UNI_APP_X === 'true') throw failure(tr('vpt/uni does not work with uni-app x'), tr('run `vpt place` on its build instead'))

  const root = VITE_ROOT_DIR ?? process.cwd()
  const uni = support.expectVersion(UNI_CLI_CONTEXT ?? root, '@dcloudio/vite-plugin-uni', /^3\./)
  const shared = support.expectVersion(uni, '@dcloudio/uni-cli-shared', /^3\./)
  support.expectVersion(uni, 'vite', /^[45]\./)
  const main = frameworkPlugins({
    support,
    root,
    options,
    isUnit,
    stylesOf: chunk => [sheetOf(chunk.fileName)],
    check: refuseIndependentPages,
    onStaging: redirectCopies(shared),
  })
  return [sheets(), sourceMaps(), noAsyncComponents(root), noApiInWorker(), ...main]
}

/** @param {string} script */
const sheetOf = script => script.replace(/\.js$/, '.wxss')

/**
 * uni-app writes the styles of only the app, pages and components.
 * @returns {Plugin & { configResolved(config: ViteConfig): void }}
 */
function sheets() {
  /** @type {(this: PluginContext, code: string, chunk: Partial<RenderedChunk>) => unknown} */
  let collectStyles
  return {
    name: 'vpt:uni',
    configResolved({ plugins }) {
      const hook = plugins.find(plugin => plugin.name === 'vite:css-post')?.renderChunk
      collectStyles = /** @type {any} */ (support.expect(typeof hook === 'function' && hook, 'the plugin for styles'))
      support.expect(plugins.some(plugin => plugin.name === 'uni:virtual'), 'the plugin for pages')
    },
    async renderChunk(code, chunk) {
      // The style block of a .vue file is its component's, wherever its script has gone.
      const styles = Object.entries(chunk.modules).filter(([id]) => isStyle(id) && !id.includes('vue&type=style'))
      if (!styles.length || chunk.fileName === 'app.js' || isUnit(chunk.facadeModuleId ?? '')) return null
      // Told that the chunk is a component, uni-app writes its sheet beside it.
      const facadeModuleId = `uniComponent://${Buffer.from(chunk.fileName).toString('base64url')}`
      await collectStyles.call(this, code, { facadeModuleId, modules: Object.fromEntries(styles) })
      return null
    },
  }
}

/**
 * uni-app keeps the tag of such a component, and does not declare it, so that nothing is shown.
 * @param {string} root
 * @returns {Plugin}
 */
function noAsyncComponents(root) {
  return {
    name: 'vpt:uni-async',
    moduleParsed({ id, code, importedIds }) {
      if (id.includes('/node_modules/') || !importedIds.length || !/\bdefineAsyncComponent\s*\(/.test(code ?? '')) return
      const imports = this.parse(code ?? '').body.flatMap(node => (node.type === 'ImportDeclaration' ? node.specifiers : []))
      if (!imports.some(({ local }) => local.name === 'defineAsyncComponent')) return
      throw failure(
        tr('{file} calls defineAsyncComponent, and uni-app cannot show such a component in a Mini Program', { file: nameIn(root, id.split('?')[0]) }),
        tr("import the component as usual, and name it in vpt's `components` to have it downloaded later"),
      )
    },
  }
}

/** uni-app makes `wx` and `uni` imports of its runtime, which cannot start in a worker. So even `typeof wx` would throw there. */
function noApiInWorker() {
  return {
    name: 'vpt:uni-worker',
    /** @param {ViteConfig} config */
    configResolved({ plugins }) {
      const injector = plugins.find(plugin => plugin.name === 'uni:mp-inject')
      const inject = injector?.transform
      // In a version that does it otherwise, the binary warns of the runtime in the worker. An app with no worker must still build.
      if (!injector || typeof inject !== 'function') return
      injector.transform = function (code, id) {
        return isInWorker(id) ? null : inject.call(this, code, id)
      }
    },
  }
}

/** For a Mini Program, uni-app turns source maps off, or takes them out of the build. */
function sourceMaps() {
  let isWanted = process.env.UNI_APP_SOURCEMAP === 'true'
  return {
    name: 'vpt:uni-maps',
    config: {
      // Before uni-app has replaced the setting.
      order: 'pre',
      /** @param {{ build?: { sourcemap?: unknown } }} config */
      handler(config) {
        isWanted ||= Boolean(config.build?.sourcemap)
      },
    },
    /** @param {ViteConfig} config */
    configResolved({ build, plugins }) {
      if (isWanted) Object.assign(build, { sourcemap: 'hidden' })
      for (const plugin of plugins.filter(({ name }) => name === 'uni:sourcemap' || name === 'uni:move')) {
        plugin.generateBundle = plugin.writeBundle = () => {}
      }
    },
  }
}

/**
 * uni-app copies static files and native components by itself, to a directory that it chose before vpt was called.
 * @param {string} shared The directory of @dcloudio/uni-cli-shared.
 */
function redirectCopies(shared) {
  const file = path.join(shared, 'dist/watcher.js')
  const copier = support.expect(fs.existsSync(file) && require(file).FileWatcher?.prototype, 'the copier of static files')
  const destinationOf = support.expect(copier.to, 'the copier of static files')
  /** @param {{ staging: string, out: string }} dirs */
  return ({ staging, out }) => {
    /** @param {string} source */
    copier.to = function (source) {
      const destination = path.resolve(destinationOf.call(this, source))
      return destination.startsWith(out + path.sep) ? staging + destination.slice(out.length) : destination
    }
  }
}

/**
 * A page of uni-app asks the App for its Vue instance, and an independent subpackage has no App.
 * @param {OutputBundle} bundle
 * @param {string} staging
 */
function refuseIndependentPages(bundle, staging) {
  const app = JSON.parse(fs.readFileSync(path.join(staging, 'app.json'), 'utf8'))
  for (const { root, pages, independent } of app.subPackages ?? app.subpackages ?? []) {
    if (independent && pages.some((/** @type {string} */ page) => path.posix.join(root, `${page}.js`) in bundle)) {
      throw failure(
        tr('the subpackage {root} is independent, but the pages of uni-app cannot start without the main package', { root }),
        tr('take `independent` out of pages.json'),
      )
    }
  }
}

module.exports = { vitePlugins }
