// A seeded program of the kind that is written for the tools' transpiler: modules and CommonJS on cycles, which lean on
// what it forgives. It talks to `see(label, read)`, which records a value or the name of an error.
import { createRandom } from '../graphs/random.mjs'

/** Each has another result in ES5 than in the language as it is today. */
const ES5_PROBES = [
  'Object.prototype.toString.call(async function () {})',
  'new ({ Timer(a) { this.a = a } }).Timer(1).a',
  'typeof new (() => {})()',
  '(() => { class Base { constructor() { this.x = 1 } } function Child() { Base.call(this) } Child.prototype = Object.create(Base.prototype); return new Child().x })()',
  '(() => { const set = []; class Base { set x(x) { set.push(x) } } class Own extends Base { x = 3 } new Own(); return set })()',
  '(() => { const early = typeof Late; class Late {} return early })()',
  '(() => { class Box { #v = 1; get v() { return this.#v } } return Object.create(new Box()).v })()',
  '(() => { const twice = (_, __, d) => ({ ...d, initializer: () => 2 * d.initializer() }); class A { @twice n = 4 } return new A().n })()',
  `(function* () {}).constructor === Function`,
  'typeof (function () { { function inner() {} } return typeof inner })()',
]

const WRITES = ['$ = 7', '$++', '$ += 2', 'for ($ in { 9: 0 });']
const NEWER_WRITES = ['[$] = [8]', '({ $ } = { $: 6 })', '$ ||= 5', 'for ($ of [4]);']

function importsOf({ random, isEs5 }, target) {
  const [from, n] = [`'./m${target}${random.pick(['', '.js'])}'`, target]
  const forms = [
    [`import { a${n}, f${n} } from ${from}`, [`a${n}`, `f${n}()`]],
    [`import d${n} from ${from}`, [`d${n}`]],
    [`import d${n}, { a${n} as renamed${n}, gone as gone${n} } from ${from}`, [`d${n}`, `renamed${n}`, `gone${n}`]],
    [`import * as ns${n} from ${from}`, [`ns${n}`, `(ns${n}.added = ${random.below(9)})`, `ns${n}.f${n}()`, `(ns${n}.a${n} = 'set')`]],
    [`import ${from}`, []],
    [`export * from ${from}`, []],
    [`export { a${n} as via${n}, default as default${n} } from ${from}`, []],
    [`export * as all${n} from ${from}`, []],
    [`export first${n} from ${from}`, []],
    [`import { a${n} } from ${from}\nexport { a${n} as again${n} }`, [`a${n}`, `(a${n} = 1)`]],
    [`${isEs5 ? 'var' : 'const'} r${n} = require(${from})`, [`r${n}`, `(r${n}.a${n} = 'required')`]],
  ]
  return random.pick(forms)
}

function exportsOf({ random, isEs5 }, n) {
  const keyword = isEs5 ? 'var' : random.pick(['let', 'var'])
  const write = () => random.pick(isEs5 ? WRITES : [...WRITES, ...NEWER_WRITES]).replaceAll('$', `a${n}`)
  const defaults = [`{ n: ${n} }`, 'function () {}', 'function named() {}', `a${n}`, ...(isEs5 ? [] : ['class {}', '() => {}', 'class Named {}'])]
  return [
    random.pick([`export ${keyword} a${n} = ${n}, z${n}`, `${keyword} a${n} = ${n}\nexport { a${n}, a${n} as Alias${n} }`]),
    `export function f${n}() { ${write()}; return typeof this }`,
    ...(random.chance(0.7) ? [`export default ${random.pick(defaults)}`] : []),
    ...(random.chance(0.3) ? [`;${write()}`] : []),
    ...(random.chance(0.1) ? [random.pick([`module.exports = { a${n}: 'replaced' }`, `exports.extra = 1`])] : []),
    ...(random.chance(0.1) && !isEs5 ? [`const ${random.pick(['exports', 'module'])} = 'own'`] : []),
  ]
}

function moduleText(random, n, targets) {
  const style = { random, isEs5: random.chance(0.3) }
  const imports = targets.map(target => importsOf(style, target))
  const reads = imports.flatMap(([, expressions]) => expressions)
  const seeing = (when, expressions) => expressions.map((code, i) => `see('${when} ${n}.${i}', function () { return ${code} })`)
  const probes = style.isEs5 ? [] : [random.pick(ES5_PROBES)]
  const lines = [...exportsOf(style, n), ...seeing('first', reads), ...seeing('es5', probes)]
  const ending = [
    `see('this ${n}', function (that) { return that }.bind(null, typeof this))`,
    `later(function () { ${seeing('later', reads).join('; ')} })`,
    ...(random.chance(0.05) ? [`if (once(${n})) throw new RangeError()`] : []),
  ]
  const comment = random.chance(0.1) ? '// use strict disable;\n' : ''
  return comment + [...imports.map(([line]) => line), ...random.shuffle([...lines, ...ending])].join(random.pick([';\n', ';']))
}

function scriptText(random, n, targets) {
  const own = random.pick([
    `exports.a${n} = ${n}; exports.f${n} = function () { exports.a${n}++; return typeof this }`,
    `module.exports = { a${n}: ${n}, f${n}: function () {} }`,
    `Object.defineProperty(exports, '__esModule', { value: true }); exports.default = ${n}`,
    `module.exports = function f${n}() {}`,
  ])
  const requires = targets.map(target => `see('required ${n}.${target}', function () { return require('./m${target}') })`)
  return random.shuffle([own, ...requires]).join(';\n')
}

/** The files of program `seed`, whose entry is m0.js. */
export function generate(seed) {
  const random = createRandom(seed)
  const numbers = Array.from({ length: 2 + random.below(5) }, (_, n) => n)
  return Object.fromEntries(numbers.map(n => {
    const targets = random.shuffle(numbers.filter(other => other === n + 1 || (other !== n && random.chance(0.25))))
    return [`m${n}.js`, (random.chance(0.25) ? scriptText : moduleText)(random, n, targets)]
  }))
}
