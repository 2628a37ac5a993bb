// A peer: each script to SystemJS with @swc/core. It writes nothing, which is in its favour.
// Usage: node swc.cjs TARGET FILE...
const fs = require('node:fs')
const swc = require('@swc/core')

const [target, ...files] = process.argv.slice(2)
const options = { swcrc: false, inputSourceMap: false, minify: true, jsc: { target, minify: { compress: false, mangle: false } }, module: { type: 'systemjs' } }
for (const file of files) swc.transformSync(fs.readFileSync(file, 'utf8'), options)
