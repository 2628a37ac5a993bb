// A Babel plugin. It declares what React Refresh's own plugin has a module call, and has that module accept its changes.
'use strict'

const { HOT_CONTEXT, isFromNpm } = require('../hot.js')

/**
 * The names that a statement exports, each with the variable that it stands for.
 * @param {any} statement
 * @returns {string[]}
 */
function exportsOf({ type, declaration, specifiers = [] }) {
  if (!type.startsWith('Export')) return []
  const declared = (declaration?.declarations ?? [declaration]).map((/** @type {any} */ one) => `${type} ${(one?.id ?? one)?.name}`)
  return [...declared, ...specifiers.map((/** @type {any} */ { local, exported }) => `${local?.name} as ${exported.name}`)]
}

/**
 * @param {any} babel
 * @param {{ runtime: string }} options
 */
module.exports = ({ template, types }, { runtime }) => ({
  name: 'vpt-refresh',
  visitor: {},
  /** @param {{ path: any, opts: { filename: string } }} file */
  post({ path: program, opts: { filename } }) {
    const called = new Set()
    types.traverseFast(program.node, (/** @type {{ callee?: { name?: string } }} */ { callee }) => called.add(callee?.name))
    if (!called.has('$RefreshReg$') && !called.has('$RefreshSig$')) return
    const isModule = program.node.body.some((/** @type {{ type: string }} */ { type }) => /^(Import|Export)/.test(type))
    const source = JSON.stringify(runtime)
    const declarations = template.statements.ast(`
      ${isModule ? `import $vptRefresh from ${source}` : `var $vptRefresh = require(${source})`}
      function $RefreshReg$(type, name) { $vptRefresh.register(type, ${JSON.stringify(`${filename} `)} + name) }
      function $RefreshSig$() { return $vptRefresh.signature() }`)
    program.node.body.unshift(...declarations)
    if (called.has('$RefreshReg$') && !isFromNpm(filename)) {
      const exported = JSON.stringify(program.node.body.flatMap(exportsOf).join())
      program.node.body.push(template.statement.ast(`if (${HOT_CONTEXT}) $vptRefresh.accept(${HOT_CONTEXT}, ${exported})`))
    }
  },
})
