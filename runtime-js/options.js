// Options that can be registered a second time.

/**
 * The host writes into the options that it is given: each relation gets a `target`, for one. A wrapper of `Component`
 * may too. What the host does not know is the app's own, and stays the same object.
 * @param {any} options
 */
export function copyOf(options) {
  const copy = duplicate(options, 1)
  for (const key of Object.keys(copy || {})) {
    if (/^(relations|properties)$/.test(key)) copy[key] = duplicate(copy[key], 2)
    if (/^(behaviors|data|externalClasses|lifetimes|methods|observers|options|pageLifetimes)$/.test(key)) copy[key] = duplicate(copy[key], 1)
  }
  return copy
}

/**
 * @param {any} value
 * @param {number} depth
 * @returns {any}
 */
export function duplicate(value, depth) {
  if (!depth || !value || typeof value !== 'object') return value
  if (Array.isArray(value)) return value.slice()
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value)
  for (const key of Object.keys(copy)) copy[key] = duplicate(copy[key], depth - 1)
  return copy
}
