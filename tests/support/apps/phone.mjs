// A launch of a generated app, with mocks of the server and of the host's APIs that take a path.
import fs from 'node:fs'
import path from 'node:path'
import { glassEasel } from '../glass-easel.mjs'
import { boot } from '../host.mjs'
import { exists, read } from '../inspect.mjs'
import { createScreen } from '../screen.mjs'

const { dirname, join } = path.posix

/** `replies` are the server's, by URL. Calls of the host are logged as the console's are; `navigations` collects absolute URLs. */
export function startPhone(dir, replies) {
  const navigations = []
  let actor
  const currentRoute = () => host.pages.at(-1).route
  const pathFrom = (unit, source) => join(source.startsWith('/') ? '.' : dirname(unit), source)
  // Another package may have loaded by chance, but only these are sure to be there.
  const isInReach = (unit, file) => host.reaches(unit, file) || host.reaches(currentRoute(), file)

  /** Which image `source` means to the page or component `unit`. A relative path starts from `base`. */
  function imageAt(unit, source, base = unit) {
    if (!source) return 'none'
    const file = pathFrom(base, source)
    if (!exists(dir, file)) return `BROKEN: ${file} is missing`
    return isInReach(unit, file) ? `image:${read(dir, file).split(' ')[0]}` : `BROKEN: ${unit} cannot reach ${file}`
  }

  function readdirSync(folder) {
    const names = exists(dir, folder) ? fs.readdirSync(path.join(dir, folder)) : []
    return names.filter(name => isInReach(actor, join(folder, name))).sort()
  }

  const log = (...args) => host.context.console.log(...args)
  const wx = {
    request: ({ url, success }) => host.context.setTimeout(() => success({ data: replies[url] })),
    navigateTo: ({ url }) => navigations.push(`/${pathFrom(currentRoute(), url)}`),
    getImageInfo: ({ src }) => log('getImageInfo', imageAt(actor, src, currentRoute())),
    createCanvasContext: (id, owner) => ({ drawImage: source => log('drawImage', imageAt(owner.is, source)) }),
    getFileSystemManager: () => ({ readdirSync }),
  }
  const host = boot(dir, { runsAll: true, globals: { wx, requirePlugin: name => ({ name }) } }), screen = createScreen(dir, host)

  /** Calls `act` and `load` of a rendered page or component. Waits for what follows each, so that no download decides whose turn is next. */
  async function use(component) {
    actor = component.is
    for (const method of ['act', 'load']) {
      glassEasel.safeCallback(method, () => component.getMethodCaller()[method]?.(), null, [])
      await host.idle()
    }
  }

  function close() {
    screen.close()
    host.close()
  }
  return { host, screen, navigations, imageAt, use, close }
}
