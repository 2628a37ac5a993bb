// Helpers for the syntax that vpt lowers itself, and for what it mends. They ship beside swc's, and only if used.
// Being here also keeps them clear of any `BigInt`, `RegExp` or `Object` that a chunk declares.

/** @param {string} digits */
export function bigInt(digits) {
  // @ts-expect-error -- as new as the literal that it stands for
  return BigInt(digits)
}

/**
 * @param {string} source
 * @param {string} flags
 */
export function regExp(source, flags) {
  return new RegExp(source, flags)
}

/**
 * @param {Function} constructor
 * @param {string} name
 */
export function nameClass(constructor, name) {
  Object.defineProperty(constructor, 'name', { value: name, configurable: true })
}

/** Converts a computed key once, so that it can be used twice. @param {any} key */
export function propertyKey(key) {
  return Reflect.ownKeys({ [key]: 0 })[0]
}

/**
 * The callee of `(a?.b)()`, with its receiver.
 * @param {unknown} method
 * @param {unknown} receiver
 */
export function withReceiver(method, receiver) {
  if (typeof method !== 'function') return method
  return (/** @type {unknown[]} */ ...args) => Reflect.apply(method, receiver, args)
}
