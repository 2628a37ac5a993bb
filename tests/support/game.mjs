// A strict model of a WeChat Mini Game, on node:vm. It is a model of the documented rules, not WeChat.
import fs from 'node:fs'
import path from 'node:path'
import vm from 'node:vm'
import { createRealm } from './realm.mjs'

const { dirname, join } = path.posix
const trimmed = name => name.replace(/^\/|\/$/g, '')

/**
 * Runs game.js in `dir`. No file of a subpackage can be required or read until `wx.loadSubpackage` has brought it.
 *   failDownload   boolean, or (root, attempt) => boolean
 *   downloadDelay  milliseconds, or (root) => milliseconds
 *   startsWith     the root of an independent subpackage, to run in place of the main package
 */
export function play(dir, { wx, globals, failDownload = false, downloadDelay = 0, prelude = '', startsWith } = {}) {
  const config = JSON.parse(fs.readFileSync(path.join(dir, 'game.json'), 'utf8'))
  const subpackages = (config.subpackages ?? config.subPackages ?? []).map(each => ({ ...each, root: trimmed(each.root) }))
  const entryOf = root => (root.endsWith('.js') ? root : join(root, 'game.js'))
  const packageOf = file => subpackages.find(({ root }) => `${file}/`.startsWith(`${root}/`))?.root ?? ''
  const option = (value, ...args) => (typeof value === 'function' ? value(...args) : value)
  for (const { root, pages } of subpackages) {
    if (pages || !fs.existsSync(path.join(dir, entryOf(root)))) throw new Error(`${root} is no subpackage of a game`)
  }

  const loaded = new Set([startsWith ?? '']), attempts = new Map(), onHide = []
  const stats = { downloads: [], mostAtOnce: 0 }
  let underWay = 0

  function readFile(file) {
    const name = trimmed(file)
    if (!loaded.has(packageOf(name))) throw new Error(`${name} is in a package that has not been loaded`)
    return fs.readFileSync(path.join(dir, name), 'utf8')
  }

  /** A realm's `require`, which cannot leave `home`. */
  function loader(context, home = '') {
    const modules = new Map()
    return function run(file) {
      if (!file.startsWith(home) || file.startsWith('../')) throw new Error(`${file} is outside ${home}`)
      if (!modules.has(file)) {
        const module = { exports: {} }, require = request => run(join(dirname(file), request.replace(/(\.js)?$/, '.js')))
        const body = vm.compileFunction(readFile(file), ['require', 'module', 'exports'], { filename: file, parsingContext: context })
        modules.set(file, module)
        body.call(module.exports, require, module, module.exports)
      }
      return modules.get(file).exports
    }
  }

  function loadSubpackage({ name, success, fail }) {
    const { root } = subpackages.find(each => each.name === name || each.root === trimmed(name)) ?? {}
    const listeners = [], wait = () => realm.later(option(downloadDelay, root) / 2)
    attempts.set(root, (attempts.get(root) ?? 0) + 1)
    stats.mostAtOnce = Math.max(stats.mostAtOnce, ++underWay)
    wait()
      .then(() => listeners.forEach(listener => listener({ progress: 50, totalBytesWritten: 5, totalBytesExpectedToWrite: 10 })))
      .then(wait)
      .then(() => {
        underWay--
        if (!root || option(failDownload, root, attempts.get(root))) return fail({ errMsg: 'loadSubpackage:fail' })
        if (!loaded.has(root)) stats.downloads.push(root)
        loaded.add(root)
        run(entryOf(root))
        success({})
      })
    return { onProgressUpdate: listener => listeners.push(listener) }
  }

  const state = {}
  const host = { loadSubpackage, onHide: listener => onHide.push(listener), getFileSystemManager: () => ({ readFileSync: readFile }), ...wx }
  const realm = createRealm({ globals: { GameGlobal: state, wx: host, ...globals } })
  const run = loader(realm.context)
  realm.evalScript(prelude)

  /** Runs a worker or the open data context in a realm of its own. Returns its `GameGlobal`. */
  function runApart(entry, home) {
    const own = {}
    loader(createRealm({ globals: { GameGlobal: own } }).context, `${home}/`)(entry)
    return own
  }

  try {
    run(entryOf(startsWith ?? ''))
  } catch (error) {
    realm.close()
    throw error
  }
  return { ...realm, state, stats, require: run, packageOf, readFile, runApart, hide: () => onHide.forEach(listener => listener()) }
}
