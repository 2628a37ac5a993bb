// Whatever moves, an app behaves and looks the same, for any budget and any order of opening its pages.
// APPS=500 runs more of them.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { generateApp } from './support/apps/generate.mjs'
import { observe } from './support/apps/observe.mjs'
import { createRandom } from './support/graphs/random.mjs'
import { place, scratch, subpackages, uploaded, write } from './support/index.mjs'
import { planned } from './support/plans.mjs'

const APPS = Number(process.env.APPS ?? 20)
// The first copy adds a helper to main, which the planner does not weigh against it.
const COPIES_HELPER = 700
const seen = { pages: 0, copies: 0 }

function written(files) {
  const dir = scratch('project')
  write(dir, files)
  return dir
}

function placed(dir, ...flags) {
  const { out, plan } = planned(dir, ...flags)
  return { out, main: plan.packages[0].bytes, total: plan.totalBytes }
}

for (let seed = 1; seed <= APPS; seed++) {
  test(`app ${seed}`, async () => {
    const { files, pages, dialect } = generateApp(seed), random = createRandom(seed), dir = written(files)
    // The host runs no module by itself, so such an app is compared with one of which nothing may move.
    const original = dialect === 'commonjs' ? dir : place(written({ ...files, 'vpt.config.json': '{ "keepInMain": "**" }' }))
    const roomy = placed(dir), smallest = placed(dir, '--main-budget', '0')
    const budget = Math.ceil((roomy.main + smallest.main) / 2), between = placed(dir, '--main-budget', String(budget))
    for (const { out, total } of [roomy, between, smallest]) {
      const order = random.shuffle(pages), options = { runsAll: random.chance(0.5) }
      assert.deepEqual(await observe(out, order, options), await observe(original, order, options))
      assert.ok(total <= 2 * roomy.total + 100_000)
    }
    assert.ok(between.main <= budget && smallest.main <= roomy.main + COPIES_HELPER, `${smallest.main}, ${between.main} and ${roomy.main}`)
    seen.pages += subpackages(smallest.out).some(sub => sub.root.startsWith('pages/'))
    seen.copies += uploaded(smallest.out).includes('vpt/copies.js')
  })
}

test('many of them had pages moved and scripts copied', () => {
  for (const count of Object.values(seen)) assert.ok(count >= APPS / 4, JSON.stringify(seen))
})
