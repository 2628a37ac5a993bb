// The plan's promises, measured by what the host model downloads.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BUDGET, appJson, homeOf, launch, packages, place, project, subpackages, unit } from '../support/index.mjs'
import { chunk, loading, markOf } from '../support/plans.mjs'

const numbered = (prefix, length) => Array.from({ length }, (_, i) => `${prefix}${i}`)
const withRoots = roots => Object.assign(appJson({ subPackages: roots.map(root => ({ root, pages: ['p'] })) }), ...roots.map(root => unit(`${root}/p`, 'Page({})')))

/** How many packages and bytes arrive while `action` runs. */
async function cost(host, action) {
  const before = host.stats.downloads.length
  await action()
  const arrived = host.stats.downloads.slice(before)
  return { count: arrived.length, bytes: arrived.reduce((sum, download) => sum + download.bytes, 0) }
}

test('unrelated features that would fit one package each download only themselves', async t => {
  const names = numbered('f', 6)
  const out = place(project(Object.assign(loading(...names), ...names.map(name => ({ ...chunk(name, 150_000, `import './${name}dep.js'`), ...chunk(`${name}dep`, 100_000) })))))
  for (const name of names) {
    const host = launch(t, out), { count, bytes } = await cost(host, host.app[name])
    assert.ok(count === 1 && bytes < 1.2 * 250_000, `${name}: ${bytes} bytes in ${count} packages`)
  }
})

test("a nested import() does not fetch its parent's packages again, nor the parent its child", async t => {
  const host = launch(t, place(project({
    ...loading('parent', 'other'), ...chunk('other', 300_000),
    ...chunk('parent', 200_000, `import './shared.js'; export const next = () => import('./child.js')`),
    ...chunk('child', 400_000, `import './shared.js'`), ...chunk('shared', 1_400_000),
  })))
  const first = await cost(host, host.app.parent), second = await cost(host, (await host.app.parent()).next)
  assert.deepEqual([first.count, second.count], [1, 1])
  assert.ok(first.bytes < 1_610_000 && second.bytes < 410_000, `${first.bytes}, then ${second.bytes}`)
})

for (const own of [0, 90, 99]) {
  test(`with ${own} subpackages of the user's and 120 imports, there are at most 100`, async t => {
    const names = numbered('m', 120)
    const out = place(project(Object.assign(loading(...names), withRoots(numbered('own', own)), ...names.map(name => chunk(name, 15_000)))))
    assert.ok(subpackages(out).length <= 100, `${subpackages(out).length} subpackages`)
    assert.ok(Math.max(...packages(out).bytes.values()) <= BUDGET)
    const host = launch(t, out)
    for (const name of names) assert.equal((await host.app[name]()).mark, markOf(name))
    assert.equal(new Set(names.slice(0, 10).map(name => homeOf(out, markOf(name)))).has(''), false)
  })
}

const LAZY_PAGE = `Page({ load: () => import('../extra.js') })`
const shop = (bytes, more) => project({ ...withRoots(['shop', 'user']), 'app.js': 'App({})', 'shop/p.js': LAZY_PAGE, ...chunk('extra', bytes), ...more })

test('small lazy code lies beside the only page subpackage that reaches it, and still waits for its import()', async t => {
  const out = place(shop(0, chunk('extra', 500, 'getApp().ran = true'))), host = launch(t, out)
  assert.equal(homeOf(out, markOf('extra')), 'shop')
  const page = await host.openPage('shop/p')
  assert.equal(host.app.ran, undefined)
  assert.deepEqual([await cost(host, page.load), host.app.ran], [{ count: 0, bytes: 0 }, true])
})

const APART = {
  'is large': [800_000],
  'another subpackage also reaches': [500, { 'user/p.js': LAZY_PAGE }],
  'main also reaches': [500, loading('extra')],
  'would not fit': [2000, { 'shop/big.png': 'x'.repeat(2 * 1024 * 1024 - 1500) }],
}
for (const [reason, input] of Object.entries(APART)) {
  test(`lazy code that ${reason} stays out of the page's subpackage`, () => assert.match(homeOf(place(shop(...input)), markOf('extra')), /^sub\//))
}
