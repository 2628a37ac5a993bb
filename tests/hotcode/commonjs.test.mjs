// Hotcode on CommonJS, and on native projects.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { bulk, bulkText, collect, hotcode, session, thrownBy, train, trained } from '../support/hotcode.mjs'
import { PAGE, appJson, exists, files, homeOf, launch, mentions, packages, place, plain, project, projectFile, read, scratch, subpackages, succeeds, unit, write } from '../support/index.mjs'

const M = `${bulk('COLD')}.length;`
const mainBytes = placed => packages(placed).bytes.get('')

async function settled(t, placed) {
  const host = launch(t, placed)
  await host.idle()
  return host
}

const SLOPPY = {
  'an implicit global': `exports.run = function () { ${M} leaked = 5; return globalThis.leaked }`,
  'a boxed this': `function kind() { ${M} return typeof this } exports.run = () => [kind.call(1), kind()]`,
  'a strict function in a sloppy file': `function kind() { 'use strict'; ${M} try { leaked = 1 } catch { return typeof this } } exports.run = () => kind.call(1)`,
  'a class in a sloppy file': `class A { m() { ${M} try { leaked = 1 } catch (e) { return e.name } } } exports.run = () => new A().m()`,
  'parameters that are arguments': `function f(a, b) { ${M} a = 7; arguments[1] = 8; return [arguments[0], b, arguments.callee === f] } exports.run = () => f(1, 2)`,
  'words that strict code reserves': `var package = 010, static = 2, await = 3; exports.run = function () { ${M} return package + static++ + await }`,
  'module and exports': `exports.n = 1; exports.run = function () { ${M} exports.n++; return module.exports.n }`,
  'this at the top level': `this.n = 4; exports.run = () => { ${M} return this.n }`,
  'a return at the top level': `var n = 4; exports.run = function () { ${M} return n }; n++; return; n++`,
}
for (const [name, code] of Object.entries(SLOPPY)) {
  test(`moved code keeps ${name}`, async t => {
    const dir = project({ 'app.js': `App(require('./lib.js'))`, 'lib.js': code }), placed = place(await trained('split', dir, () => {}))
    assert.notEqual(homeOf(placed, 'COLD'), '')
    assert.deepEqual(plain((await settled(t, placed)).app.run()), plain(launch(t, place(dir)).app.run()))
  })
}

const BOUND = {
  'a with around it': `var n = 1; with ({ n: 2 }) exports.run = function () { ${M} return n }`,
  'a function that a block declares': `{ function late() { return 3 } } exports.run = function () { ${M} return late() }`,
  'exports that the script replaces': `exports = module.exports = { n: 1 }; exports.run = function () { ${M} exports = { n: 2 }; return read() }; function read() { return exports.n }`,
  'a require of its own': `function require() { return 6 } exports.run = function () { ${M} return require() }`,
}
for (const [name, code] of Object.entries(BOUND)) {
  test(`a function with ${name} stays, and its bytes are accounted for`, async t => {
    const dir = project({ 'app.js': `App(require('./lib.js'))`, 'lib.js': code }), out = scratch()
    mentions(succeeds(['hotcode', 'split', dir, '--profile', await train(dir, () => {}), '--out', out]).stdout, /Passed over 3\d\d bytes/, /`with`|`require`/)
    assert.equal(launch(t, place(out)).app.run(), launch(t, place(dir)).app.run())
  })
}

const helpers = Array.from({ length: 40 }, (_, i) => `function h${i}(x) { return (${bulk('HELPER')} + x).length + (count += step) + ${i ? `h${i - 1}(0)` : 0} }`).join('\n')
const LIBRARY = `var count = 0; ${helpers}; out.hot = function () { return count }; out.cold = function (x) { return h39(x) + ${bulk('COLD')}.length }`

test("a wrapper's variables are handed over once, and each run of it has its own", async t => {
  const dir = project({ 'app.js': `var make = function (step, out) { ${LIBRARY}; return out }; App({ one: make(1, {}), two: make(10, {}), make }); module.exports = 0` })
  const split = await trained('split', dir, app => app.one.hot()), placed = place(split)
  assert.doesNotMatch(read(split, 'app.js'), /h\d+/)
  const use = ({ one, two, make }) => [one.cold(1), two.cold(1), make(100, {}).cold(1), one.cold(2), one.hot(), two.hot()]
  assert.deepEqual(use((await settled(t, placed)).app), use(launch(t, place(dir)).app))
  assert.equal(thrownBy(launch(t, placed).app.one.cold).name, 'HotcodeError')
})

test('a package of miniprogram_npm is split, and still finds what it requires', async t => {
  const dir = project({
    ...projectFile({ es6: true, minified: true }),
    'app.js': `App(require('kit'))`,
    'miniprogram_npm/kit/index.js': `module.exports = (function () {
      var load = function (name) { return require(name) }
      return (function (step, out) { ${LIBRARY}; return out })(load('step'), {})
    })()\n//miniprogram-npm-outsideDeps=["step"]\n//# sourceMappingURL=index.js.map`,
    'miniprogram_npm/step/index.js': 'module.exports = 2',
  })
  const placed = place(await trained('split', dir, app => app.hot()))
  assert.ok(mainBytes(placed) < mainBytes(place(dir)) * 0.7)
  assert.equal((await settled(t, placed)).app.cold(1), launch(t, place(dir)).app.cold(1))
})

const NATIVE = {
  ...projectFile({ es6: true, useCompilerPlugins: ['typescript'] }),
  ...appJson({ pages: [PAGE, 'pages/far/index'] }),
  'package.json': '{}',
  'gulpfile.js': 'not <JavaScript>',
  'app.ts': `import { twice } from './utils/math'; import loose from './utils/loose'\nApp({ twice, loose, typed(n: number): string { return n + ${bulk('TYPED')} } })`,
  'utils/math.js': `export function twice(n) { ${bulk('TWICE')}.length; try { leaked = 1 } catch { return n * factor } }\nexport const factor = 2`,
  'utils/loose.js': `// use strict disable;\nmodule.exports = function () { ${bulk('LOOSE')}.length; return leaked = 3 }`,
  ...unit('pages/far/index', `import { twice } from '../../utils/math'\nPage({ twice, far() { return ${bulk('FAR')} }, icon() { ${bulk('ICON')}.length; return wx.getImageInfo({ src: '/pages/far/a.png' }) } })`),
  'pages/far/a.png': 'image',
}
const openFar = (_, host) => host.openPage('pages/far/index')

test('a native project is trained and split with no edit, and its modules stay plain CommonJS', async t => {
  const dir = project(NATIVE), placed = place(await trained('split', dir, openFar)), host = await settled(t, placed)
  assert.deepEqual(['TYPED', 'TWICE', 'LOOSE', 'FAR', 'ICON'].filter(mark => homeOf(placed, mark) === ''), ['ICON'])
  assert.deepEqual([host.app.typed(1), host.app.twice(4), host.app.loose(), (await openFar(0, host)).far()], [1 + bulkText('TYPED'), 8, 3, bulkText('FAR')])
  assert.deepEqual(files(placed).filter(file => /capsule|\.ts$/.test(file)), ['vpt-hotcode/runtime-capsule.js'])
})

test('explain names the line of the TypeScript', async t => {
  const dir = project(NATIVE), { id } = thrownBy(launch(t, place(await trained('split', dir, openFar))).app.typed)
  mentions(succeeds(['hotcode', 'explain', String(id), dir]).output, 'app.ts:2:')
})

test('a page that was split can still leave the main package', async () => {
  const placed = place(await trained('split', project(NATIVE), openFar), '--main-budget', '0')
  assert.ok(subpackages(placed).some(({ root }) => root.startsWith('pages')))
})

test('the `hotcode` setting does each step while placing, and the profile does not ship', async t => {
  const dir = project(NATIVE), profile = path.join(dir, 'hotcode.json')
  const placeWith = hotcode => {
    const out = scratch()
    write(dir, { 'vpt.config.json': JSON.stringify({ hotcode }) })
    return { out, ...succeeds(['place', dir, '--out', out]) }
  }
  collect(await session(placeWith({ command: 'slot' }).out, openFar), profile)
  const { out, stdout } = placeWith({ command: 'split', profile: 'hotcode.json', exclude: 'utils/loose.js' })
  mentions(stdout, 'matched 100.0%', '--exclude')
  assert.deepEqual([homeOf(out, 'TYPED') === '', homeOf(out, 'LOOSE'), exists(out, 'hotcode.json')], [false, '', false])
  assert.equal((await settled(t, out)).app.typed(1), 1 + bulkText('TYPED'))
  // What a command has rewritten is placed as it is.
  assert.equal(homeOf(place(hotcode('slot', dir)), 'TYPED'), '')
  assert.equal(thrownBy(launch(t, placeWith({ command: 'remove', profile: 'hotcode.json' }).out).app.typed).name, 'HotcodeError')
})

test('an independent subpackage is trained by itself, and stays whole', async t => {
  const dir = project({
    ...appJson({ subPackages: [{ root: 'solo', pages: ['p'], independent: true }] }),
    'app.js': `App({ cold() { return ${bulk('COLD')} } })`,
    ...unit('solo/p', `Page({ own() { return ${bulk('SOLO')} } })`),
  })
  const profile = await train(dir, (_, host) => host.openPage('solo/p')), out = scratch()
  mentions(succeeds(['hotcode', 'split', dir, '--profile', profile, '--out', out]).stdout, 'independent subpackage')
  assert.equal(homeOf(place(out), 'SOLO'), 'solo')
  const alone = launch(t, place(hotcode('slot', dir)), { startsAlone: true })
  assert.equal((await alone.openPage('solo/p')).own(), bulkText('SOLO'))
})
