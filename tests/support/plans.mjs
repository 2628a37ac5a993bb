// Inputs for the tests of planning and of what explains a plan.
import { succeeds } from './cli.mjs'
import { scratch } from './scratch.mjs'
import { padding } from './skeleton.mjs'

/** `name`.js, which holds MARK_`name`; and about `bytes` bytes. */
export const chunk = (name, bytes, head = '') => ({ [`${name}.js`]: `${head}\nexport const mark = 'MARK_${name};'; ${padding(bytes)}` })
export const markOf = name => `MARK_${name};`

/** An app with a method that imports each of `names`. */
export const loading = (...names) => ({ 'app.js': `App({ ${names.map(name => `${name}: () => import('./${name}.js')`)} })` })

/** An esbuild metafile. `outputs` is { chunk: { source: bytes } }. */
export function metafile(outputs) {
  const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]))
  return {
    'metafile.json': JSON.stringify({
      inputs: mapValues(Object.assign({}, ...Object.values(outputs)), bytes => ({ bytes, imports: [] })),
      outputs: mapValues(outputs, sources => ({ imports: [], exports: [], inputs: mapValues(sources, bytesInOutput => ({ bytesInOutput })) })),
    }),
  }
}

/** Places `dir` into a new directory. Returns that, and what --json printed. */
export function planned(dir, ...flags) {
  const out = scratch()
  return { out, plan: JSON.parse(succeeds(['place', dir, '--out', out, '--json', ...flags]).stdout) }
}

/** Startup code that holds an npm package, and two lazy chunks, of which one has a dependency. */
export const EXPLAINED = {
  'app.js': `import './store.js'; App({ chart: () => import('./chart.js'), editor: () => import('./editor.js') })`,
  ...chunk('store', 20_000, `import './vendor.js'`),
  ...chunk('vendor', 300_000),
  ...chunk('chart', 500_000, `import './axes.js'; import './store.js'`),
  ...chunk('axes', 100_000),
  ...chunk('editor', 400_000),
  ...metafile({
    'store.js': { 'src/state/basket.ts': 20_000 },
    'vendor.js': { 'node_modules/moment/moment.js': 200_000, 'node_modules/moment/locale/zh-cn.js': 100_000 },
    'chart.js': { 'node_modules/.pnpm/@antv+f2@5.0.0/node_modules/@antv/f2/es/index.js': 450_000, 'src/sales.ts': 50_000 },
  }),
}
