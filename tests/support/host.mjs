// A strict model of the WeChat Mini Program logic layer, on node:vm.
// It is a model of the documented rules, not WeChat: where in doubt it refuses.
import fs from 'node:fs'
import path from 'node:path'
import vm from 'node:vm'
import { createRealm } from './realm.mjs'

const { dirname, join } = path.posix

// WeChat's module wrapper hides these names behind parameters.
const HIDDEN = ['window', 'document', 'frames', 'self', 'location', 'navigator', 'localStorage', 'history', 'XMLHttpRequest', 'WebSocket']

/** Bytes under `dir`, less source maps, vpt's records and the directories in `skip`. */
function bytesUnder(dir, skip) {
  let total = 0
  for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
    const child = path.join(dir, entry.name)
    if (entry.isDirectory()) total += skip.includes(child) ? 0 : bytesUnder(child, skip)
    else if (!/\.(map|lock)$/.test(entry.name)) total += fs.statSync(child).size
  }
  return total
}

/**
 * Launches the Mini Program in `dir`: runs app.js, then onLaunch and onShow. Throws what they throw.
 *   globals        see createRealm
 *   failDownload   boolean, or (packageRoot, attempt) => boolean; attempts count from 1
 *   downloadDelay  milliseconds, or (packageRoot) => milliseconds
 *   prelude        a script to run in the realm before app.js
 *   startsAlone    as when an independent subpackage is opened first: app.js runs only once main is needed
 *   runsAll        as without `lazyCodeLoading`: every page of a package, and its components, run when it loads
 * A package is named by its root; the main package is ''.
 */
export function boot(dir, { globals, failDownload = false, downloadDelay = 0, prelude = '', startsAlone = false, runsAll = false } = {}) {
  dir = path.resolve(dir)
  const realm = createRealm({ globals })
  const { context, intrinsics } = realm
  realm.evalScript(prelude)
  const fail = message => { throw new intrinsics.Error(message) }
  const option = (value, ...args) => (typeof value === 'function' ? value(...args) : value)
  const isFile = file => fs.statSync(path.join(dir, file), { throwIfNoEntry: false })?.isFile()
  const read = file => fs.readFileSync(path.join(dir, file), 'utf8')
  const readJson = file => (isFile(file) ? JSON.parse(read(file)) : {})

  // Packages.
  const ext = readJson('ext.json')
  const config = { ...JSON.parse(read('app.json')), ...(ext.extEnable ? ext : {}) }
  const subPackages = (config.subPackages ?? config.subpackages ?? []).map(sub => ({ ...sub, root: sub.root.replace(/^\/|\/$/g, '') }))
  const roots = subPackages.map(sub => sub.root)
  const packageOf = file => roots.find(root => file.startsWith(root + '/')) ?? ''
  const packageBytes = root => bytesUnder(path.join(dir, root), roots.map(other => path.join(dir, other)))
  const routes = [...config.pages, ...subPackages.flatMap(sub => (sub.pages ?? []).map(page => join(sub.root, page)))]
  roots.forEach((root, i) => {
    if (!fs.existsSync(path.join(dir, root))) fail(`subpackage ${root} does not exist`)
    if (roots.some((other, j) => i !== j && (root + '/').startsWith(other + '/'))) fail(`subpackage ${root} overlaps another`)
  })
  for (const page of config.pages) if (packageOf(page)) fail(`main page ${page} lies in a subpackage`)
  for (const route of routes) for (const ext of ['.js', '.wxml']) if (!isFile(route + ext)) fail(`${route}${ext} is missing`)

  const stats = {
    required: [], // files run, in order
    requireCalls: 0,
    asyncCalls: 0,
    downloads: [], // { package, bytes }, in order of arrival
    failedDownloads: [], // package roots
  }
  const downloads = new Map(startsAlone ? [] : [['', Promise.resolve()]])
  const isIndependent = root => subPackages.some(sub => sub.root === root && sub.independent)
  const attempts = new Map()

  // Concurrent requests share one download. A failure is not remembered.
  function download(root) {
    if (!downloads.has(root)) {
      attempts.set(root, (attempts.get(root) ?? 0) + 1)
      // Only an independent subpackage loads without main.
      const main = root && !isIndependent(root) && !app ? download('') : undefined
      const delay = () => realm.later(option(downloadDelay, root))
      downloads.set(root, (main ? main.then(delay) : delay()).then(() => {
        if (option(failDownload, root, attempts.get(root))) {
          downloads.delete(root)
          stats.failedDownloads.push(root)
          throw { errMsg: `loadSubpackage:fail ${root}` } // WeChat rejects with a plain object
        }
        stats.downloads.push({ package: root, bytes: packageBytes(root) })
        if (root) runPackage(root)
        else launch()
      }))
    }
    return downloads.get(root)
  }

  // CommonJS.
  const modules = new Map()

  function resolve(from, request) {
    if (typeof request !== 'string') fail(`${from}: require needs a relative path or an npm name, got ${request}`)
    const withExtension = request.endsWith('.js') ? request : request + '.js'
    const alias = Object.entries(config.resolveAlias ?? {}).find(([pattern]) => request.startsWith(pattern.slice(0, -1)))
    const aliased = alias ? [join('.', alias[1].slice(0, -1), withExtension.slice(alias[0].length - 1))] : []
    const inPackages = /^(\.\.)?\//.test(request) ? [] : inNpm(from, [withExtension, request + '/index.js'])
    const candidates = [...aliased, join(dirname(from), withExtension), ...inPackages]
    return candidates.find(file => !file.startsWith('../') && isFile(file)) ?? fail(`module '${request}' is not defined, required by ${from}`)
  }

  /** Where `names` may lie in the miniprogram_npm of each directory above `from`, nearest first. */
  function inNpm(from, names) {
    const here = names.map(name => join(dirname(from), 'miniprogram_npm', name))
    return dirname(from) === '.' ? here : [...here, ...inNpm(dirname(from), names)]
  }

  function requireFrom(from) {
    function require(request, succeed, failed) {
      if (succeed) return void require.async(request).then(succeed, failed)
      stats.requireCalls++
      const file = resolve(from, request)
      const reach = isIndependent(packageOf(from)) ? [packageOf(from)] : ['', packageOf(from)]
      if (!reach.includes(packageOf(file))) fail(`${from} cannot synchronously require ${file}: it is in another package`)
      return run(file)
    }
    require.async = request => new intrinsics.Promise((fulfil, reject) => {
      stats.asyncCalls++
      const file = resolve(from, request)
      download(packageOf(file)).catch(error => Promise.reject({ ...error, mod: file })).then(() => realm.later()).then(() => fulfil(run(file))).catch(reject)
    })
    return require
  }

  // Runs a file once. One that threw runs again at the next `require`.
  function run(file) {
    let record = modules.get(file)
    if (!record) {
      const module = Object.assign(new intrinsics.Object(), { exports: new intrinsics.Object() })
      modules.set(file, (record = { module }))
      stats.required.push(file)
      try {
        const body = vm.compileFunction(read(file), ['require', 'module', 'exports', ...HIDDEN], { filename: file, parsingContext: context })
        body.call(module.exports, requireFrom(file), module, module.exports)
      } catch (error) {
        modules.delete(file)
        throw error
      }
    }
    return record.module.exports
  }

  // Registration: legal once, and only while the host itself is running that entry.
  const definitions = new Map() // entry path without extension -> { kind, options }
  let loading = null
  let app

  const registrar = kind => options => {
    if (!loading?.kinds.includes(kind)) fail(`${kind}() is not allowed ${loading ? `in ${loading.name}.js` : 'outside the loading of its file'}`)
    if (definitions.has(loading.name)) fail(`${loading.name}.js registered twice`)
    if (Object(options) !== options) fail(`${kind}() needs an object`)
    definitions.set(loading.name, { kind, options })
    if (kind === 'App') app = { ...options }
  }
  Object.assign(context, {
    App: registrar('App'),
    Page: registrar('Page'),
    Component: registrar('Component'),
    Behavior: options => options,
    getApp: () => app,
    getCurrentPages: () => [...pages],
  })

  function register(name, kinds) {
    loading = { name, kinds }
    try {
      run(name + '.js')
    } finally {
      loading = null
    }
    return definitions.get(name) ?? fail(`${name}.js did not call ${kinds.join('() or ')}()`)
  }

  // Every component that `owner` uses, directly or not. One in a foreign package needs a placeholder.
  function componentsOf(owner, found = new Set()) {
    const { usingComponents = {}, ...own } = readJson(owner + '.json')
    const componentPlaceholder = { ...config.componentPlaceholder, ...own.componentPlaceholder }
    for (const [tag, target] of Object.entries(usingComponents)) {
      if (target.startsWith('plugin://') || target.startsWith('weui-miniprogram/')) continue
      const bases = target.startsWith('/') ? [target.slice(1)] : [join(dirname(owner), target), ...inNpm(owner, [target])]
      const name = bases.flatMap(base => [base, base + '/index']).find(base => isFile(base + '.js')) ?? fail(`${owner}.json: component ${target} is missing`)
      if (!['', packageOf(owner)].includes(packageOf(name)) && !componentPlaceholder[tag]) fail(`${owner}.json: <${tag}> is in another package and has no placeholder`)
      if (!found.has(name)) componentsOf(name, found.add(name))
    }
    return found
  }

  const componentsFor = route => componentsOf(route, isIndependent(packageOf(route)) ? new Set() : componentsOf('app'))

  function runPackage(root) {
    if (!runsAll) return
    const components = new Set(routes.flatMap(route => [...componentsFor(route)]))
    for (const name of components) if (packageOf(name) === root) register(name, ['Component'])
    for (const route of routes) if (packageOf(route) === root) register(route, ['Page', 'Component'])
  }

  function launch() {
    register('app', ['App'])
    app.onLaunch?.({})
    app.onShow?.({})
    runPackage('')
  }

  /** Opens a page and returns its instance. With nothing to download, it all happens before the call returns. */
  const pages = []
  async function openPage(route, query = {}) {
    if (!routes.includes(route)) fail(`page ${route} is not in app.json`)
    const components = [...componentsFor(route)]
    const needed = [route, ...components].map(packageOf).filter(Boolean)
    if (needed.length) await Promise.all(needed.map(download))
    for (const name of components) register(name, ['Component'])
    const { kind, options } = register(route, ['Page', 'Component'])
    const page = {
      ...(kind === 'Page' ? options : options.methods),
      route,
      data: JSON.parse(JSON.stringify(options.data ?? {})),
      setData(patch, done) { // top-level keys only
        Object.assign(page.data, patch)
        if (done) context.setTimeout(done)
      },
    }
    pages.push(page)
    page.onLoad?.(query)
    page.onShow?.()
    page.onReady?.()
    return page
  }

  /** Runs a worker's entry in a realm of its own, where require stays inside the workers directory. */
  function runWorker(entry, workerGlobals) {
    const thread = createRealm({ globals: workerGlobals })
    const home = (config.workers.path ?? config.workers).replace(/\/$/, '') + '/'
    const loaded = new Map()
    function load(file) {
      if (!file.startsWith(home)) fail(`a worker cannot require ${file}`)
      if (!loaded.has(file)) {
        const module = { exports: {} }
        loaded.set(file, module)
        const body = vm.compileFunction(read(file), ['require', 'module', 'exports'], { filename: file, parsingContext: thread.context })
        body(request => load(resolve(file, request)), module, module.exports)
      }
      return loaded.get(file).exports
    }
    load(entry)
    return thread
  }

  try {
    if (!startsAlone) launch()
  } catch (error) {
    realm.close()
    throw error
  }
  return { ...realm, get app() { return app }, config, definitions, stats, packageOf, packageBytes, openPage, runWorker }
}
