// A seeded program that stresses scope and control flow. It talks to the globals of run.mjs.
import { transform } from 'esbuild'
import { createRandom } from '../graphs/random.mjs'
import { use } from './expressions.mjs'
import { END, flag, logged, withBindings } from './scope.mjs'
import { declaration, guarded, plan, statement } from './statements.mjs'

const SPELLINGS = [
  code => code.replaceAll(END, ';\n'),
  code => code.replace(/¶(?=\s*[([`+-])/g, '\n;').replaceAll(END, '\n'),
  code => code.replace(/¶\s*}/g, '}').replaceAll(END, ';').replace(/([{}]) /g, '$1').replaceAll('\n', ''),
  async code => (await transform(code.replaceAll(END, ';'), { minify: true, logLevel: 'silent' })).code,
]

/** Top-level code that cannot throw, so that one program cannot stop the others of its build. */
function topLevel(scope, bindings, keyword = '') {
  const declarations = bindings.map(binding => {
    scope.program.budget = 12
    return keyword + declaration(scope, binding, () => scope.random.below(9))
  })
  scope.program.budget = 6
  return declarations.join('') + guarded(statement(scope))
}

/** Each function is used on some inputs, and the variables are read in between. */
function entry(scope) {
  const inner = { ...scope, owner: {}, canReturn: true }, all = [...scope.names.values()]
  const state = () => all.filter(({ type }) => type === 'value').map(({ name }) => logged(inner, name) + END).join('')
  const uses = scope.random.shuffle([...all, ...all].filter(({ type }) => type !== 'value')).map(binding => guarded(`if (${flag(inner)}) ${logged(inner, use(inner, binding))}${END}`))
  scope.program.budget = 15
  return `register(${scope.program.seed}, () => { ${uses.join('')}${state()}${guarded(statement(inner))}${state()}})${END}`
}

/** What CommonJS libraries lie in. The last runs twice, and the program is the first run's. */
const WRAPPERS = [
  code => code,
  code => `!function (make) { make.call(this, exports)${END}}(function (exports) { ${code}})${END}`,
  code => `var loaded = [function (module, exports) { ${code}}][0](module, exports)${END}`,
  code => `;(function (register) { ${code}}).call(0, register)${END}`,
  code => `function load(register) { ${code}}\nload(register)${END}load(function () {})${END}`,
]

/** The files of program `seed`, whose entry is main.js. Two in five are sloppy CommonJS. */
export async function generate(seed) {
  const random = createRandom(seed)
  const spell = random.pick(SPELLINGS)
  // The minifier refuses a write to a constant, and gives clashing names around a `with`.
  const isMinified = spell === SPELLINGS.at(-1)
  const program = { seed, sites: 0, budget: 0, writesConstants: !isMinified, usesWith: !isMinified }
  const empty = { random, program, names: new Map(), owner: {}, labels: [], depth: 0 }
  const planned = (taken = []) => plan(empty, { values: 3, others: 2, kinds: ['let', 'let', 'var', 'const'], taken })
  const files = {}
  if (seed % 5 < 2) {
    const own = plan(empty, { values: 4, others: 4, kinds: ['let', 'var', 'var', 'const'] })
    const scope = { ...withBindings(empty, own), isSloppy: true, isCommonJs: true }
    files['main.js'] = `${random.pick(WRAPPERS)(topLevel(scope, own) + entry(scope))}module.exports.p = 1${END}`
  } else {
    const shared = planned(), own = planned(shared.map(({ name }) => name))
    // Only hoisted functions are safe to take from a module that has not run yet.
    const back = own.filter(({ kind }) => kind === 'function' && random.chance(0.3))
    const imported = bindings => bindings.map(binding => ({ ...binding, kind: binding.type === 'value' ? 'import' : binding.kind, declared: true }))
    const names = bindings => bindings.map(({ name }) => name).join(', ')
    files['lib.js'] = (back.length ? `import { ${names(back)} } from './main.js'${END}` : '') + topLevel(withBindings(empty, [...imported(back), ...shared]), shared, 'export ')
    const namespace = random.chance(0.3) && shared.filter(({ type }) => type === 'value').map(({ name }) => name)
    const scope = { ...withBindings(empty, [...imported(shared), ...own]), namespace }
    const imports = `import { ${names(shared)} } from './lib.js'${END}${namespace ? `import * as lib from './lib.js'${END}` : ''}`
    files['main.js'] = `${imports}${topLevel(scope, own)}${entry(scope)}export { ${names(back)} }${END}`
  }
  // Only in a large script do branches move.
  const padding = seed % 3 === 0 ? `\n/* ${'library '.repeat(13_000)}*/` : ''
  return Object.fromEntries(await Promise.all(Object.entries(files).map(async ([name, code]) => [name, (await spell(code)) + padding])))
}
