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
 * Names a class or function as a property with this key would.
 * @param {Function} target
 * @param {any} key
 */
export function setName(target, key) {
  return Object.defineProperty(target, 'name', { value: { [key]() {} }[key].name, configurable: true })
}

/** The right side of `#name in`. @param {unknown} value */
export function mustBeObject(value) {
  if (Object(value) !== value) throw new TypeError("the right side of 'in' must be an object")
  return value
}

/** Converts a computed key once, so that it can be used twice. @param {any} key */
export function propertyKey(key) {
  return Reflect.ownKeys({ [key]: 0 })[0]
}

/**
 * The callee of `(a?.b)()`, with its receiver.
 * @param {unknown} receiver
 * @param {unknown} method
 */
export function withReceiver(receiver, method) {
  if (typeof method !== 'function') return method
  return (/** @type {unknown[]} */ ...args) => Reflect.apply(method, receiver, args)
}
