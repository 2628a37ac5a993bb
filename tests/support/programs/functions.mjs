// Random functions, objects and classes. A flavour is '', 'async', '*' or 'async*'.
import { args, expression, leaf } from './expressions.mjs'
import { END, VALUES, choose, flag, logged, parameter, withBindings } from './scope.mjs'
import { body } from './statements.mjs'

const padding = ({ random }) => (random.chance(0.8) ? 40 : 0)
const prefix = flavour => flavour.replace('async', 'async ')

function enter(scope, flavour, traits) {
  scope.program.budget -= 2
  return { ...scope, depth: scope.depth + 1, owner: {}, labels: [], canBreak: false, canContinue: false, canReturn: true, isAsync: flavour.includes('async'), isGenerator: flavour.includes('*'), ...traits }
}

const OWN = { hasThis: true, hasArguments: true, hasNewTarget: true, hasSuper: false, hasPrivate: false }

/** Returns the text of a parameter list, and the scope that it makes. */
function parameters(scope, count = scope.random.below(4)) {
  const { shuffle, chance } = scope.random
  const bindings = shuffle(VALUES).slice(0, count).map(name => ({ ...parameter(scope, name), declared: false }))
  const inner = withBindings(scope, bindings)
  const texts = bindings.map(binding => {
    const value = () => expression({ ...inner, depth: inner.depth + 2, isAsync: false, isGenerator: false, isSloppy: false })
    const text = chance(0.15) ? `${binding.name} = ${value()}` : chance(0.08) ? `{ z: ${binding.name} = ${value()} } = {}` : binding.name
    binding.declared = true
    return text
  })
  return [`(${[...texts, ...(count !== 1 && chance(0.1) ? ['...rest'] : [])].join(', ')})`, inner]
}

/** Parameters and a body. `first` makes the statement that starts it. */
function signed(scope, { count, first = () => '' } = {}) {
  const [list, inner] = parameters(scope, count)
  const directive = /^[\w$(), ]*$/.test(list) && scope.random.chance(0.1) ? `'use strict'${END}` : ''
  return [list, `{ ${directive}${logged(scope, 0, padding(scope))}${END}${body({ ...inner, isSloppy: scope.isSloppy && !directive }, { first })}}`]
}

export const functionOf = (scope, name, flavour) =>
  `${flavour.includes('async') ? 'async ' : ''}function${flavour.includes('*') ? '*' : ''} ${name}${signed(enter(scope, flavour, OWN)).join(' ')}`

export function arrow(scope, flavour) {
  const entered = enter(scope, flavour)
  if (scope.random.chance(0.5)) return prefix(flavour) + signed(entered).join(' => ')
  const [list, inner] = parameters(entered)
  return `${prefix(flavour)}${list} => ${logged(inner, expression(inner), padding(scope))}`
}

/** Every object and class has some of the same members, so that any use fits any of them. */
function members(scope, flavour, traits) {
  const member = (head, kind, options) => () => head + signed(enter(scope, kind, { ...OWN, hasSuper: true, ...traits }), options).join(' ')
  const getter = () => `get q() { ${logged(scope, 0, padding(scope))}${END}${body(enter(scope, '', { ...OWN, hasSuper: true, ...traits }))}}`
  const optional = [member(prefix(flavour) + scope.random.pick(['k', `['k']`]), flavour), getter, member('set q', '', { count: 1 })]
  return [member('m', ''), ...optional.filter(() => scope.random.chance(0.6))].map(make => make())
}

export const objectOf = (scope, flavour) => `{ __proto__: Base.prototype, p: ${leaf(scope)}, ${members(scope, flavour).join(', ')} }`

export function classOf(outer, name, flavour) {
  const scope = { ...outer, isSloppy: false }
  const { chance, pick } = scope.random
  const parent = chance(0.75) && (choose(scope, each => each.type === 'class' && each.declared && each.flavour === flavour)?.name ?? 'Base')
  const hasPrivate = chance(0.3)
  const field = traits => enter(scope, '', { ...OWN, hasArguments: false, hasSuper: true, canReturn: false, ...traits })
  const first = inner => {
    if (!parent) return ''
    const call = () => `super${args({ ...inner, hasThis: chance(0.05), hasSuper: false, hasPrivate: false })}`
    return pick([() => call() + END, () => call() + END, () => `if (${flag(scope)}) ${call()}${END}else ${call()}${END}`, () => `(() => ${logged(scope, `void ${call()}`, 40)})()${END}`])()
  }
  const parts = [
    hasPrivate && `#s = ${leaf(field())};`,
    chance(0.5) && `p = ${logged(scope, expression(field({ hasPrivate })))};`,
    chance(0.2) && `m = ${arrow(field({ hasPrivate }), '')};`,
    chance(0.7) && 'constructor' + signed(enter(scope, '', { ...OWN, hasSuper: true, hasPrivate, canReturn: !parent }), { first }).join(' '),
    ...members(scope, flavour, { hasPrivate }),
    `static m${signed(enter(scope, '', { ...OWN, hasSuper: true })).join(' ')}`,
    chance(0.15) && `static { try { ${body(field())}} catch (error) { fail(error) } }`,
  ]
  return `class ${name} ${parent ? `extends ${parent} ` : ''}{ ${parts.filter(Boolean).join('\n')} }`
}
