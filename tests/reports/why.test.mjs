// `vpt why`: where a thing lies, what keeps it there, and what would free it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, component, homeOf, mentions, place, placeInPlace, project, refuses, succeeds, tree, unit } from '../support/index.mjs'
import { train } from '../support/hotcode.mjs'
import { EXPLAINED, chunk, markOf } from '../support/plans.mjs'

const why = (name, dir) => succeeds(['why', name, dir]).stdout

/** `names` must appear in `text` in this order. */
function inOrder(text, ...names) {
  names.reduce((from, name) => {
    assert.ok(text.includes(name, from), `no ${names.join(', then ')} in:\n${text}`)
    return text.indexOf(name, from) + name.length
  }, 0)
}

/** Whether `text` gives a size within 4% of `bytes`, in any unit. */
function hasSize(text, bytes) {
  const units = { K: 1024, M: 1024 * 1024 }
  return [...text.matchAll(/(\d[\d,]*(?:\.\d+)?) ?([KM]?)/gi)]
    .some(([, digits, unit]) => Math.abs((digits.replaceAll(',', '') * (units[unit.toUpperCase()] ?? 1)) / bytes - 1) < 0.04)
}

const STATES = {
  'before placing': project,
  'after placing in place': files => placeInPlace(project(files)),
  'in the --out directory': files => place(project(files)),
}
for (const [when, prepare] of Object.entries(STATES)) {
  for (const name of ['vendor.js', 'moment', 'node_modules/moment/locale/zh-cn.js']) {
    test(`${when}: ${name} is in main, by a chain from the app`, () => {
      const text = why(name, prepare(EXPLAINED))
      mentions(text, 'main')
      inOrder(text, 'app.js', 'store.js', 'vendor.js')
    })
  }

  for (const [name, holder] of [['axes.js', 'axes'], ['@antv/f2', 'chart'], ['src/sales.ts', 'chart']]) {
    test(`${when}: ${name} is in a subpackage, behind an import()`, () => {
      const text = why(name, prepare(EXPLAINED))
      mentions(text, homeOf(place(project(EXPLAINED)), markOf(holder)), 'import(')
      inOrder(text, 'app.js', 'chart.js')
    })
  }

  test(`${when}: it writes nothing, and DIR defaults to the working directory`, () => {
    const dir = prepare(EXPLAINED), before = tree(dir)
    assert.equal(succeeds(['why', 'moment'], { cwd: dir }).stdout, why('moment', dir))
    assert.deepEqual(tree(dir), before)
  })
}

test('it follows the budget that the directory was placed with', () => {
  const dir = placeInPlace(project(EXPLAINED), '--budget', '550000')
  mentions(why('axes.js', dir), homeOf(dir, markOf('axes')))
})

test('the chain is the shortest', () => {
  const text = why('heavy.js', project({
    'app.js': `import './far1.js'; import './near.js'; App({})`,
    ...chunk('far1', 1, `import './far2.js'`), ...chunk('far2', 1, `import './heavy.js'`), ...chunk('near', 1, `import './heavy.js'`), ...chunk('heavy', 1),
  }))
  inOrder(text, 'app.js', 'near.js', 'heavy.js')
  assert.ok(!text.includes('far1.js'), text)
})

test('an edge frees only what nothing else in main imports', () => {
  const text = why('heavy.js', project({
    'app.js': `import './via.js'; import './kept.js'; App({})`,
    ...chunk('via', 100_000, `import './heavy.js'`), ...chunk('heavy', 200_000, `import './freed.js'; import './kept.js'`),
    ...chunk('freed', 50_000), ...chunk('kept', 400_000),
  }))
  assert.ok(hasSize(text, 350_000), text)
  assert.ok(!hasSize(text, 750_000) && !hasSize(text, 650_000), text)
})

test('a chunk that two subpackages share is in main, by a chain from one of them', () => {
  const page = `import '../both.js'; Page({})`
  const text = why('both.js', project({
    ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }, { root: 'user', pages: ['p'] }] }),
    'app.js': 'App({})', ...unit('shop/p', page), ...unit('user/p', page), ...chunk('both', 1000),
  }))
  mentions(text, 'main', /(shop|user)\/p/)
})

test("the end of an entry's path means the entry, not just its shell", () => {
  const dir = project({ ...appJson({ pages: ['shop/cart'] }), 'app.js': 'App({})', ...unit('shop/cart', 'Page({}); export {}') })
  mentions(why('cart.js', dir), 'It is an entry')
})

test('a cycle ends', () => {
  inOrder(why('b.js', project({ 'app.js': `import './a.js'; App({})`, ...chunk('a', 1, `import './b.js'`), ...chunk('b', 1, `import './a.js'`) })), 'app.js', 'a.js', 'b.js')
})

test('an unknown name is refused, with the nearest one', () => {
  const dir = project(EXPLAINED)
  refuses(dir, ['why', 'momnet', dir], 'momnet', 'moment')
})

const NATIVE = {
  'app.js': `App({ tiny: require('tiny') })`,
  'miniprogram_npm/tiny/index.js': `module.exports = '${'t'.repeat(30_000)}'`,
  [`${PAGE}.json`]: '{ "usingComponents": { "price-tag": "/ui/price/index" } }',
  [`${PAGE}.wxml`]: '<price-tag/>',
  ...component('ui/price/index', 'Component({})'),
  'ui/price/index.wxml': '<image src="/img/硬币.png"/>',
  'img/硬币.png': 'x'.repeat(300_000),
  'img/forgotten.png': 'x'.repeat(7000),
  'dead.js': 'module.exports = 1',
}
// Each has what `why` must say, in order.
const ANSWERS = {
  'tiny': ['lies in main', 'app.js', 'miniprogram_npm/tiny/index.js', 'with import() at app.js:1', 'frees 26,'],
  'price-tag': ['lies in main', PAGE, 'ui/price/index.js', 'under `components`', 'frees 300,'],
  'img\\硬币.png': [PAGE, 'ui/price/index.wxml', 'img/硬币.png', 'CDN', 'frees 299,9'],
  'forgotten.png': ['nothing names it', '--drop-unused', '7,000'],
  [`/${PAGE}`]: ['lies in main', 'first page'],
  'dead.js': ['does not ship', 'nothing can load it'],
}
for (const [name, told] of Object.entries(ANSWERS)) {
  test(`in a native project, it explains ${name}`, () => inOrder(why(name, project(NATIVE)), ...told))
}

test('the summary points out large assets, and those that nothing names', () => {
  const { stdout } = succeeds(['place', project(NATIVE), '--dry-run'])
  inOrder(stdout, 'Large assets', 'img/硬币.png', 'Unnamed assets', 'img/forgotten.png')
})

test('a page that could move is told how', () => {
  const dir = project({ ...appJson({ pages: [PAGE, 'pages/cart/index'] }), 'app.js': 'App({})', ...unit('pages/cart/index', `Page({ text: '${'c'.repeat(40_000)}' })`) })
  const text = why('pages/cart/index', dir)
  inOrder(text, 'lies in main', '--main-budget 0', 'frees 40,')
  assert.equal(text.match(/lies in/g).length, 1, text)
})

test('it explains the build that the hotcode setting makes', async () => {
  const sources = { 'app.js': `import { cold } from './lib.js'; App({ cold })`, 'lib.js': `export function cold() { return '${'c'.repeat(50_000)}' }` }
  const profile = await train(project(sources), () => {})
  const dir = project({ ...sources, 'vpt.config.json': JSON.stringify({ hotcode: { command: 'split', profile } }) })
  assert.ok(hasSize(why('lib.js', project(sources)), 50_000))
  assert.match(why('lib.js', dir), /^lib\.js lies in main: \d{3} bytes/)
})
