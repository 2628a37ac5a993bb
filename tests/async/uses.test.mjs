// Code that imports or requires an async library means what it did, waits if it can, and is refused if it cannot.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { play } from '../support/game.mjs'
import { HURRY, hotcode, train } from '../support/hotcode.mjs'
import { PAGE, homeOf, launch, mentions, packages, place, plain, project, projectFile, read, refusesProject, scratch, succeeds, tree, unit, write } from '../support/index.mjs'
import { ASYNC, LIBRARIES, placeBoth, sources } from '../support/libraries.mjs'

const FROM = `'./lib/plot.js'`
const TRANSPILED = projectFile({ es6: true })
const printed = host => host.logs.map(({ args }) => args.join(' '))
const appWith = (head, body) => `${head}\nApp({ async use() { ${body} } })`

const USES = {
  'a whole module': [`const plot = require(${FROM})`, `return [plot.draw(1), plot.count, plot.receiver(), new plot.Chart(2).n, typeof plot, { plot }.plot === plot]`],
  'names, as they were when it had run': [
    `let other = 1, { draw, count, receiver, shapes: { circle }, missing = 5 } = require(${FROM}), last = 2`,
    `return [draw\`a\`, count, receiver(), circle, missing, other + last]`,
  ],
  'a chain of names': [`const plot = require(${FROM})\nconst Chart = plot.Chart, { circle } = plot['shapes']`, 'const n = 1\nnew Chart(n)\nreturn [circle, new Chart(3).n]'],
  'a require inside a function': ['', `const n = 1\nrequire(${FROM}).draw(n)\nreturn [require(${FROM}).count, require(${FROM}).receiver()]`],
  "Babel's interop, minified": [`function t(e) { return e && e.__esModule ? e : { default: e } }\nvar p = t(require(${FROM}))`, 'return p.default.draw(1)'],
  'live imports': [`import { draw, count as n, receiver, Chart } from ${FROM}`, 'const before = n\ndraw(1)\nreturn [before, n, receiver(), new Chart(2).n, { n }]'],
  'a default import': [`import plot from ${FROM}`, 'return plot.draw(1)'],
  'a namespace': [`import * as plot from ${FROM}`, 'plot.draw(1)\nreturn [plot.count, plot.receiver(), Object.keys(plot).sort()]'],
}
for (const [kind, library] of Object.entries(LIBRARIES)) {
  for (const [dialect, settings] of Object.entries({ exact: {}, transpiled: TRANSPILED })) {
    for (const [name, [head, body]] of Object.entries(USES)) {
      test(`${name}: of ${kind}, ${dialect}`, async t => {
        const { before, after } = placeBoth(sources({ 'lib/plot.js': library, 'app.js': appWith(head, body), ...settings }))
        const [original, host] = [launch(t, before), launch(t, after)]
        assert.deepEqual(printed(host), [])
        assert.deepEqual(plain(await host.app.use()), plain(await original.app.use()))
        assert.deepEqual(printed(host), ['LIBRARY runs'])
      })
    }
  }
}

const PLOT = `const plot = require(${FROM})`
const start = (t, app, more) => launch(t, placeBoth(sources({ 'app.js': `${PLOT}\n${app}`, ...more })).after)

// Each is as short as will do, and has the marks of the real one.
const BABEL = `function t(f) { return function () { var g = f.apply(this, arguments); return new Promise(function (ok) { ok(g['next']().value) }) } }`
const ESBUILD = `var r = (t, a, g) => new Promise(ok => { g = g.apply(t, a); ok(g.next().value); return () => g.throw() })`

const FUNCTIONS = {
  'an arrow': 'App({ use: async () => plot.draw(1) })',
  'a generator': 'async function* all() { yield plot.draw(1) }\nApp({ use: async () => (await all().next()).value })',
  'one with a callback': 'App({ async use() { return [1].map(n => plot.draw(n))[0] } })',
  'one that calls a helper': 'const helper = () => plot.draw(1)\nApp({ async use() { return helper() } })',
  'one that calls a method': 'App({ async use() { const that = this; return that.draw() }, draw: () => plot.draw(1) })',
  'one that calls a parent': 'class A { draw() { return plot.draw(1) } }\nclass B extends A { async use() { return this.draw() } }\nconst b = new B()\nApp({ use: () => b.use() })',
  'one that calls what was put in a list': 'const all = []\nall.push(() => plot.draw(1))\nApp({ async use() { return all[0]() } })',
  'one that calls a prototype': 'function A() {}\nA.prototype.draw = function () { return plot.draw(1) }\nApp({ async use() { return new A().draw() } })',
  "one that Babel has lowered": `${BABEL}\nvar use = t(function* (n) { return plot.draw(n) })\nApp({ use() { return use.call(this, 1) } })`,
  "one that esbuild has lowered": `${ESBUILD}\nApp({ n: 1, use() { return r(this, arguments, function* () { return plot.draw(this.n) }) } })`,
  'one with a directive': `App({ async use() { 'use strict'; return (function () { return this })() ?? plot.draw(1) } })`,
}
for (const [name, app] of Object.entries(FUNCTIONS)) {
  test(`an async function waits: ${name}`, async t => assert.equal(await start(t, app).app.use(), 'drawn 1'))
}

test('an async function that does not use it is not held up, nor is one once it is there', async t => {
  const host = start(t, `App({ async other() { console.log('other') }, async use() { console.log(plot.draw(1)) } })`)
  host.app.other()
  assert.deepEqual([printed(host), host.stats.asyncCalls], [['other'], 0])
  await host.app.use()
  host.app.use()
  assert.deepEqual(printed(host), ['other', 'LIBRARY runs', 'drawn 1', 'drawn 1'])
})

test('it waits only where it was held up anyway, so code that ran in one go still does', async t => {
  const host = start(t, `let chart
    App({ async use() { console.log('begins'); await 0; if (chart) return chart; console.log('makes'); chart = new plot.Chart(1); return chart } })`)
  const calls = [host.app.use(), host.app.use()]
  assert.deepEqual(printed(host), ['begins', 'begins'])
  assert.equal(...await Promise.all(calls))
  assert.deepEqual(printed(host).slice(2), ['LIBRARY runs', 'makes'])
})

test('libraries run once, in the order of their imports, after what they import, which is stored once', async t => {
  const npm = (name, code) => ({ [`miniprogram_npm/${name}/index.js`]: `${code}; console.log('${name}')` })
  const files = sources({
    ...npm('@scope/core', `require('codec'); require('shared'); exports.plugins = []`), ...npm('plugin', `require('codec'); require('@scope/core').plugins.push('LIBRARY')`),
    ...npm('codec', `exports.mark = 'CODEC'`), ...npm('shared', `exports.mark = 'SHARED'`),
    'app.js': appWith(`require('shared'); const core = require('@scope/core'), plugin = require('plugin')`, 'return [core.plugins, plugin]'),
    'vpt.config.json': '{ "async": ["@scope/*", "plugin"] }',
  })
  const out = place(project(files)), host = launch(t, out)
  assert.deepEqual(plain(await Promise.all([host.app.use(), host.app.use()]))[1], [['LIBRARY'], {}])
  assert.deepEqual(printed(host), ['shared', 'codec', '@scope/core', 'plugin'])
  assert.deepEqual([homeOf(out, 'SHARED'), homeOf(out, 'CODEC').split('/')[0]], ['', 'sub'])
})

test('lazy code keeps its import, may use it as it loads, and shares the one instance', async t => {
  const late = { 'late.js': `import { draw } from ${FROM}; export const sample = draw(1)` }
  const host = start(t, `App({ async use() { return plot.count }, late: () => import('./late.js') })`, late)
  assert.deepEqual([(await host.app.late()).sample, await host.app.use(), printed(host)], ['drawn 1', 1, ['LIBRARY runs']])
})

test('require.async shares the one instance too', async t => {
  const host = start(t, `App({ async use() { return plot.draw(1) }, ask: () => require.async(${FROM}), tell: ok => require(${FROM}, ok) })`)
  assert.equal(await new Promise(host.app.tell), await host.app.ask())
  assert.deepEqual([await host.app.use(), (await host.app.ask()).count, printed(host)], ['drawn 1', 1, ['LIBRARY runs']])
})

test("a library of one of the app's subpackages leaves that", async t => {
  const shop = { ...unit('shop/p', `const plot = require('./plot.js'); Page({ use: async () => plot.draw(1) })`), 'shop/plot.js': LIBRARIES.CommonJS }
  const out = place(project(sources(shop, { subPackages: [{ root: 'shop', pages: ['p'] }] })), '--async', 'shop/plot.js')
  assert.deepEqual([await (await launch(t, out).openPage('shop/p')).use(), homeOf(out, 'LIBRARY').slice(0, 4)], ['drawn 1', 'sub/'])
})

test('a use that nothing waited for throws, names the library, and starts the download', async t => {
  for (const [head, use] of [[PLOT, 'plot'], [`const { missing } = require(${FROM})`, 'missing'], [`import * as plot from ${FROM}`, 'typeof plot'], ['', `require(${FROM})`]]) {
    const host = launch(t, placeBoth(sources({ 'app.js': `${head}\nApp({ use: () => ${use} })` })).after)
    assert.throws(host.app.use, /lib\/plot\.js is async/)
    await host.idle()
    assert.doesNotThrow(host.app.use)
  }
})

const HELPER = `import { draw } from './lib/plot.js'\nexport const sample = () =>\n  draw(1)`
const REFUSED = {
  'a call at the top level': [`${PLOT}\nconst sample = plot.draw(1)\nApp({})`, 'app.js:2', 'while a module loads'],
  'a class that extends it': [`import { Chart } from ${FROM}\nclass Bar extends Chart {}\nApp({})`, 'app.js:2'],
  'a function that is called in place': [`${PLOT};\n(() => {\n[1].forEach(plot.draw) })()\nApp({})`, 'app.js:3'],
  "a list's callback": [`${PLOT};\n[1].map(n =>\nplot.draw(n))\nApp({})`, 'app.js:3'],
  'a helper that the top level calls': [`import { sample } from './helper.js'\nsample()\nApp({})`, 'helper.js:3'],
  'a constructor that it calls': [`${PLOT}\nclass A { constructor() { this.set() }\nset() { plot.draw() } }\nconst a = new A()\nApp({})`, 'app.js:3'],
  'a getter that it reads': [`${PLOT}\nconst theme = { get colours() {\nreturn plot.shapes } }\nconst { circle } = String(theme.colours.circle)\nApp({})`, 'app.js:3'],
  'a value in options': [`${PLOT}\nApp({ globalData: { plot } })`, 'app.js:2'],
  'a variable that is assigned later': [`let plot = require(${FROM})\nApp({ reset() { plot = null } })`, 'app.js:1'],
  'a default that runs code': [`const { draw = String() } = require(${FROM})\nApp({})`, 'app.js:1'],
  'a method that onLaunch calls': [`import * as helper from './helper.js'\nApp({ onLaunch() { this.set() }, set() { helper.sample() } })`, 'helper.js:3', 'while the app launches', 'async function'],
  'onShow': [`${PLOT}\nApp({ onShow: function () {\nif (wx.a) plot.draw() } })`, 'app.js:3'],
  'an import for effects at launch': [`import ${FROM}\nApp({})`, 'app.js:1', 'for its effects'],
  'an export from it': [`import './barrel.js'\nApp({})`, 'barrel.js:1', 'name barrel.js in `async` too'],
  'an export of its import': [`import { draw } from ${FROM}\nexport { draw }\nApp({})`, 'app.js:2'],
}
for (const [name, [app, ...parts]] of Object.entries(REFUSED)) {
  test(`refused, with its line: ${name}`, () => {
    const others = { 'helper.js': HELPER, 'barrel.js': `export * from ${FROM}`, 'vpt.config.json': '{ "async": "lib/plot.js" }' }
    refusesProject(sources({ 'app.js': app, ...others }), 'lib/plot.js cannot be async', ...parts)
  })
}

test('a file that hands it on can be named too', async t => {
  const files = sources({ 'app.js': appWith(`import { draw } from './barrel.js'`, 'return draw(1)'), 'barrel.js': `export * from ${FROM}` })
  assert.equal(await launch(t, placeBoth(files, [...ASYNC, '--async', 'barrel.js']).after).app.use(), 'drawn 1')
})

test('a callback of the launch draws a warning, since nothing waits for it', () => {
  const dir = project(sources({ 'app.js': `${PLOT}\nApp({ onLaunch() { wx.login({\nsuccess() { plot.draw() } }) } })` }))
  mentions(succeeds(['place', dir, '--dry-run', ...ASYNC]).stderr, 'warning: app.js may come to use lib/plot.js', 'app.js:3', 'make this function async')
})

test('a name that means nothing, an entry, a pinned file and a worker are refused by name', () => {
  const refused = (async, more, ...parts) => refusesProject(sources({ 'app.js': appWith(PLOT, 'plot.draw()'), 'vpt.config.json': JSON.stringify({ async }), ...more }), ...parts)
  refused('lib/plt.js', {}, 'matches nothing', 'lib/plot.js')
  refused(`${PAGE}.js`, {}, 'which WeChat runs itself')
  refused('lib', projectFile({}, { packOptions: { include: [{ type: 'file', value: 'lib/plot.js' }] } }), 'cannot be async', 'packOptions.include')
  const shared = { 'app.js': `require('./workers/both.js'); App({})`, 'workers/both.js': `exports.use = async () => require('../lib/plot.js').draw()` }
  refused('lib', { ...shared, 'app.json': JSON.stringify({ pages: [PAGE], workers: 'workers' }) }, 'a worker')
})

test('each way to name it gives the same output', () => {
  const dir = project(sources({ 'app.js': appWith(PLOT, 'plot.draw()') })), shipped = name => ({ ...tree(place(dir, '--async', name)), 'vpt.lock': '' })
  for (const name of ['./lib/plot.js', 'lib\\plot.js', 'lib/plot', 'plot.js', 'lib', 'lib/**']) assert.deepEqual(shipped(name), shipped('lib/plot.js'), name)
})

test('TypeScript on both sides, and restore gives back every byte', async t => {
  const files = sources({
    ...projectFile({ es6: true, useCompilerPlugins: ['typescript'] }), 'lib/typed.ts': `export const draw = (n: number): string => 'LIBRARY ' + n`,
    'use.ts': `import { draw } from './lib/typed'\nexport async function use(n: number) { return draw(n) }`, 'app.js': `App({ use: require('./use').use })`,
  })
  const dir = project(files), before = tree(dir)
  succeeds(['place', dir, '--in-place', '--async', 'lib/typed.ts'])
  assert.equal(await launch(t, dir).app.use(1), 'LIBRARY 1')
  succeeds(['restore', dir])
  assert.deepEqual(tree(dir), before)
})

test('with --lazy, a deferred module and a deferred library both work', async t => {
  const files = sources({
    'lib/plot.js': LIBRARIES.ESM, 'app.js': appWith(`import { sample } from './helper.js'`, 'return sample()'), 'helper.js': `${HELPER}\nconsole.log('helper runs')`,
  })
  const host = launch(t, placeBoth(files, [...ASYNC, '--lazy', 'helper.js', '--lazy', 'lib/plot.js']).after)
  assert.deepEqual([await host.app.use(), printed(host)], ['drawn 1', ['LIBRARY runs', 'helper runs']])
})

test('after hotcode split, cold code that uses it waits, and other cold code does not need it', async t => {
  const cold = `console.log('${'cold '.repeat(200)}')`
  const app = `const { draw } = require(${FROM})\nApp({ async use() { ${cold}; return draw(1) }, other() { ${cold}; return 'other' } })`
  const dir = project(sources({ 'app.js': app })), split = hotcode('split', dir, '--profile', await train(dir, () => {}))
  const host = launch(t, place(split, ...ASYNC), { prelude: HURRY })
  await host.idle()
  assert.deepEqual([host.app.other(), printed(host).includes('LIBRARY runs')], ['other', false])
  assert.equal(await host.app.use(), 'drawn 1')
})

test('in a game, an async function waits, also for what it starts', async t => {
  const dir = scratch(), loop = 'function loop() { GameGlobal.drawn = plot.draw(1) }'
  write(dir, { 'game.json': '{}', 'lib/plot.js': LIBRARIES.CommonJS, 'game.js': `${PLOT}\n${loop}\nasync function start() { setTimeout(loop) }\nstart()` })
  const out = scratch(), { stderr } = succeeds(['place', dir, '--out', out, ...ASYNC]), game = play(out)
  t.after(game.close)
  await game.idle()
  assert.deepEqual([game.state.drawn, game.errors, stderr, game.stats.downloads.length], ['drawn 1', [], '', 1])
  write(dir, { 'game.js': `${PLOT}\n${loop}\nwx.onTouchStart(loop)` })
  mentions(succeeds(['place', dir, '--dry-run', ...ASYNC]).stderr, 'game.js may come to use lib/plot.js', 'game.js:2')
})

for (const [kind, library] of Object.entries(LIBRARIES)) {
  test(`main grows by at most 2 KB beyond the runtime of import(): ${kind}`, () => {
    const page = (head, use) => unit(PAGE, `${head}Component({ behaviors: [Behavior({})], observers: {}, pageLifetimes: {}, attached() { ${use} } })`)
    const main = (files, ...flags) => packages(place(project(sources({ 'lib/plot.js': library, ...files })), '--minify', ...flags)).bytes.get('')
    const added = main(page(`import { draw } from '../../lib/plot.js';`, 'draw(1)'), ...ASYNC) - main(page('', `import('../../lib/plot.js').then(plot => plot.draw(1))`))
    assert.ok(added <= 2048, `it adds ${added} bytes`)
  })
}

test('without the setting, nothing of it ships', () => {
  assert.doesNotMatch(read(place(project(sources({ 'app.js': appWith(PLOT, 'plot.draw()') }))), 'app.js'), /vpt/)
})
