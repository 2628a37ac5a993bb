// A Babel plugin. A framework's preset turns import() into require(), so the calls go under another name until it has run.
'use strict'

const DISGUISE = '__vptImport'

/** @typedef {{ type: string, callee?: { type: string, name?: string } }} Node */
/** @typedef {{ ast: Node }} File */

/** @param {{ types: { traverseFast(root: Node, visit: (node: Node) => void): void } }} babel */
module.exports = ({ types }) => ({
  name: 'vpt-keep-import',
  visitor: {},
  /** @param {File} file */
  pre({ ast }) {
    types.traverseFast(ast, ({ callee }) => {
      if (callee?.type === 'Import') Object.assign(callee, { type: 'Identifier', name: DISGUISE })
    })
  },
  /** @param {File} file */
  post({ ast }) {
    types.traverseFast(ast, ({ callee }) => {
      if (callee?.name === DISGUISE) callee.type = 'Import'
    })
  },
})
