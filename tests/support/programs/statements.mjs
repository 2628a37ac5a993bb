// Random statements, and the scopes that hold them. Every loop has a counter that its body cannot write.
import { expression, leaf, use } from './expressions.mjs'
import { arrow, classOf, functionOf, objectOf } from './functions.mjs'
import { END, FUNCTIONS, VALUES, choose, deeper, flag, isDeep, logged, oneOf, parameter, withBindings } from './scope.mjs'

export const guarded = code => `try { ${code}} catch (error) { fail(error) }\n`

/** The bindings of a new scope. They are chosen first, so that code can use them above their declarations. */
export function plan(scope, { values, others, kinds, taken = [] }) {
  const { pick, shuffle } = scope.random
  const fresh = (names, count) => shuffle(names.filter(name => !taken.includes(name))).slice(0, count)
  const callable = name => {
    const [kind, type] = pick([['function', 'function'], ['function', 'function'], ['function', 'function'], ['const', 'function'], ['let', 'function'], ['class', 'class'], ['const', 'object']])
    const flavour = pick(['', '', '', '', 'async', '*', ...(kind === 'function' || type !== 'function' ? ['async*'] : [])])
    return { name, kind, type, flavour, constructs: kind === 'function' && !flavour }
  }
  return [...fresh(VALUES, values).map(name => ({ name, kind: pick(kinds), type: 'value' })), ...fresh(FUNCTIONS, others).map(callable)]
    .map(binding => ({ ...binding, owner: scope.owner, declared: false }))
}

export function declaration(scope, binding, value = expression) {
  const { name, kind, type, flavour } = binding
  const initial = () => {
    if (type === 'value') return value(scope)
    if (type === 'object') return objectOf(scope, flavour)
    return flavour === '*' || scope.random.chance(0.3) ? functionOf(scope, scope.random.pick(['', name]), flavour) : arrow(scope, flavour)
  }
  const text = kind === 'function' ? functionOf(scope, name, flavour) + '\n' : kind === 'class' ? classOf(scope, name, flavour) + '\n' : `${kind} ${name} = ${initial()}${END}`
  binding.declared = true
  return text
}

/** Statements among the declarations of `bindings`. Functions are often left for the end, after any exit. */
function items(scope, bindings, last = () => '') {
  const { chance, below, shuffle } = scope.random
  const late = bindings.filter(({ kind }) => (kind === 'function' && chance(0.5)) || kind === 'var')
  const early = bindings.filter(binding => !late.includes(binding))
  const declarations = early.map(binding => () => declaration(scope, binding))
  const statements = Array.from({ length: isDeep(scope, 6) ? 1 : 1 + below(3) }, () => () => statement(scope))
  const uses = bindings.filter(({ type }) => type !== 'value').map(binding => () => guarded(`if (${flag(scope)}) ${logged(scope, use(scope, binding))}${END}`))
  const makers = chance(0.4) ? shuffle([...declarations, ...statements]) : [...declarations, ...statements]
  return [...makers, ...uses, last, ...late.map(binding => () => (binding.declared ? '' : declaration(scope, binding)))].map(make => make()).join('')
}

const othersIn = (scope, most) => (isDeep(scope, 4) ? 0 : scope.random.below(most + 1))

export function body(scope, { first = () => '' } = {}) {
  const taken = [...scope.names.values()].filter(({ owner }) => owner === scope.owner).map(({ name }) => name)
  // A variable may share a parameter's name, and then starts with its value.
  const again = taken.filter(() => scope.random.chance(0.1)).map(name => ({ ...parameter(scope, name, 'var'), declared: false }))
  const bindings = [...again, ...plan(scope, { values: scope.random.below(3), others: othersIn(scope, 1), kinds: ['var', 'var', 'let', 'let', 'const'], taken })]
  const inner = withBindings(scope, bindings)
  return first(inner) + items(inner, bindings, () => (scope.canReturn ? `return ${expression(inner)}${END}` : ''))
}

function block(scope, taken) {
  const bindings = plan(scope, { values: scope.random.below(2), others: scope.random.chance(0.3) ? othersIn(scope, 1) : 0, kinds: ['let', 'const'], taken })
  return `{ ${items(withBindings(scope, bindings), bindings)}}`
}

const arm = scope => (scope.random.chance(0.5) ? block(scope) : statement(scope))

function variable(scope) {
  const binding = choose(scope, ({ kind, owner }) => kind === 'var' && owner === scope.owner)
  return binding && declaration(scope, binding)
}

function exit(scope) {
  const { pick } = scope.random
  const exits = [
    scope.canReturn && `return ${leaf(scope)}`, scope.canReturn && 'return', scope.canBreak && 'break', scope.canContinue && 'continue',
    ...scope.labels.map(({ name, isLoop }) => `${isLoop ? pick(['break', 'continue']) : 'break'} ${name}`), scope.random.chance(0.3) && `throw ${leaf(scope)}`,
  ].filter(Boolean)
  return exits.length > 0 && `if (${flag(scope)}) ${pick(exits)}${END}`
}

function loop(scope) {
  const { pick, chance } = scope.random
  const [label, own] = [`l${++scope.program.sites}`, `i${scope.program.sites}`]
  const limit = pick(['2', `2 * ${flag(scope)}`]), list = pick(['[1, 2]', `${flag(scope)} ? [3, 4] : []`]), name = pick(VALUES)
  const inside = (counter, kind = 'counter') => ({
    ...withBindings(scope, [parameter(scope, counter, kind)]), canBreak: true, canContinue: true, labels: [...scope.labels, { name: label, isLoop: true }],
  })
  const written = choose(scope, ({ kind, type }) => type === 'value' && ['let', 'var', 'param'].includes(kind))?.name
  return pick([
    () => `${label}: for (let ${name} = 0; ${name} < ${limit}; ${name}++) ${arm(inside(name))}`,
    () => `${label}: for (var ${own} = 0; ${own} < ${limit}; ${own}++) ${arm(inside(own))}`,
    () => `${label}: for ${scope.isAsync && chance(0.5) ? 'await ' : ''}(let ${name} of ${list}) ${arm(inside(name, 'param'))}`,
    () => written && `${label}: for (${written} of ${list}) ${arm({ ...inside(own), names: scope.names })}`,
    () => `{ let ${own} = 0${END}${label}: while (${own}++ < ${limit}) ${arm(inside(own))}}`,
    () => `{ let ${own} = 0${END}${label}: do ${block(inside(own))} while (++${own} < ${limit})${END}}`,
  ])()
}

/** The cases share one scope, so a case that is skipped leaves its `let` in the dead zone and its function usable. */
function cases(scope) {
  const { shuffle, chance, below } = scope.random
  const bindings = plan(scope, { values: below(2), others: othersIn(scope, 1), kinds: ['let'] })
  const inner = { ...withBindings(scope, bindings), canBreak: true }
  const heads = shuffle(['case 0', 'case 1', 'case 2', 'default']).slice(below(2))
  const text = heads.map((head, i) => `${head}: ${bindings[i] ? declaration(inner, bindings[i]) : ''}${chance(0.85) ? arm(inner) : ''}${chance(0.6) ? `break${END}` : ''}`)
  return `switch (${flag(scope)} + ${flag(scope)}) { ${text.join('')}}\n`
}

function attempt(scope) {
  const name = scope.random.pick(VALUES)
  const handler = () => `catch (${name}) { ${name} = fail(${name})${END}${block(withBindings(scope, [parameter(scope, name)]))}}`
  const cleanup = () => `finally ${block(scope)}`
  return `try ${block(scope)} ${scope.random.pick([handler, handler, cleanup, () => handler() + cleanup(), () => `catch ${block(scope)}`])()}\n`
}

function labelled(scope) {
  const name = `l${++scope.program.sites}`
  return `${name}: ${block({ ...scope, labels: [...scope.labels, { name }] })}`
}

/** The object of a `with` hides a variable, and a function in a block is also seen outside it. */
function sloppy(scope) {
  if (!scope.isSloppy || scope.random.chance(0.6)) return undefined
  if (scope.program.usesWith && scope.random.chance(0.5)) return `with ({ ${scope.random.pick(VALUES)}: 7 }) ${block(scope)}`
  return `if (${flag(scope)}) { ${functionOf(scope, 'escaped', '')} }\n`
}

const SIMPLE = [scope => logged(scope, expression(scope)) + END, scope => logged(scope, expression(scope)) + END, scope => expression(scope) + END, variable, exit]
const COMPOUND = [
  scope => `if (${flag(scope)}) ${arm(scope)}`,
  scope => `if (${flag(scope)}) ${arm(scope)} else ${arm(scope)}`,
  scope => `if (${flag(scope)}) ${block(scope)} else if (${expression(scope)}) ${block(scope)} else ${arm(scope)}`,
  loop, loop, cases, attempt, labelled, sloppy,
]

export function statement(scope) {
  scope.program.budget--
  return isDeep(scope, 6) || scope.random.chance(0.5) ? oneOf(scope, SIMPLE) : oneOf(deeper(scope), COMPOUND)
}
