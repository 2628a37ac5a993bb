// miniprogram_npm, hand-written CommonJS and ESM reach each other.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import { PAGE, appJson, homeOf, launch, lazyApp, place, plain, project, read, refusesProject, start, unit } from '../support/index.mjs'

test('in both directions, with one instance each', async t => {
  const host = start(t, {
    'app.js': `import kit from 'kit'; import { state } from './state.js'; import native from './native.js'
      App({ kit, state, native, load: () => import('./common/lazy.js') })`,
    'state.js': 'export const state = {}',
    'native.js': 'module.exports = { n: 1 }',
    'common/lazy.js': `export { default as kit } from 'kit'; export const native = require('../native.js')`,
    [`${PAGE}.js`]: `Page({ state: require('../../state.js').state, native: require('../../native'), kit: require('kit') })`,
    'miniprogram_npm/kit/index.js': 'module.exports = { a: 1 }',
  })
  const [{ app }, page, lazy] = [host, await host.openPage(PAGE), await host.app.load()]
  assert.deepEqual(plain([app.kit, app.native, app.state]), [{ a: 1 }, { n: 1 }, {}])
  assert.ok(page.state === app.state && page.kit === app.kit && lazy.kit === app.kit && page.native === app.native && lazy.native === app.native)
})

const INTEROP = {
  'an object': ['module.exports = { a: 1, default: 2 }', [{ a: 1, default: 2 }, 1]],
  'an object marked __esModule': ['exports.__esModule = true; exports.default = 2; exports.a = 1', [2, 1]],
  'a hidden mark and getters': [`Object.defineProperties(exports, { __esModule: { value: true }, a: { enumerable: true, get: () => 1 } }); exports.default = 2`, [2, 1]],
  'names made at run time': [`for (const key of ['a']) exports[key] = 1`, [{ a: 1 }, 1]],
  'a string': [`module.exports = 'text'`, ['text', null]],
  'null': ['module.exports = null', [null, null]],
}
for (const [shape, [code, expected]] of Object.entries(INTEROP)) {
  test(`default and named imports of ${shape}`, async t => {
    const { app } = start(t, {
      'app.js': `import d, { a } from 'kit'; import * as ns from 'kit'; App({ named: [d, a], spaced: [ns.default, ns.a], load: () => import('kit') })`,
      'miniprogram_npm/kit/index.js': code,
    })
    const loaded = await app.load()
    assert.deepEqual(plain([app.named, app.spaced, [loaded.default, loaded.a]]), [expected, expected, expected])
  })
}

test('a named import of CommonJS sees a later write, as it does in a bundle', t => {
  const { app } = start(t, { 'app.js': `import { n, bump } from './native.js'; bump(); App({ n })`, 'native.js': 'exports.n = 0; exports.bump = () => exports.n++' })
  assert.equal(app.n, 1)
})

test('export * passes on the names of CommonJS', async t => {
  const host = start(t, { ...lazyApp(`export * from '../native.js'; export const b = 3`), 'native.js': 'exports.a = 1; exports.b = 2' })
  assert.deepEqual(plain(await host.app.load()), { a: 1, b: 3 })
})

test('require gives the live exports of ESM, marked for code that Babel wrote', t => {
  const { app } = start(t, {
    'app.js': `const state = require('./state'); state.bump(); App({ all: [state.n, state.default, state.__esModule] })`,
    'state.js': `export let n = 0; export const bump = () => n++; export default 'd'`,
  })
  assert.deepEqual(plain(app.all), [1, 'd', true])
})

test('CommonJS and ESM run in import order', t => {
  const step = name => `(global.order = global.order || []).push('${name}');`
  const { app } = start(t, {
    'app.js': `import './a.js'; import './b.js'; import './c.js'; App({ order: global.order })`,
    'a.js': `${step('a')} export {}`, 'b.js': `${step('b')} require('./d.js'); module.exports = 1`, 'c.js': `${step('c')} export {}`, 'd.js': `${step('d')} export {}`,
  })
  assert.deepEqual(plain(app.order), ['a', 'b', 'd', 'c'])
})

test('a cycle through CommonJS', t => {
  const { app } = start(t, {
    'app.js': `import { viaNative } from './a.js'; App({ v: viaNative() })`,
    'a.js': `import b from './b.js'; export const v = 5, viaNative = () => b.get()`,
    'b.js': `const a = require('./a.js'); exports.get = () => a.v`,
  })
  assert.equal(app.v, 5)
})

test('require and require.async in a chunk that moved find their files', async t => {
  const out = place(project({
    ...appJson({ subPackages: [{ root: 'legacy', pages: [] }] }),
    ...lazyApp(`export const mark = 'LAZY_MARK', all = [require('./near').v, require(\`../far.js\`).v, require('kit').v], later = () => require.async('../legacy/x')`),
    'common/near.js': 'exports.v = 1', 'far.js': 'exports.v = 2', 'legacy/x.js': 'exports.v = 4',
    'common/miniprogram_npm/kit/index.js': 'exports.v = 3', 'miniprogram_npm/kit/index.js': 'exports.v = -1',
  }))
  const lazy = await launch(t, out).app.load()
  assert.match(homeOf(out, 'LAZY_MARK'), /^sub\//)
  assert.deepEqual([...lazy.all, (await lazy.later()).v], [1, 2, 3, 4])
})

test('a computed require in a lazy chunk finds its file', async t => {
  const host = start(t, { ...lazyApp(`export const get = name => require('./' + name + '.js').v`), 'common/near.js': 'exports.v = 1' })
  assert.equal((await host.app.load()).get('near'), 1)
})

test('require.async reaches ESM, and CommonJS may call import()', async t => {
  const { app } = start(t, {
    ...appJson({ subPackages: [{ root: 'legacy', pages: [] }] }),
    'app.js': `App({ viaRequire: () => require.async('./legacy/x.js'), viaImport: require('./native.js') })`,
    'native.js': `module.exports = () => import('./legacy/x.js')`,
    'legacy/x.js': 'export const box = [1]',
  })
  const [first, second] = [await app.viaRequire(), await app.viaImport()]
  assert.deepEqual([first.box[0], first.box === second.box], [1, true])
})

test('each subpackage gets its nearest miniprogram_npm', async t => {
  const host = start(t, {
    ...appJson({ subPackages: [{ root: 'shop', pages: ['cart'] }] }),
    'app.js': `import { v } from '@scope/kit'; App({ v })`,
    ...unit('shop/cart', `import { v } from '@scope/kit'; Page({ v })`),
    'miniprogram_npm/@scope/kit/index.js': `exports.v = 'main'`,
    'shop/miniprogram_npm/@scope/kit/index.js': `exports.v = 'shop'`,
  })
  assert.deepEqual([host.app.v, (await host.openPage('shop/cart')).v], ['main', 'shop'])
})

test('extensionless and index specifiers resolve, a file before a directory', async t => {
  const { app } = start(t, {
    'app.js': `import a from './a'; import b from './b'; import c from './c.min'; import d from 'kit/d'; App({ all: [a, b, c, d], load: () => import('./e/') })`,
    'a.js': 'export default 1', 'a/index.js': 'export default -1', 'b/index.js': 'export default 2', 'c.min.js': 'module.exports = 3',
    'miniprogram_npm/kit/d/index.js': 'export default 4', 'e/index.js': 'export default 5',
  })
  assert.deepEqual([...app.all, (await app.load()).default], [1, 2, 3, 4, 5])
})

test('raw ESM in miniprogram_npm is converted', async t => {
  const out = place(project({
    'app.js': `import { base } from 'kit/base'; App({ base })`,
    ...unit(PAGE, 'Page({})', { usingComponents: { kit: 'kit/button/index' } }),
    ...unit('miniprogram_npm/kit/button/index', `import { base } from '../base'; Component({ base, v: base?.v })`, { component: true }),
    'miniprogram_npm/kit/base.js': 'export const base = { v: 3 }',
    'miniprogram_npm/kit/unused.js': 'export const unused = 1',
  }))
  const host = launch(t, out)
  await host.openPage(PAGE)
  const { options } = host.definitions.get('miniprogram_npm/kit/button/index')
  assert.deepEqual([options.v, options.base === host.app.base], [3, true])
  assertEdition(out, 2018)
})

test('a file that has both import and module.exports', t => {
  const { app } = start(t, {
    'app.js': `import { v } from './mixed.js'; App({ all: [v, require('./mixed.js').v] })`,
    'mixed.js': `import { one } from './one.js'; module.exports = { v: one + 1 }`,
    'one.js': 'export const one = 1',
  })
  assert.deepEqual(plain(app.all), [2, 2])
})

test('CommonJS that needs no change keeps its bytes', () => {
  const code = `// note\r\nvar x = require('./y')\r\nmodule.exports = x`
  assert.equal(read(place(project({ 'app.js': `import x from './x.js'; App({ x })`, 'x.js': code, 'y.js': 'exports.y = 1' })), 'x.js'), code)
})

test('an import of a package that is not there is refused', () => void refusesProject({ 'app.js': `import 'absent-kit'; App({})` }, 'absent-kit', 'app.js'))
