// What the code being generated can see. Few names make for much shadowing, and some are those that a tool would pick.
export const VALUES = ['a', 'b', 'e', 't', 'n', 'v', '$', '_', 'wx', 'Error']
export const FUNCTIONS = ['f', 'g', 'h', 'r', '$$', '$_']

/** Ends a statement, until the spelling is chosen. */
export const END = '¶'

/**
 * A binding is { name, kind, type, owner, declared }. Values only ever hold numbers or undefined, since the text of a
 * function, which hotcode does change, must not reach the trace.
 */
export const withBindings = (scope, bindings) => ({ ...scope, names: new Map([...scope.names, ...bindings.map(binding => [binding.name, binding])]) })

export const parameter = (scope, name, kind = 'param') => ({ name, kind, type: 'value', owner: scope.owner, declared: true })

/** A visible binding that passes `test`. Now and then it is one in its dead zone. */
export function choose(scope, test) {
  const { pick, chance } = scope.random
  const isSafe = ({ declared, kind, owner }) => declared || kind === 'var' || kind === 'function' || owner !== scope.owner
  const all = [...scope.names.values()].filter(test)
  return pick(chance(0.04) ? all : all.filter(isSafe))
}

/** Calls one of `makers` at random, until one gives something. */
export function oneOf(scope, makers) {
  for (;;) {
    const made = scope.random.pick(makers)(scope)
    if (made) return made
  }
}

export const deeper = scope => ({ ...scope, depth: scope.depth + 1 })
export const isDeep = (scope, limit) => scope.depth >= limit || scope.program.budget <= 0

/** A test of the input. Training leaves every bit clear. */
export const flag = ({ random }) => `${random.chance(0.3) ? '!' : ''}bit(${random.below(6)})`

/** Puts `value` in the trace, and evaluates to it. Padding makes the code around it worth moving. */
export const logged = (scope, value, padding = 0) => `log(${++scope.program.sites}, ${value}${padding ? `, '${'é-'.repeat(padding)}'` : ''})`
