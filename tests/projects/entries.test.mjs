// Entries: how they are found, how they register, and being imported.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, plain, start, unit } from '../support/index.mjs'

const OTHER = 'pages/j/index'
const COUNT = 'global.runs = (global.runs || 0) + 1;'

test('the shell registers the default export of an app, page or component', async t => {
  const host = start(t, {
    'app.js': 'export default { x: 1 }',
    ...unit(PAGE, 'const e = { y: 2 }; export { e as default }', { usingComponents: { c: '/c' } }),
    ...unit('c', `export { default } from './options.js'`, { component: true }),
    'options.js': 'export default { z: 3 }',
  })
  await host.openPage(PAGE)
  assert.deepEqual(plain([...host.definitions.values()]), [
    { kind: 'App', options: { x: 1 } }, { kind: 'Component', options: { z: 3 } }, { kind: 'Page', options: { y: 2 } },
  ])
})

test('an entry that registers itself and has a default export registers once', async t => {
  const host = start(t, { 'app.js': 'App({ x: 1 }); export default { x: 2 }', [`${PAGE}.js`]: 'export default Page({ y: 1 })' })
  assert.deepEqual([host.app.x, (await host.openPage(PAGE)).y], [1, 1])
})

test('an entry may register behind a facade, or through a helper', async t => {
  const host = start(t, {
    'app.js': `import './real.js'`,
    'real.js': '(() => { App({ x: 1 }) })(); export {}',
    [`${PAGE}.js`]: `import { definePage } from '../../define.js'; export default definePage({ y: 2 })`,
    'define.js': 'export function definePage(options) { Page({ ...options, wrapped: true }); return options }',
  })
  const page = await host.openPage(PAGE)
  assert.deepEqual([host.app.x, page.y, page.wrapped], [1, 2, true])
})

test("a local function named Page is not the host's", async t => {
  const host = start(t, { 'app.js': 'App({})', [`${PAGE}.js`]: 'const Page = n => ({ n }); export default Page(4)' })
  assert.equal((await host.openPage(PAGE)).n, 4)
})

test('a page may register with Component()', async t => {
  const host = start(t, { 'app.js': 'App({})', [`${PAGE}.js`]: 'export const n = 5; Component({ methods: { n: () => n } })' })
  assert.equal((await host.openPage(PAGE)).n(), 5)
})

test('components are found in every spelling of usingComponents, through cycles too', async t => {
  const component = (name, usingComponents) =>
    unit(`ui/${name}/index`, `import { v } from '../../v.js'; Component({ v: v + '${name}' })`, { component: true, usingComponents })
  const host = start(t, {
    ...appJson({ usingComponents: { a: '/ui/a/index' } }),
    'app.js': 'App({})',
    'v.js': `export const v = 'ui-'`,
    ...unit(PAGE, 'Page({})', { usingComponents: { b: '../../ui/b', p: 'plugin://x/y' } }),
    [`${PAGE}.wxml`]: '<a/>',
    ...component('a'), ...component('b', { c: '../c/index' }), ...component('c', { b: '/ui/b/index', d: 'd/index' }),
    ...unit('ui/c/d/index', `export default { v: 'ui-d' }`, { component: true }),
  })
  await host.openPage(PAGE)
  assert.deepEqual([...host.definitions.values()].flatMap(({ options }) => options.v ?? []), ['ui-a', 'ui-b', 'ui-c', 'ui-d'])
})

test("a page's code waits until the host loads the page", async t => {
  const host = start(t, { 'app.js': 'App({}); export {}', [`${PAGE}.js`]: `import '../../dep.js'; Page({})`, 'dep.js': `${COUNT} export {}` })
  assert.equal(host.globalThis.global.runs, undefined)
  await host.openPage(PAGE)
  assert.equal(host.globalThis.global.runs, 1)
})

test('a lazy chunk imports live state from the app, which runs once', async t => {
  const host = start(t, {
    'app.js': `${COUNT} let n = 0; App({ bump() { n++ }, load: () => import(\`./lazy.js\`) }); export { n as t }`,
    'lazy.js': `import { t as e } from './app.js'; export const get = () => e`,
  })
  const { get } = await host.app.load()
  host.app.bump()
  assert.deepEqual([get(), host.globalThis.global.runs], [1, 1])
})

// Page() is legal only while the host loads that page, which may be long after its module has run.
const PAGE_FORMS = {
  'calls Page()': `${COUNT} let n = 1; Page({ bump: () => ++n }); export { n as t }`,
  'default-exports its options': `${COUNT} let n = 1; export default { bump: () => ++n }; export { n as t }`,
}
for (const [form, code] of Object.entries(PAGE_FORMS)) {
  test(`a lazy chunk imports a page that ${form}, before the host loads it`, async t => {
    const host = start(t, { 'app.js': `App({ load: () => import('./lazy.js') })`, 'lazy.js': `export { t } from './${PAGE}.js'`, [`${PAGE}.js`]: code })
    const lazy = await host.app.load()
    assert.equal(lazy.t, 1)
    assert.deepEqual([(await host.openPage(PAGE)).bump(), lazy.t, host.globalThis.global.runs], [2, 2, 1])
  })

  test(`import() names a page that ${form}, before the host loads it`, async t => {
    const host = start(t, { 'app.js': `App({ load: () => import('./${PAGE}.js') })`, [`${PAGE}.js`]: code })
    const namespace = await host.app.load()
    assert.deepEqual([(await host.openPage(PAGE)).bump(), namespace.t, host.globalThis.global.runs], [2, 2, 1])
  })

  test(`a page imports a page that ${form}, in either order of opening`, async t => {
    for (const order of [[OTHER, PAGE], [PAGE, OTHER]]) {
      const host = start(t, {
        ...appJson({ pages: [PAGE, OTHER] }),
        'app.js': 'App({})',
        [`${PAGE}.js`]: code,
        ...unit(OTHER, `import { t } from '../i/index.js'; Page({ get: () => t })`),
      })
      const pages = {}
      for (const route of order) pages[route] = await host.openPage(route)
      assert.deepEqual([pages[PAGE].bump(), pages[OTHER].get(), host.globalThis.global.runs], [2, 2, 1])
    }
  })
}

test('the app imports a component before the host loads it', async t => {
  const host = start(t, {
    'app.js': `import { v } from './c.js'; App({ v })`,
    ...unit(PAGE, 'Page({})', { usingComponents: { c: '/c' } }),
    ...unit('c', 'export const v = 6; Component({ v })', { component: true }),
  })
  await host.openPage(PAGE)
  assert.deepEqual([host.app.v, host.definitions.get('c').options.v], [6, 6])
})

test("an entry's error reaches the host as it was thrown, and other pages still open", async t => {
  const host = start(t, {
    ...appJson({ pages: [PAGE, OTHER] }),
    'app.js': 'App({})',
    [`${PAGE}.js`]: `export {}; throw new RangeError('from the page'); Page({})`,
    ...unit(OTHER, 'export default { ok: true }'),
  })
  await assert.rejects(host.openPage(PAGE), { name: 'RangeError', message: 'from the page' })
  assert.equal((await host.openPage(OTHER)).ok, true)
})
