// What the plugins share for hot reload.
'use strict'

/** A bundler would make `import.meta.hot` undefined. The binary knows this variable, and leaves it out if hot reload is off. */
const HOT_CONTEXT = '$vptHot'

const DEFINITION = { 'import.meta.hot': HOT_CONTEXT }

/** @param {string} id */
const isFromNpm = id => /(^|[\\/])node_modules[\\/]/.test(id)

module.exports = { DEFINITION, HOT_CONTEXT, isFromNpm }
