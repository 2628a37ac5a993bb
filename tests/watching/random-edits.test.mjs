// Seeded graphs and edits under hot reload, with events lost, doubled and late. After the last, the app equals a cold start of a plain build.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { compiled, develop, snapshot } from '../support/devtools.mjs'
import { createRandom } from '../support/graphs/random.mjs'
import { appJson, launch, place, plain, projectFile, unit } from '../support/index.mjs'

const APPS = Number(process.env.HOT_APPS ?? 8)
const SAVES = 8
const MODULES = 9
const ROUTES = ['pages/i/index', 'pages/b/index', 'shop/p/index']
const SETTINGS = [{}, projectFile({ es6: true }), projectFile({ es6: true, minified: true }), projectFile({})]

/** A module has a value, and `sum` adds those of all that it leads to. Only functions read an import, so any cycle is sound. */
function source(name, nodes) {
  const { value, links, isScript } = nodes.get(name), up = ROUTES.includes(name) ? '../../' : './', heads = [], parts = []
  for (const [index, { to, way }] of links.entries()) {
    const file = `'${up}m${to}.js'`
    // A namespace of CommonJS has only the names that are there when it is made.
    const isWhole = isScript || (way === 'namespace' && !nodes.get(`m${to}`).isScript)
    if (way !== 'lazy') heads.push(isScript ? `const n${index} = require(${file})` : `import ${isWhole ? `* as n${index}` : `{ sum as s${index} }`} from ${file}`)
    parts.push(way === 'lazy' ? `(await import(${file})).sum(seen)` : isWhole ? `n${index}.sum(seen)` : `s${index}(seen)`)
  }
  const sum = `async function sum(seen = []) { if (seen.includes('${name}')) return ''; seen.push('${name}'); return ['${name}=${value}', ${parts.map(part => `await ${part}`)}].join(' ') }`
  const tail = ROUTES.includes(name) ? 'Page({ sum })' : isScript ? 'exports.sum = sum' : 'export { sum }'
  return `${heads.join('; ')}\nglobal.runs.push('${name}'); ${sum}\n${tail}`
}

function createApp(random) {
  const link = isScript => ({ to: random.below(MODULES), way: random.pick(isScript ? ['name'] : ['name', 'name', 'namespace', 'lazy']) })
  const create = (isScript, count) => ({ value: 0, isScript, links: Array.from({ length: count }, () => link(isScript)) })
  const nodes = new Map([
    ...Array.from({ length: MODULES }, (_, index) => [`m${index}`, create(random.chance(0.25), random.below(3))]),
    ...ROUTES.map(route => [route, create(false, 2)]),
  ])
  const fileOf = name => ({ [`${name}.js`]: source(name, nodes) })
  const below = names => {
    const found = new Set(names)
    for (const name of found) nodes.get(name).links.forEach(({ to }) => found.add(`m${to}`))
    return found
  }
  return {
    files: Object.assign({}, ...ROUTES.map(route => unit(route, '')), ...[...nodes.keys()].map(fileOf)),
    /** Returns the changed file, and the modules that may run again. */
    edit(value) {
      const name = random.pick([...below(ROUTES)]), node = nodes.get(name)
      node.value = value
      if (random.chance(0.25)) node.links.splice(random.below(2), random.below(2), link(node.isScript))
      return [fileOf(name), [...nodes.keys()].filter(other => below([other]).has(name))]
    },
  }
}

async function sums(host, pageOf = route => host.openPage(route)) {
  const all = []
  for (const route of ROUTES) all.push(await (await pageOf(route)).sum())
  return all
}

for (let seed = 1; seed <= APPS; seed++) {
  test(`app ${seed}`, async t => {
    const random = createRandom(seed), app = createApp(random)
    const config = appJson({ pages: ROUTES.slice(0, 2), subPackages: [{ root: 'shop', pages: ['p/index'] }] })
    const files = { ...random.pick(SETTINGS), ...config, 'app.js': 'global.runs = []; App({})', ...app.files }
    const dev = await develop(t, files, { replays: random.chance(0.7) })
    const visit = async route => dev.host.shown.find(shown => shown.route === route)?.page ?? dev.host.openPage(route)
    let waiting = [], mayRepeat = new Set()

    for (let save = 1; save <= SAVES; save++) {
      const page = await visit(random.pick(ROUTES))
      if (!waiting.length) await page.sum()
      const [changes, affected] = app.edit(save), event = await dev.write(changes)
      affected.forEach(name => mayRepeat.add(name))
      assert.equal(event.changed.includes('app.js'), dev.printed.includes('restart'))
      if (event.changed.includes('app.js')) [waiting, mayRepeat] = [[], new Set()]
      else waiting.push(...event.changed.map(file => ({ changed: [file], all: event.all })))
      if (event.changed.includes('app.js')) await dev.deliver(event)
      if (save < SAVES && random.chance(0.4)) continue

      // An event is lost only if a later one has the same file.
      const isLast = one => waiting.findLast(other => other.changed[0] === one.changed[0]) === one
      const delivered = waiting.flatMap(one => Array(random.below(2) + Number(isLast(one))).fill(one))
      for (const one of random.shuffle(delivered)) await dev.deliver(one)
      // DevTools reads a page that it has not run from the disk.
      for (const one of waiting.filter(one => isLast(one) && !dev.host.definitions.has(one.changed[0].slice(0, -3)))) await dev.deliver(one)
      waiting = []
    }

    const expected = await sums(launch(t, place(dev.dir)))
    assert.deepEqual(await sums(dev.host, visit), expected)
    assert.deepEqual(await sums(launch(t, compiled(snapshot(dev.out)))), expected)
    const runs = plain(dev.host.context.global.runs)
    assert.deepEqual([dev.host.errors, runs.filter((name, index) => runs.indexOf(name) < index && !mayRepeat.has(name))], [[], []])
    t.diagnostic(`restarts: ${dev.restarts}`)
  })
}
