// Apps on a seeded library, and all that can be seen of one.
import { createRandom } from '../graphs/random.mjs'
import { boot } from '../host.mjs'
import { PAGE, appJson, unit } from '../index.mjs'
import { createImporter, exercise, generateLibrary } from './library.mjs'

const ROUTES = [PAGE, 'pages/more/index', 'shop/p', 'user/p', 'help/p']
export const SUBPACKAGES = ['shop', 'user', 'help'].map(root => ({ root, pages: ['p'] }))
const TOURS = [ROUTES, ROUTES.toReversed(), ['user/p', 'shop/p', PAGE]]

/** `options` are those of the library. With `hasLightMain`, main leaves most modules to the subpackages. */
export function generateApp(seed, options = {}) {
  const random = createRandom(seed), modules = generateLibrary(random, options)
  const script = (route, register, uses) => {
    const mayImport = random.chance(0.6) || options.hasOnlyImports
    const usable = options.hasLightMain && !route.endsWith('/p') ? modules.slice(0, 1) : modules
    const importer = createImporter(random, usable, { from: `${'../'.repeat(route.split('/').length - 1) || './'}lib/`, mayImport, mayRequire: !options.hasOnlyImports })
    const steps = Array.from({ length: uses }, (_, step) => `see('${route} ${step}', () => ${exercise(importer.use(true), 3)})`)
    return `${importer.head()}\n${register}({ run() { ${steps.join('; ')} } })`
  }
  // Main loads most modules, and uses little of them.
  const loads = modules.filter(() => !options.hasLightMain && random.chance(0.7)).map(({ name }) => `import './lib/${name}'\n`)
  return {
    ...appJson({ pages: ROUTES.slice(0, 2), subPackages: SUBPACKAGES }),
    ...Object.fromEntries(modules.map(({ name, code }) => [`lib/${name}.js`, code])),
    'app.js': loads.join('') + script('app', 'App', random.below(2)),
    ...Object.assign({}, ...ROUTES.map(route => unit(route, script(route, 'Page', 1 + random.below(route === PAGE ? 2 : 5))))),
  }
}

/** Objects are told by when they were first seen, so that a second copy of one shows. */
function describe(value, seen, depth = 5) {
  if (typeof value === 'string') return `${value.slice(0, 8)}:${value.length}`
  if (Object(value) !== value) return String(value)
  if (seen.has(value)) return `#${seen.get(value)}`
  seen.set(value, seen.size)
  return typeof value === 'function' || !depth ? typeof value : `{${Object.keys(value).map(key => describe(value[key], seen, depth - 1))}}`
}

async function tour(dir, routes) {
  const trace = [], seen = new Map()
  const see = (label, read) => {
    try {
      trace.push(`${label}: ${describe(read(), seen)}`)
    } catch (error) {
      trace.push(`${label} threw ${error.name}`)
    }
  }
  let host
  try {
    host = boot(dir, { globals: { see, mark: text => trace.push(text) }, runsAll: true })
    host.app.run()
    for (const route of [...routes, ...routes]) (await host.openPage(route)).run()
  } catch (error) {
    trace.push(`the app threw ${error.name}`)
  }
  host?.close()
  return trace
}

export const observe = async dir => Promise.all(TOURS.map(routes => tour(dir, routes)))
