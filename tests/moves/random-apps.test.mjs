// Whatever moves, an app behaves and looks as its input does, for any budget and any order of opening its pages.
// APPS=500 runs more of them, and SEED=7 only that one. HAZARDS=router,keyframes gives each app just those.
// A failure names the input and the output, which KEEP=1 keeps.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ROUND, generateApp } from '../support/apps/generate.mjs'
import { downloadsFor, observe } from '../support/apps/observe.mjs'
import { runnable } from '../support/apps/reference.mjs'
import { createRandom } from '../support/graphs/random.mjs'
import { BUDGET, LIMIT, homesOf, packages, read, scratch, subpackages, uploaded, write } from '../support/index.mjs'
import { planned } from '../support/plans.mjs'

const { APPS = ROUND, SEED, HAZARDS } = process.env
const SEEDS = SEED ? [Number(SEED)] : Array.from({ length: Number(APPS) }, (_, index) => index + 1)
// The first copy adds a helper to main, which the planner does not weigh against it.
const COPIES_HELPER = 700
const PLUGIN_BYTES = 500_000
const seen = { pages: 0, copies: 0 }

function written(files) {
  const dir = scratch('project')
  write(dir, files)
  return dir
}

function placed(dir, ...flags) {
  const { out, plan } = planned(dir, ...flags)
  return { out, main: plan.packages[0].bytes, total: plan.totalBytes, command: ['vpt place', dir, '--out', out, ...flags].join(' ') }
}

/** Neither a plugin nor a preloadRule may fail the upload. */
function assertUploads(out) {
  const { bytes } = packages(out), declared = subpackages(out)
  for (const { root, plugins = {} } of declared) {
    assert.ok(bytes.get(root) + PLUGIN_BYTES * Object.keys(plugins).length <= LIMIT, `${root} has no room for its plugins`)
  }
  for (const [route, rule] of Object.entries(JSON.parse(read(out, 'app.json')).preloadRule ?? {})) {
    const preloaded = declared.filter(sub => rule.packages.includes(sub.root) || rule.packages.includes(sub.name))
    assert.ok(preloaded.reduce((sum, sub) => sum + bytes.get(sub.root), 0) <= BUDGET, `${route} preloads too much`)
  }
}

async function assertSameTour(app, reference, out, order) {
  const expected = await observe(reference, app, order)
  assert.deepEqual(expected.flat().filter(line => line.includes('BROKEN')), [], 'the input itself is broken')
  const actual = await observe(out, app, order)
  // Step by step, so that a failure shows only the first that differs.
  expected.forEach((step, index) => assert.deepEqual(actual[index], step))
  assert.equal(actual.length, expected.length)
}

async function assertNoNewDownloads(app, reference, out) {
  const { pages } = JSON.parse(app.files['app.json'])
  for (const routes of [pages.slice(0, 1), pages]) assert.deepEqual(await downloadsFor(out, app, routes), await downloadsFor(reference, app, routes))
}

for (const seed of SEEDS) {
  const app = generateApp(seed, HAZARDS?.split(',').filter(Boolean))

  test(`app ${seed}: ${app.hazards.join(', ')}`, async t => {
    const random = createRandom(seed), dir = written(app.files), reference = app.modules.size ? written(runnable(app)) : dir
    const roomy = placed(dir), smallest = placed(dir, '--main-budget', '0')
    const budget = Math.ceil((roomy.main + smallest.main) / 2), between = placed(dir, '--main-budget', String(budget))
    seen.pages += subpackages(smallest.out).some(sub => sub.root.startsWith('pages/'))
    seen.copies += uploaded(smallest.out).includes('vpt/copies.js')

    const consented = app.getsPaths ? [] : [placed(dir, '--move-assets', ...random.pick([[], ['--main-budget', '0']]))]
    for (const { out, total, command } of [roomy, between, smallest, ...consented]) {
      try {
        await assertSameTour(app, reference, out, random.shuffle(app.routes))
        if (out === roomy.out) await assertNoNewDownloads(app, reference, out)
        assertUploads(out)
        assert.ok(total <= 2 * roomy.total + 100_000)
      } catch (error) {
        t.diagnostic(`seed ${seed} failed after: ${command}`)
        throw error
      }
    }
    assert.ok(between.main <= budget && smallest.main <= roomy.main + COPIES_HELPER, `${smallest.main}, ${between.main} and ${roomy.main}`)
    for (const mark of app.leavers) assert.ok(!homesOf(smallest.out, mark).includes(''), `${mark} is still in main after: ${smallest.command}`)
  })
}

test('many of them had pages moved and scripts copied', { skip: Boolean(SEED || HAZARDS) }, t => {
  t.diagnostic(JSON.stringify(seen))
  for (const count of Object.values(seen)) assert.ok(count >= SEEDS.length / 4, JSON.stringify(seen))
})
