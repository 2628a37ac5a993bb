// `preload` in vpt.config.json becomes app.json's preloadRule.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  LIMIT, PAGE, appJson, homeOf, launch, mentions, packages, place, placeInPlace, project, read, refusesProject, scratch, shipped, subpackages, succeeds, tree, unit, vpt, write,
} from '../support/index.mjs'
import { EXPLAINED, chunk, loading, markOf, planned } from '../support/plans.mjs'

const preloading = preload => ({ 'vpt.config.json': JSON.stringify({ preload }) })
const rules = dir => JSON.parse(read(dir, 'app.json')).preloadRule ?? {}
const homes = (dir, ...names) => [...new Set(names.map(name => homeOf(dir, markOf(name))))].sort()

/** The roots that `route` preloads. A rule may give a package's name or its root. */
const preloaded = (dir, route = PAGE) => (rules(dir)[route]?.packages ?? [])
  .map(name => subpackages(dir).find(sub => sub.name === name || sub.root === name).root).sort()

for (const glob of ['chart.js', 'ch*.js', '**/chart.js', 'src/sales.ts', 'src/sal*']) {
  test(`${glob} preloads the packages of the chunk and of its static imports, and no others`, () => {
    const { out, plan } = planned(project({ ...EXPLAINED, ...preloading({ [PAGE]: [glob] }) }), '--budget', '450000')
    assert.deepEqual(preloaded(out), homes(out, 'chart', 'axes'))
    assert.deepEqual(plan.preloads[PAGE].toSorted(), preloaded(out))
  })
}

test('a preloaded package gets a stub page that opens; the others get none', async t => {
  const out = place(project({ ...EXPLAINED, ...preloading({ [PAGE]: ['editor.js'] }) }), '--budget', '700000')
  const [stubbed, ...others] = subpackages(out).filter(sub => sub.pages.length)
  assert.deepEqual([[stubbed.root], stubbed.pages.length, others], [homes(out, 'editor'), 1, []])
  const host = launch(t, out)
  await host.openPage(`${stubbed.root}/${stubbed.pages[0]}`)
  assert.equal((await host.app.editor()).mark, markOf('editor'))
})

const WITH_RULES = {
  ...EXPLAINED, ...unit('shop/p', 'Page({})'),
  ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }], preloadRule: { [PAGE]: { network: 'all', packages: ['shop'] } } }),
}

test("it merges with the user's rules", () => {
  const out = place(project({ ...WITH_RULES, ...preloading({ [PAGE]: ['editor.js', 'edit*'], 'shop/p': ['chart.js'] }) }))
  assert.equal(rules(out)[PAGE].network, 'all')
  assert.deepEqual(preloaded(out), ['shop', ...homes(out, 'editor')])
  assert.deepEqual(preloaded(out, 'shop/p'), homes(out, 'chart', 'axes'))
})

test('a second run changes nothing', () => {
  const dir = placeInPlace(project({ ...WITH_RULES, ...preloading({ [PAGE]: ['editor.js'], 'shop/p': ['src/sales.ts'] }) })), first = tree(dir)
  assert.deepEqual(tree(placeInPlace(dir)), first)
})

test('without the setting, a second run takes back its rules and stub pages', () => {
  const dir = placeInPlace(project({ ...WITH_RULES, ...preloading({ [PAGE]: ['editor.js'], 'shop/p': ['chart.js'] }) }))
  write(dir, preloading({}))
  assert.deepEqual(shipped(placeInPlace(dir)), shipped(place(project({ ...WITH_RULES, ...preloading({}) }))))
})

const HEAVY = { ...loading('a', 'b'), ...chunk('a', 1_200_000), ...chunk('b', 1_200_000), ...unit('other', 'Page({})'), ...unit('shop/p', 'Page({})') }
const layout = more => appJson({ pages: [PAGE, 'other'], subPackages: [{ root: 'shop', pages: ['p'] }], ...more })

test('the pages of one package share the allowance, and what does not fit is named', () => {
  const out = scratch()
  const { stderr } = succeeds(['place', project({ ...HEAVY, ...layout(), ...preloading({ [PAGE]: ['a.js'], other: ['b.js'] }) }), '--out', out])
  const roots = [...preloaded(out), ...preloaded(out, 'other')]
  assert.equal(roots.length, 1)
  assert.ok(packages(out).bytes.get(roots[0]) <= LIMIT)
  mentions(stderr, /preload/i, preloaded(out).length ? 'other' : PAGE)
})

test('another package has an allowance of its own, and a package that two pages preload counts once', () => {
  const out = place(project({ ...HEAVY, ...layout(), ...preloading({ [PAGE]: ['a.js'], other: ['a.js'], 'shop/p': ['b.js'] }) }))
  assert.deepEqual([PAGE, 'other', 'shop/p'].map(route => preloaded(out, route)), ['a', 'a', 'b'].map(name => homes(out, name)))
})

test("the user's rules have first call on the allowance", () => {
  const preloadRule = { other: { packages: ['shop'] } }
  const out = place(project({ ...HEAVY, ...layout({ preloadRule }), 'shop/big.png': 'x'.repeat(1_200_000), ...preloading({ [PAGE]: ['a.js'] }) }))
  assert.deepEqual(rules(out), preloadRule)
})

test('startup code needs no rule', () => {
  assert.deepEqual(rules(place(project({ ...EXPLAINED, ...preloading({ [PAGE]: ['vendor.js'] }) }))), {})
})

test('a glob that matches nothing is named', () => {
  mentions(vpt(['place', project({ ...EXPLAINED, ...preloading({ [PAGE]: ['chrat.js'] }) })]).stderr, 'chrat.js')
})

const MISTAKES = {
  'an unknown route': [{ 'pages/i/indx': ['chart.js'] }, 'pages/i/indx'],
  'a broken glob': [{ [PAGE]: ['chart[.js'] }, 'chart[.js'],
  'a list of routes': [[PAGE], 'vpt.config.json'],
  'a number for a glob': [{ [PAGE]: [1] }, 'vpt.config.json'],
}
for (const [what, [preload, name]] of Object.entries(MISTAKES)) test(`refuses ${what}`, () => void refusesProject({ ...EXPLAINED, ...preloading(preload) }, name))
