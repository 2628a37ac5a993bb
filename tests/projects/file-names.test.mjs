// Any name is the user's to take, including those that vpt would like.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, launch, lazyApp, place, placeInPlace, project, read, scratch, shipped, start, subpackages, succeeds, tree, unit } from '../support/index.mjs'

const TAKEN = ['vpt/runtime.js', 'vpt/transport.js', 'vpt.js', 'app-capsule.js', `${PAGE}-capsule.js`, 'sub/chunk.js', 'sub.js']
const chunks = Object.fromEntries(TAKEN.map(file => [file, `export default 'from ${file}'`]))
const USERS = {
  startup: TAKEN.map((file, i) => `import v${i} from './${file}';`).join('') + `App({ all: async () => [${TAKEN.map((_, i) => `v${i}`)}] })`,
  lazy: `App({ all: async () => [${TAKEN.map(file => `(await import('./${file}')).default`)}] })`,
}

for (const [kind, app] of Object.entries(USERS)) {
  test(`${kind} chunks keep the names that vpt would use`, async t => {
    const dir = placeInPlace(project({ ...chunks, 'app.js': app, [`${PAGE}.js`]: 'export default { own: 1 }' }))
    const first = tree(dir)
    assert.deepEqual(tree(placeInPlace(dir)), first)
    const host = launch(t, dir)
    assert.deepEqual([...(await host.app.all())], TAKEN.map(file => `from ${file}`))
    assert.equal((await host.openPage(PAGE)).own, 1)
  })
}

test('CommonJS files and assets keep the names that vpt would use', async t => {
  const own = { 'vpt/runtime.js': 'exports.n = 1', 'app-capsule.js': 'exports.n = 2', 'sub/logo.png': 'PNG' }
  const out = place(project({ ...lazyApp(), ...own, [`${PAGE}.js`]: `Page({ n: require('../../vpt/runtime').n + require('../../app-capsule').n })` }))
  for (const [file, text] of Object.entries(own)) assert.equal(read(out, file), text)
  const host = launch(t, out)
  assert.deepEqual([(await host.openPage(PAGE)).n, (await host.app.load()).mark], [3, 'LAZY_MARK'])
})

test('pages may lie at the names that vpt would use', async t => {
  const pages = ['vpt/runtime', 'app-capsule', 'a', 'a-capsule']
  const host = start(t, Object.assign(lazyApp(), appJson({ pages: [PAGE, ...pages] }), ...pages.map(page => unit(page, `export default { id: '${page}' }`))))
  for (const page of pages) assert.equal((await host.openPage(page)).id, page)
})

test('plain files may be named vpt and sub', async t => {
  const out = place(project({ ...lazyApp(), vpt: 'one', sub: 'two' }))
  assert.deepEqual([read(out, 'vpt'), read(out, 'sub'), (await launch(t, out).app.load()).mark], ['one', 'two', 'LAZY_MARK'])
})

test("no two output names differ only in case, which Windows and macOS can't hold", () => {
  const out = place(project({ 'app.js': `import './VPT/Runtime.js'; import './App-Capsule.js'; App({})`, 'VPT/Runtime.js': 'export {}', 'App-Capsule.js': 'export {}' }))
  const names = Object.keys(shipped(out)).map(file => file.toLowerCase())
  assert.deepEqual(names, [...new Set(names)])
  assert.ok(names.length >= 8)
})

for (const root of ['sub', 'sub/shop', 'vpt']) {
  test(`the user's subpackage may have the root ${root}`, async t => {
    const out = place(project({ ...lazyApp(), ...appJson({ subPackages: [{ root, pages: ['p'] }] }), ...unit(`${root}/p`, 'export default { n: 1 }') }))
    const host = launch(t, out)
    assert.deepEqual([(await host.app.load()).mark, (await host.openPage(`${root}/p`)).n, subpackages(out).length], ['LAZY_MARK', 1, 2])
  })
}

test('Chinese names, spaces and quotes, in files and in directories', async t => {
  const page = '页面/首 页/index', lazy = "功能/it's $1 😀.js", out = scratch('输出 目录')
  succeeds(['place', project({
    ...appJson({ pages: [PAGE, page] }),
    'app.js': 'App({})',
    ...unit(page, `Page({ load: () => import(${JSON.stringify('../../' + lazy)}) })`),
    [lazy]: 'export const 地址 = import.meta.url',
  }), '--out', out])
  assert.equal((await (await launch(t, out).openPage(page)).load()).地址, lazy)
})

test('one chunk under several spellings of its path runs once', async t => {
  const host = start(t, {
    'app.js': `import a from './x/a.js'; import b from './x/../x/./a.js'; App({ same: a === b, a, load: () => import('./x/y/../a.js') })`,
    'x/a.js': 'export default {}',
  })
  assert.deepEqual([host.app.same, (await host.app.load()).default === host.app.a], [true, true])
})
