// Private names. `o.#x` becomes `x.get(o)`, where `x` is one of the objects here.

/** @returns {never} */
function notAMember() {
  throw new TypeError('the object has no such private field or method')
}

/** What `o.#x` becomes where it is written to, as in `o.#x += 1` or `[o.#x] = list`. */
class PrivateTarget {
  /**
   * @param {{ get(object: object): unknown, set(object: object, value: unknown): unknown }} member
   * @param {object} object
   */
  constructor(member, object) {
    this.member = member
    this.object = object
  }

  get value() {
    return this.member.get(this.object)
  }

  set value(value) {
    this.member.set(this.object, value)
  }
}

/** @param {unknown} value the right side of `#x in` */
function mustBeObject(value) {
  if (Object(value) !== value) throw new TypeError("the right side of 'in' must be an object")
  return /** @type {object} */ (value)
}

/** @param {{ has(object: object): boolean }} owners @param {object} object */
export function mustBeNew(owners, object) {
  if (owners.has(object)) throw new TypeError('the object already has the private members of this class')
}

export function privateField() {
  /** @type {WeakMap<object, unknown>} */
  const values = new WeakMap()
  const field = {
    /** @param {object} object @param {unknown} [value] */
    add(object, value) {
      mustBeNew(values, object)
      values.set(object, value)
    },
    /** @param {object} object */
    get(object) {
      const value = values.get(object)
      return value !== undefined || values.has(object) ? value : notAMember()
    },
    /** @param {object} object @param {unknown} value */
    set(object, value) {
      if (!values.has(object)) notAMember()
      values.set(object, value)
      return value
    },
    /** @param {unknown} value */
    has: value => values.has(mustBeObject(value)),
    /** @param {object} object @returns {PrivateTarget} */
    at: object => new PrivateTarget(field, object),
  }
  return field
}

/** A method, or a getter and a setter. Its class fills in `owners` and `descriptor`. @param {string} name */
export function privateMethod(name) {
  const method = {
    name,
    symbol: Symbol(name),
    /** @type {WeakSet<object>} */
    owners: new WeakSet(),
    /** @type {PropertyDescriptor} */
    descriptor: {},
    /** @param {object} object @returns {unknown} */
    get(object) {
      if (!method.owners.has(object)) notAMember()
      const { value, get } = method.descriptor
      if (!value && !get) throw new TypeError(`${name} has no getter`)
      return get ? get.call(object) : value
    },
    /** @param {object} object @param {unknown} value */
    set(object, value) {
      if (!method.owners.has(object)) notAMember()
      if (!method.descriptor.set) throw new TypeError(`${name} is read-only`)
      method.descriptor.set.call(object, value)
      return value
    },
    /** @param {unknown} value @returns {boolean} */
    has: value => method.owners.has(mustBeObject(value)),
    /** @param {object} object @returns {PrivateTarget} */
    at: object => new PrivateTarget(method, object),
  }
  return method
}
