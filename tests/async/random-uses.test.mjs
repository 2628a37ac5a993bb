// Seeded apps in which a use of an async library is handed through random forms. Whatever comes to call it must have waited.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createRandom } from '../support/graphs/random.mjs'
import { place, project, projectFile } from '../support/index.mjs'
import { ASYNC, CHART, chart, sources } from '../support/libraries.mjs'
import { startStack } from '../support/stack.mjs'

const APPS = Number(process.env.ASYNC_APPS ?? 40)

/** Each declares `x` around the expression `use`, and tells how `x` is made to evaluate that. */
const HOLDERS = [
  use => [`function x() { return ${use} }`, 'x()'],
  use => [`const x = { a: { b: () => ${use} }, c() { return this.a.b() } }`, 'x.c()'],
  use => [`const x = [0, () => ${use}]`, 'x[1]()'],
  use => [`const x = new Map(); x.set('a', () => ${use})`, `x.get('a')()`],
  use => [`class y { b() { return ${use} } }; class x extends y { a() { return super.b() } }`, 'new x().a()'],
  use => [`class y { #b = () => ${use}; get a() { return this.#b() } }; const x = new y()`, 'x.a'],
  use => [`class x { static a() { return ${use} } }`, 'x.a.call(null)'],
  use => [`const y = f => () => f(); const x = y(() => ${use})`, 'x()'],
  use => [`const x = function () { return ${use} }.bind(null)`, 'x?.()'],
  use => [`const { a: [x] } = { a: [() => ${use}] }`, 'x()'],
  use => [`const y = { a: () => ${use} }; const x = { ...y }`, 'x.a()'],
  use => [`const x = {}; Object.assign(x, { a: () => ${use} })`, 'x.a()'],
  use => [`const y = 'a'; const x = { [y]: () => ${use} }`, 'x.a()'],
  use => [`const x = {}; for (const y of ['a']) x[y] = () => ${use}`, 'x.a()'],
  use => [`function x() {}; const y = x.prototype; y.a = function () { return ${use} }`, 'new x().a()'],
  use => [`let x; if (Math.PI) x = () => ${use}`, 'x()'],
  use => [`const x = (y = ${use}) => y`, 'x()'],
  use => [`const x = (function () { const y = () => ${use}; return { a: y } })()`, 'x.a()'],
  use => [`let x; function y() { x = () => ${use} }; y()`, 'x()'],
  use => [`const x = {}; function y(into) { into.a = () => ${use} }; y(x)`, 'x.a()'],
  use => [`const x = { all: [] }; x.all.push(() => ${use})`, 'x.all[0]()'],
  use => [`function y() { this.a = () => ${use} }; const x = new y()`, 'x.a()'],
  use => [`function* x() { yield ${use} }`, 'x().next().value'],
  use => [`const x = {}; Object.defineProperty(x, 'a', { get() { return ${use} } })`, 'x.a'],
  use => [`const y = []; const add = f => y.push(f); add(() => ${use}); const x = () => y[0]()`, 'x()'],
  use => [`const x = {}; (function (y) { y.a = () => ${use} })(x)`, 'x.a()'],
]

/** How a file hands `x` on, how the next gets at it, and what that calls it. */
const LINKS = [
  ['exports.x = x', from => `const got = require(${from})`, 'got.x'],
  ['module.exports = { x, other() {} }', from => `const { x: got } = require(${from})`, 'got'],
  ['module.exports = x', from => `import got from ${from}`, 'got'],
  ['export { x }', from => `import * as got from ${from}`, 'got.x'],
  ['export { x as default }', from => `import got from ${from}`, 'got'],
  ['export default { x }', () => '', from => `require(${from}).default.x`],
]

const CALLERS = {
  "a page's method": (head, use) => chart(`${head('../..')}\nPage({ use() { return ${use('../..')} } })`),
  "a page's async method": (head, use) => chart(`${head('../..')}\nPage({ async use() { return ${use('../..')} } })`),
  "the app's async method": (head, use) => ({ 'app.js': `${head('.')}\nApp({ async use() { return ${use('.')} } })` }),
  "the app's method, through a page": (head, use) =>
    ({ 'app.js': `${head('.')}\nApp({ use() { return ${use('.')} } })`, ...chart('const app = getApp(); Page({ use: () => app.use() })') }),
  'a method that the launch gives the app': (head, use) =>
    ({ 'app.js': `${head('.')}\nApp({ onLaunch() { this.use = () => ${use('.')} } })`, ...chart('Page({ use: () => getApp().use() })') }),
}

function generate(seed) {
  const random = createRandom(seed), pick = list => random.pick(list), files = {}
  let [head, use] = [root => `const plot = require('${root}/lib/plot.js')`, () => 'plot.draw(1)']
  for (let index = random.below(3); index >= 0; index--) {
    const [declaration, evaluation] = pick(HOLDERS)(use('.')), [exporting, importing, name] = pick(LINKS), from = root => `'${root}/m${index}.js'`
    files[`m${index}.js`] = `${head('.')};\n${declaration};\n${exporting}`
    head = root => importing(from(root))
    use = root => evaluation.replace('x', `(${name.call ? name(from(root)) : name})`)
  }
  const caller = pick(Object.keys(CALLERS))
  return { caller, files: sources({ ...files, ...CALLERS[caller](head, use), ...projectFile({ es6: true }) }) }
}

for (let seed = 1; seed <= APPS; seed++) {
  const { caller, files } = generate(seed)
  test(`app ${seed}: ${caller}`, async t => {
    const app = startStack(t, place(project(files), ...ASYNC, '--target', 'esnext'))
    await app.arrive()
    const owner = caller === "the app's async method" ? app.host.app : await app.open(CHART)
    const result = await (async () => owner.use())().catch(error => error.message)
    assert.equal(result, 'drawn 1', Object.entries(files).filter(([name]) => /^m\d/.test(name)).map(([, text]) => text).join('\n'))
  })
}
