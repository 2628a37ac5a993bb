// Runs seeded programs as the tools would upload them, with vpt and without, in each place that vpt may put them.
import { boot } from '../host.mjs'
import { PAGE, appJson, place, project, projectFile, unit } from '../index.mjs'
import { generate } from './generate.mjs'

const loaders = (seeds, call, up) => `{ ${seeds.map(seed => `${seed}: function () { return ${call}('${up}p${seed}/m0.js') }`)} }`
const page = (route, seeds, call = 'require', more = '') => unit(route, `Page({ load: ${loaders(seeds, call, '../../')}${more} })`)

const PLAIN = { route: PAGE, files: seeds => page(PAGE, seeds) }

/** Each gives the page that loads the programs, and what else differs from the plain app. */
export const LAYOUTS = {
  'in main': PLAIN,
  'minified': { ...PLAIN, setting: { minified: true }, hides: /^name / },
  'beside an import() of them': { route: PAGE, files: seeds => page(PAGE, seeds, 'require', `, other: ${loaders(seeds, 'import', '../../')}`) },
  'loaded by import()': { route: PAGE, files: seeds => page(PAGE, seeds, 'import') },
  'copied into two subpackages': {
    route: 'b/i/index',
    files: seeds => ({ ...appJson({ subPackages: ['a', 'b'].map(root => ({ root, pages: ['i/index'] })) }), ...page('a/i/index', seeds), ...page('b/i/index', seeds) }),
    flags: ['--main-budget', '0'],
  },
}

function describe(value, names, depth = 3) {
  if (typeof value === 'function') return names.push(value.name) && 'function'
  if (Object(value) !== value || !depth) return Object(value) === value ? 'object' : String(value)
  return `{${value.__esModule ? 'module ' : ''}${Object.keys(value).map(key => `${key}:${describe(value[key], names, depth - 1)}`)}}`
}

async function tracesOf(dir, route, seeds) {
  let [trace, pending, thrown] = [[], [], new Set()]
  const see = (label, read) => {
    try {
      const names = [], text = describe(read(), names)
      trace.push(`${label}: ${text}`, `name ${names}`)
    } catch (error) {
      trace.push(`${label} threw ${error.name}`)
    }
  }
  const host = boot(dir, { globals: { see, later: read => pending.push(read), once: n => !thrown.has(n) && thrown.add(n) } })
  const { load } = await host.openPage(route), traces = new Map()
  for (const seed of seeds) {
    [trace, pending, thrown] = [[], [], new Set()]
    // A script that threw runs again.
    for (const attempt of [1, 2]) await (async () => void await load[seed]())().catch(error => trace.push(`attempt ${attempt} threw ${error.name}`))
    pending.forEach(read => read())
    traces.set(seed, trace)
  }
  host.close()
  return traces
}

/** Lists the programs that differ in `layout`. `upload` turns a project into what the host model is to run. */
export async function compare(seeds, { route, files, setting, flags = [], hides = /^$/ }, upload = dir => dir) {
  const programs = seeds.flatMap(seed => Object.entries(generate(seed)).map(([name, code]) => [`p${seed}/${name}`, code]))
  const common = { 'app.js': 'App({})', ...Object.fromEntries(programs), ...projectFile({ es6: true, ...setting }) }
  const expected = await tracesOf(upload(project({ ...common, ...PLAIN.files(seeds) })), PAGE, seeds)
  const actual = await tracesOf(upload(place(project({ ...common, ...files(seeds) }), ...flags)), route, seeds)
  return seeds.flatMap(seed => {
    const [want, got] = [expected, actual].map(traces => traces.get(seed).filter(event => !hides.test(event)))
    const at = [...want, undefined].findIndex((event, n) => event !== got[n])
    return at < 0 ? [] : [`seed ${seed}: "${got[at]}" instead of "${want[at]}"`]
  })
}
