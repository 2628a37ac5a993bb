// What an import() downloads under vpt's plan and under a greedy one, and how long planning takes.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, BUDGET, packages, padding, place, project, scripts } from '../../tests/support/index.mjs'
import { DIST, chunksOf, manifest } from '../support/bigapp.mjs'
import { atMost, ms, number, table, times } from '../support/markdown.mjs'
import { greedy, score, synthetic } from '../support/plan-model.mjs'
import { bestOf } from '../support/process.mjs'
import { geometricMean, random } from '../support/statistics.mjs'

// Features, libraries and bytes.
const SHAPES = [[12, 8, 6e6], [40, 25, 10e6], [120, 60, 16e6], [300, 100, 18e6]]
const [MOST_WASTE, MOST_PACKAGES] = [1.4, 1.05]
const [CHUNKS, LOAD_SETS] = [10_000, 2000]

const importing = chunks => chunks.map(chunk => `import '../${chunk}';`).join('')
const loading = roots => ({ 'app.js': `App({ all: [${roots.map(root => `() => import('./${root}')`)}] })` })

function written({ sizes, loads, imports, roots }) {
  const chunks = [...sizes].map(([chunk, bytes]) => [chunk, importing(imports.get(chunk)) + padding(bytes)])
  return { loads, dir: project({ ...Object.fromEntries(chunks), ...loading(roots) }) }
}

function bigapp() {
  const main = new Set(Object.keys(manifest).filter(key => manifest[key].isEntry).flatMap(chunksOf))
  const targets = new Set(Object.values(manifest).flatMap(chunk => chunk.dynamicImports ?? []))
  return { dir: DIST, loads: [...targets].map(key => chunksOf(key).filter(chunk => !main.has(chunk))).filter(load => load.length) }
}

/** The scores come from the placed files, not from what vpt reports. */
function scored(name, { dir, loads }) {
  const out = place(dir), placed = scripts(out), { of, bytes } = packages(out)
  assert.ok(bytes.size <= 101 && Math.max(...bytes.values()) <= BUDGET, `${name} is over the budget or 100 subpackages`)
  const sizes = new Map(), home = new Map()
  for (const chunk of new Set(loads.flat())) {
    const copies = placed.filter(file => file === `${of(file)}/${chunk}`)
    assert.equal(copies.length, 1, `${name}: ${chunk} must lie in one subpackage`)
    sizes.set(chunk, fs.statSync(path.join(out, copies[0])).size)
    home.set(chunk, of(copies[0]))
  }
  const graph = { sizes, loads }
  return { name, ours: score(graph, home), baseline: score(graph, greedy(graph)) }
}

function downloads() {
  const generated = SHAPES.flatMap(shape => [1, 2].map(seed => scored(`${shape[0]} features, seed ${seed}`, written(synthetic(seed, ...shape)))))
  const rows = [scored('bigapp', bigapp()), ...generated]
  const waste = side => geometricMean(rows.map(row => row[side].downloaded / row[side].needed))
  const touched = Math.max(...rows.map(({ ours, baseline }) => ours.touched / baseline.touched))
  const kilobytes = bytes => `${number(bytes / 1000)} KB`
  return [
    table(rows.map(({ name, ours, baseline }) => ({
      'A mean import(), from a cold start': name,
      'Needs': kilobytes(ours.needed),
      'Downloads': kilobytes(ours.downloaded),
      'Greedy downloads': kilobytes(baseline.downloaded),
      'Packages': number(ours.touched, 2),
      'Greedy packages': number(baseline.touched, 2),
    }))),
    `Downloads are ${times(waste('ours'))} the bytes needed (geometric mean; ${atMost(waste('ours'), MOST_WASTE, times)}), and greedy's are ${times(waste('baseline'))}. `
    + `At worst, vpt touches ${times(touched)} greedy's packages (${atMost(touched, MOST_PACKAGES, times)}).`,
  ]
}

/** The same chunks behind one import() leave nothing to plan, so the difference is the planner's. */
function planningTime() {
  const next = random(1), libraries = CHUNKS - LOAD_SETS, own = libraries / LOAD_SETS
  const library = i => `common/lib${Math.floor(i)}.js`, size = () => padding(200 + Math.floor(4000 * next() ** 2))
  const roots = Array.from({ length: LOAD_SETS }, (_, i) => `common/feature${i}.js`), chunks = {}
  for (let i = 0; i < libraries; i++) chunks[library(i)] = importing(i && next() < 0.35 ? [library(i * next() ** 2)] : []) + size()
  roots.forEach((root, i) => {
    chunks[root] = importing(Array.from({ length: own }, (_, j) => [library(i * own + j), library(libraries * next() ** 3)]).flat()) + size()
  })
  const dirs = [project({ ...chunks, ...loading(roots) }), project({ ...chunks, 'common/all.js': importing(roots), ...loading(['common/all.js']) })]
  const [many, one] = bestOf(5, dirs.map(dir => ({ command: () => [BINARY, 'place', dir, '--dry-run', '--quiet'] })))
  const row = (name, cpu, wall) => ({ [`${number(CHUNKS)} chunks, dry run, best of 5`]: name, CPU: ms(cpu), Wall: ms(wall) })
  return table([row('One load set', one.cpu, one.wall), row(`${number(LOAD_SETS)} load sets`, many.cpu, many.wall), row('Added', many.cpu - one.cpu, many.wall - one.wall)])
}

export default () => [...downloads(), planningTime()]
