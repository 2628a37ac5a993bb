// `using` and `await using`. A scope with them becomes a `try`, whose `finally` runs `dispose` of one of these.

/** A client that is too old for a well-known symbol may have the polyfills' one. @param {string} name */
function wellKnown(name) {
  return /** @type {any} */ (Symbol)[name] || Symbol.for(`Symbol.${name}`)
}

/** @param {unknown} error @param {unknown} suppressed */
function suppressedError(error, suppressed) {
  // @ts-expect-error -- as new as `using`
  if (typeof SuppressedError === 'function') return new SuppressedError(error, suppressed)
  return Object.assign(new Error('an error was suppressed during disposal'), { name: 'SuppressedError', error, suppressed })
}

/**
 * @param {any} value
 * @param {boolean} isAsync
 * @returns {() => unknown}
 */
function disposerOf(value, isAsync) {
  if (Object(value) !== value) throw new TypeError('using takes an object, null or undefined')
  const asyncMethod = isAsync ? value[wellKnown('asyncDispose')] : undefined
  const hasAsyncMethod = asyncMethod !== undefined && asyncMethod !== null
  const method = hasAsyncMethod ? asyncMethod : value[wellKnown('dispose')]
  if (typeof method !== 'function') throw new TypeError('the object is not disposable')
  const dispose = () => Reflect.apply(method, value, [])
  // What a synchronous method returns is not awaited.
  return isAsync && !hasAsyncMethod ? async () => void dispose() : dispose
}

export function resources() {
  /** @type {{ dispose?: () => unknown, isAsync: boolean }[]} */
  const held = []
  /** @type {{ error: unknown } | undefined} */
  let failure

  /** @param {unknown} error */
  function fail(error) {
    failure = { error: failure ? suppressedError(error, failure.error) : error }
  }

  return {
    fail,
    /** @param {unknown} value */
    use(value, isAsync = false) {
      held.push({ dispose: value === null || value === undefined ? undefined : disposerOf(value, isAsync), isAsync })
      return value
    },
    /** Yields what the scope must await, and throws at the end if anything has failed. */
    *dispose() {
      // However many of its resources are null, a scope awaits once for them, and only if it has not yet.
      let owesAwait = false, hasAwaited = false
      for (const { dispose, isAsync } of held.reverse()) {
        if (!isAsync && dispose && owesAwait && !hasAwaited) {
          owesAwait = false
          yield
        }
        if (!dispose) {
          owesAwait = owesAwait || isAsync
          continue
        }
        try {
          const result = dispose()
          hasAwaited = hasAwaited || isAsync
          if (isAsync) yield result
        } catch (error) {
          fail(error)
        }
      }
      if (owesAwait && !hasAwaited) yield
      if (failure) throw failure.error
    },
  }
}
