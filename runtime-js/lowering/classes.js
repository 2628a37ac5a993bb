// Fields, static blocks and private methods. Each is written as a method of its class under a new symbol, so that
// `this`, `super` and the class's name mean what they did. Those methods are taken off before any code can see them.
import { mustBeNew } from './private.js'

/** @typedef {ReturnType<typeof import('./private.js').privateMethod>} PrivateMethod */
/** @typedef {{ run: (key: PropertyKey) => void, key: PropertyKey }} Step */

/** Converts a computed key once, so that it can be used twice. @param {any} key */
export function propertyKey(key) {
  return Reflect.ownKeys({ [key]: 0 })[0]
}

/** @param {object} target @param {PropertyKey} key @param {unknown} [value] */
export function defineField(target, key, value) {
  Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true })
}

/**
 * The same, and much faster, for an object that cannot be a proxy.
 * @param {any} target @param {PropertyKey} key @param {unknown} [value]
 */
export function defineOrdinaryField(target, key, value) {
  if (key in target) defineField(target, key, value)
  else target[key] = value
}

/** Names a function as a property with this key would. @param {Function} target @param {any} key */
function setName(target, key) {
  Object.defineProperty(target, 'name', { value: { [key]() {} }[key].name, configurable: true })
}

/** What a class gives to each instance, or to itself. */
class Members {
  constructor() {
    /** @type {Step[]} */
    this.steps = []
    /** Those that have the private methods, if there are any. @type {WeakSet<object> | undefined} */
    this.owners = undefined
  }

  /** @param {object} object */
  giveTo(object) {
    const { owners, steps } = this
    if (owners) {
      mustBeNew(owners, object)
      owners.add(object)
    }
    for (let index = 0; index < steps.length; index++) steps[index].run.call(object, steps[index].key)
    return object
  }
}

/** One for each time that a class is made. @param {PropertyKey} [name] what its position calls a class with no name */
export function classMaker(name) {
  /** The key of the computed field that each step begins with. @type {Map<symbol, PropertyKey>} */
  const keys = new Map()
  /** @type {Set<PrivateMethod>} */
  const methods = new Set()
  const ofInstance = new Members()
  const ofClass = new Members()

  /** @param {Function} made @param {symbol} symbol */
  function takeOff(made, symbol) {
    const home = Object.getOwnPropertyDescriptor(made, symbol) ? made : made.prototype
    const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(home, symbol))
    delete home[symbol]
    return { descriptor, members: home === made ? ofClass : ofInstance }
  }

  return {
    /** The symbol for a run of fields, or for a static block. @param {unknown} [key] */
    step(key) {
      const symbol = Symbol()
      keys.set(symbol, propertyKey(key))
      return symbol
    },
    /** @param {PrivateMethod} method */
    method(method) {
      methods.add(method)
      return method.symbol
    },
    /** @param {object} instance */
    init: instance => ofInstance.giveTo(instance),
    /** @param {Function} made */
    finish(made) {
      const own = Object.getOwnPropertyDescriptor(made, 'name')
      const hasStaticName = own && typeof own.value !== 'string'
      if (name !== undefined && !hasStaticName) setName(made, name)
      methods.forEach(method => {
        const { descriptor, members } = takeOff(made, method.symbol)
        if (descriptor.value) setName(descriptor.value, method.name)
        method.descriptor = descriptor
        method.owners = members.owners = members.owners || new WeakSet()
      })
      keys.forEach((key, symbol) => {
        const { descriptor, members } = takeOff(made, symbol)
        members.steps.push({ run: descriptor.value, key })
      })
      return ofClass.giveTo(made)
    },
  }
}
