// The reference: the engine's own ESM (vm.SourceTextModule) in the host model's realm.
// Needs --experimental-vm-modules, which the pool's workers have.
import fs from 'node:fs'
import path from 'node:path'
import vm from 'node:vm'
import { createRealm } from '../realm.mjs'

export async function boot(dir, { globals, downloadDelay = 0 } = {}) {
  const realm = createRealm({ globals: { App() {}, Page() {}, ...globals } })
  const files = fs.readdirSync(dir, { recursive: true }).map(file => file.replaceAll(path.sep, '/')).filter(file => file.endsWith('.js'))
  const modules = new Map()
  const broken = new Map() // file -> its parse or link error

  function resolve(from, specifier) {
    const file = path.posix.join(path.posix.dirname(from), specifier)
    if (!/^\.\.?\//.test(specifier) || !files.includes(file)) throw new realm.intrinsics.Error(`cannot find ${specifier}`)
    return file
  }
  function moduleFor(file) {
    if (!modules.has(file)) {
      modules.set(file, new vm.SourceTextModule(fs.readFileSync(path.join(dir, file), 'utf8'), {
        identifier: file,
        context: realm.context,
        async importModuleDynamically(specifier) {
          await realm.later(typeof downloadDelay === 'function' ? downloadDelay(specifier) : downloadDelay)
          return evaluate(resolve(file, specifier))
        },
      }))
    }
    return modules.get(file)
  }
  async function evaluate(file) {
    if (broken.has(file)) throw broken.get(file)
    await modules.get(file).evaluate()
    return modules.get(file)
  }

  // Link everything first, as vm cannot link against a module that threw. Linking has no visible effect.
  // A failure leaves half-linked modules behind, so it starts over without that file.
  for (let i = 0; i < files.length; i++) {
    if (broken.has(files[i])) continue
    try {
      const module = moduleFor(files[i])
      if (module.status === 'unlinked') await module.link((specifier, from) => moduleFor(resolve(from.identifier, specifier)))
    } catch (error) {
      broken.set(files[i], error)
      modules.clear()
      i = -1
    }
  }

  await evaluate('app.js')
  return { ...realm, broken, openPage: route => evaluate(route + '.js') }
}
