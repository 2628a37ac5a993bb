// The newest code of each file, and a `require` that gives that in place of what the host has kept.

import { contextOf } from './wishes.js'

/** By path. @type {Map<string, HotFile>} */
const files = new Map()

/** By module ID. @type {Map<string | undefined, HotFile[]>} */
const filesById = new Map()

/** @type {WeakMap<object, HotFile>} */
const exporters = new WeakMap()

/** @param {string | undefined} id */
export function filesOf(id) {
  return filesById.get(id) || []
}

/**
 * @param {string} path
 * @param {string | undefined} id
 */
export function fileAt(path, id) {
  let file = files.get(path)
  if (!file) {
    file = /** @type {HotFile} */ ({ path, id, revision: -1 })
    files.set(path, file)
    filesById.set(id, [...filesOf(id), file])
  }
  return file
}

/**
 * Runs `file` unless it has run. As under the host, one that threw runs again.
 * @param {HotFile} file
 * @param {HostModule} [module]
 */
export function exportsOf(file, module = { exports: {} }) {
  if (file.module) return file.module.exports
  file.module = module
  file.isStarted = true
  try {
    file.body.call(module.exports, module, module.exports, file.id ? contextOf(file.id) : undefined, file.require)
  } catch (error) {
    file.module = undefined
    throw error
  }
  if (Object(module.exports) === module.exports) exporters.set(module.exports, file)
  return module.exports
}

/** @param {any} exports */
export function newest(exports) {
  const file = exporters.get(exports)
  return file ? exportsOf(file) : exports
}

/**
 * The path that `specifier` means in the file `from`.
 * @param {string} from
 * @param {string} specifier
 */
export function resolve(from, specifier) {
  const names = specifier[0] === '/' ? [] : from.split('/').slice(0, -1)
  for (const name of specifier.split('/')) {
    if (name === '..') names.pop()
    else if (name && name !== '.') names.push(name)
  }
  return names.join('/')
}

/**
 * The `require` of the file `from`. The host is still asked, so that it downloads, and refuses what it would refuse.
 * @param {string} from
 * @param {HostRequire} host
 * @param {string} hostsFile whose `require` that is. A new file has to borrow one.
 * @returns {HostRequire}
 */
export function createRequire(from, host, hostsFile) {
  /** @param {string} specifier */
  const find = specifier => {
    const path = resolve(from, specifier)
    return files.get(path) || files.get(`${path}.js`)
  }
  /** @param {string} specifier */
  const forHost = specifier => {
    if (from === hostsFile || specifier[0] !== '.') return specifier
    return ('../'.repeat(hostsFile.split('/').length - 1) || './') + resolve(from, specifier)
  }
  /** @param {string} specifier */
  const isNew = specifier => {
    const file = find(specifier)
    if (file && file.isNew && !file.require) file.require = createRequire(file.path, host, hostsFile)
    return file && file.isNew
  }
  /** @param {string} specifier @param {unknown} hostsExports */
  const finish = (specifier, hostsExports) => {
    const file = find(specifier)
    return file && 'require' in file ? exportsOf(file) : hostsExports
  }
  /** @param {string} specifier */
  const load = specifier =>
    (isNew(specifier) ? Promise.resolve() : host.async(forHost(specifier))).then(exports => finish(specifier, exports))
  /** @type {(specifier: string, succeed?: (exports: any) => void, fail?: (error: unknown) => void) => any} */
  const loadNow = (specifier, succeed, fail) => {
    if (succeed) return void load(specifier).then(succeed, fail)
    return finish(specifier, isNew(specifier) || host(forHost(specifier)))
  }
  return Object.assign(loadNow, { async: load })
}
