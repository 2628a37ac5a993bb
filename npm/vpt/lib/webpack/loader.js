// The code that takes the place of webpack's <script> loader. It ships as the text of this function.
'use strict'

/** @typedef {string | number} ChunkId */
/** @typedef {(globalObject: unknown) => void} Install Hands a chunk's modules to webpack's runtime. */
/** @typedef {[chunks: ChunkId[], load: () => Promise<{ default: Install[] }>]} Group The chunks of one import(). */

/**
 * webpack asks for the chunks of an import() one by one, all in the same tick. Together they tell which import() it is.
 * @param {() => Group[]} getGroups
 * @param {unknown} globalObject
 * @returns {(id: ChunkId) => Promise<void>}
 */
function makeLoader(getGroups, globalObject) {
  const installed = new Set()
  let wanted = new Set()
  return id => {
    const together = wanted.add(id)
    return Promise.resolve().then(() => {
      if (wanted === together) wanted = new Set()
      const group = getGroups().find(([chunks]) => chunks.includes(id) && chunks.every(chunk => together.has(chunk)))
      return group && group[1]().then(loaded => {
        loaded.default.filter(install => !installed.has(install)).forEach(install => {
          installed.add(install)
          install(globalObject)
        })
      })
    })
  }
}

module.exports = { makeLoader }
