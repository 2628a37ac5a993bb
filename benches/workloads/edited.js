// The next commit of a workload: the same libraries, more code of its own.
import { at, bundle } from './bundle.js'

export function bundleEdited(name) {
  const entry = at('src', `${name}.js`)
  // Imported first, so that it lands above the libraries and shifts their minified names.
  const transform = (code, id) => (id === entry ? { code: `import './lib/new-feature.js';${code}`, map: null } : null)
  return bundle(name, { as: `${name}-edited`, plugins: [{ name: 'edit', transform }] })
}
