// Random expressions. Each gives a number or undefined.
import { arrow, classOf, functionOf, objectOf } from './functions.mjs'
import { choose, deeper, flag, isDeep, logged, oneOf } from './scope.mjs'

const isValue = binding => binding.type === 'value'

function writable(scope) {
  const kinds = ['let', 'var', 'param', ...(scope.program.writesConstants && scope.random.chance(0.05) ? ['const'] : [])]
  return choose(scope, binding => isValue(binding) && kinds.includes(binding.kind))?.name
}

const LEAVES = [
  scope => String(1 + scope.random.below(9)),
  ...Array(5).fill(scope => choose(scope, isValue)?.name),
  scope => scope.hasThis && scope.random.pick(['this?.p', 'this?.q', '(typeof this).length']),
  scope => scope.hasArguments && scope.random.pick(['arguments.length', 'arguments[0]', 'arguments[1]']),
  scope => scope.hasNewTarget && 'new.target?.name.length',
  scope => scope.hasSuper && scope.random.pick(['super.p', 'super.q', `super['p']`]),
  scope => scope.hasPrivate && scope.random.pick(['this.#s', '+(#s in this)']),
  scope => scope.isCommonJs && scope.random.pick(['exports.p', '(typeof leaked).length', '(typeof escaped).length']),
  scope => scope.isSloppy && scope.hasArguments && scope.random.pick(['010', 'arguments.callee.length']),
  scope => scope.namespace && 'lib.' + scope.random.pick(scope.namespace),
]

/** The first argument is logged, so that endless recursion runs out of fuel before it runs out of stack. */
export const args = scope => `(${[logged(scope, leaf(scope)), ...Array.from({ length: scope.random.below(3) }, () => leaf(scope))].join(', ')})`

/** Calls `callee`, and uses up whatever a function of its `flavour` returns. */
export function call(scope, callee, flavour) {
  const called = callee + args(scope)
  if (flavour === 'async') return scope.isAsync && scope.random.chance(0.5) ? `(await ${called})` : `settle(${called})`
  return flavour ? `drain(${called}, ${scope.random.below(3)})` : called
}

export function use(scope, { name, type, flavour, constructs }) {
  const { pick, chance } = scope.random
  if (type === 'function') {
    if (chance(0.1)) return `shape(${name})`
    if (constructs && chance(0.15)) return `new ${name}${args(scope)}.p`
    return call(scope, name + pick(['', '', '', '?.', '.bind({ p: 7 })']), flavour)
  }
  const target = type === 'class' && chance(0.8) ? `new ${name}${args(scope)}` : name
  return pick([() => call(scope, `${target}.m`), () => call(scope, `${target}.k`, flavour), () => `${target}.q`, () => `(${target}.q = ${leaf(scope)})`, () => `shape(${target}.m)`])()
}

function assignment(scope) {
  const name = writable(scope), value = () => expression(scope)
  return name && scope.random.pick([
    () => `(${name} ${scope.random.pick(['=', '=', '+=', '||=', '&&=', '??='])} ${value()})`,
    () => scope.random.pick([`${name}++`, `(--${name})`]),
    () => `([${name} = ${value()}] = [${leaf(scope)}], ${name})`,
    () => `({ ${name} } = { ${name}: ${value()} }).${name}`,
    () => `({ ${name} = 4 } = {}, ${name})`,
  ])()
}

function callOfBinding(scope) {
  const binding = choose(scope, each => !isValue(each))
  return binding && use(scope, binding)
}

const BRANCHES = [
  assignment, assignment, assignment, callOfBinding, callOfBinding, callOfBinding, callOfBinding,
  scope => `(${expression(scope)} ${scope.random.pick(['+', '-', '|'])} ${expression(scope)})`,
  scope => `(${flag(scope)} ? ${logged(scope, expression(scope))} : ${expression(scope)})`,
  scope => `(+${flag(scope)} ${scope.random.pick(['&&', '||'])} ${logged(scope, expression(scope))})`,
  scope => `(${leaf(scope)} ?? ${logged(scope, expression(scope))})`,
  scope => (name => name && scope.random.pick([`({ ${name} }).${name}`, `(typeof ${name}).length`, `\`\${${name}}\`.length`]))(choose(scope, isValue)?.name),
  scope => scope.isAsync && `(await ${expression(scope)})`,
  scope => scope.isGenerator && `(yield ${expression(scope)})`,
  scope => scope.hasThis && `(this ? this.p = ${expression(scope)} : 0)`,
  scope => scope.hasSuper && scope.random.pick([`super.m?.${args(scope)}`, `super.m${args(scope)}`, `(super.q = ${leaf(scope)})`]),
  scope => scope.hasPrivate && `(this.#s = ${expression(scope)})`,
  scope => scope.hasArguments && `(arguments[0] = ${expression(scope)})`,
  scope => scope.isCommonJs && `(${scope.random.pick(['exports.p', 'leaked'])} = ${expression(scope)})`,
  scope => scope.isSloppy && (name => name && `(+delete ${name})`)(scope.random.chance(0.2) && choose(scope, isValue)?.name),
  scope => !isDeep(scope, 5) && (flavour => call(scope, `(${arrow(scope, flavour)})`, flavour))(scope.random.pick(['', '', 'async'])),
  scope => !isDeep(scope, 5) && `keep(${scope.program.seed}, ${scope.random.chance(0.7) ? arrow(scope, '') : functionOf(scope, '', '')})`,
  scope => !isDeep(scope, 3) && use(scope, { name: `(${objectOf(scope, '')})`, type: 'object' }),
  scope => !isDeep(scope, 3) && use(scope, { name: `(${classOf(scope, '', '')})`, type: 'class' }),
]

export const leaf = scope => oneOf(scope, LEAVES)
export const expression = scope => (isDeep(scope, 8) || scope.random.chance(0.35) ? leaf(scope) : oneOf(deeper(scope), BRANCHES))
