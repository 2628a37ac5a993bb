// What WeChat's `Component()` and `Behavior()` do to the options that they are given.
import path from 'node:path'

/** Not a plain object, as WeChat's is not: code that copies options must pass it on as it is. */
class Behavior {}

/** Runs the `definitionFilter` of each behavior of `options`, and returns those filters. */
function filter(options) {
  const filters = Array.from(options.behaviors ?? [], behavior => behavior?.definitionFilter).filter(Boolean)
  for (const run of filters) run(options)
  return filters
}

export function defineBehavior(options) {
  const behavior = Object.assign(new Behavior(), options), inherited = filter(behavior), own = behavior.definitionFilter
  if (own) behavior.definitionFilter = fields => own(fields, inherited)
  return behavior
}

/** Writes into the options of the component at `name`. A relation's object that two components share keeps the target of the first. */
export function completeOptions(name, options) {
  filter(options)
  for (const [key, relation] of Object.entries(options.relations ?? {})) {
    relation.target ??= path.posix.resolve('/', path.posix.dirname(name), key).slice(1)
  }
}
