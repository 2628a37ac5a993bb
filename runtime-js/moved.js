// What moved functions need in order to behave as they did.

export const helpers = {
  /**
   * A variable that stayed behind, as something that can be read and assigned.
   * @param {() => unknown} get
   * @param {(value: unknown) => void} set
   */
  ref: (get, set) => ({
    get v() {
      return get()
    },
    set v(value) {
      set(value)
    },
  }),

  /**
   * The callee of `super.m()`.
   * @param {unknown} method
   * @param {unknown} receiver
   */
  method: (method, receiver) =>
    typeof method === 'function' ? (/** @type {unknown[]} */ ...args) => Reflect.apply(method, receiver, args) : method,

  /**
   * An async function moves as a generator, and its stub does each `await`. So no promise is added to the chain.
   * The stub calls `n`, awaits `v`, and puts the result in `v` or the error in `e`.
   * @param {(...args: unknown[]) => Generator} body
   */
  steps:
    body =>
    (/** @type {unknown[]} */ ...args) => {
      const generator = body(...args)
      return {
        /** @type {unknown} */
        v: undefined,
        /** @type {[unknown] | undefined} */
        e: undefined,
        n() {
          const { value, done } = this.e ? generator.throw(this.e[0]) : generator.next(this.v)
          this.v = value
          this.e = undefined
          return !done
        },
      }
    },
}
