// What `import * as` gives a transpiled script: as after the tools, one copy of a CommonJS script's exports.

/** @type {WeakMap<object, object>} */
const namespaces = new WeakMap()

/** @param {any} exported */
export function namespaceOf(exported) {
  if (Object(exported) !== exported) return { default: exported }
  if (exported.__esModule) return exported
  if (!namespaces.has(exported)) namespaces.set(exported, withDefault(exported))
  return namespaces.get(exported)
}

/** @param {any} exported */
function withDefault(exported) {
  /** @type {any} */
  const copy = {}
  for (const key of Object.keys(exported).filter(key => key !== 'default')) {
    const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(exported, key))
    if ('value' in descriptor) copy[key] = descriptor.value
    else Object.defineProperty(copy, key, descriptor)
  }
  copy.default = exported
  return copy
}
