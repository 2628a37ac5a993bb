// The move that has probably caused a difference.
'use strict'

const { tr } = require('../language.js')

/** @import Layout from '../runner/layout.js' */
/** @import { Difference, Mismatch, Moves } from './types' */

/** @param {string} file */
const stemOf = file => file.replace(/\.\w+$/, '')

/** @param {string} text */
const wordsOf = text => [...(text.match(/[\p{L}\d_]{2,}/gu) ?? [])]

/**
 * @param {Mismatch} mismatch
 * @param {string} route
 * @param {{ used: Set<string>[], moves: Moves, layout: Layout }} launch `used` are the files that the input and the output have used in it.
 * @returns {Difference['move']}
 */
function blame({ files, input, output }, route, { used: [inInput, inOutput], moves: { moved }, layout }) {
  const all = Object.keys(moved)
  const movedAs = (/** @type {string} */ file) => (Object.hasOwn(moved, file) ? file : all.find(other => stemOf(other) === stemOf(file)))
  const latestFirst = [...inOutput].reverse().filter(file => Object.hasOwn(moved, file))
  const exercised = new Set(latestFirst.map(file => moved[file]))
  const newWord = output === tr('none') ? undefined : wordsOf(output).find(word => !wordsOf(input).includes(word))
  const writers = latestFirst.filter(file => newWord && file.endsWith('.js') && layout.files.has(file) && layout.files.read(file).includes(newWord))
  const file =
    [...files, ...(writers.length === 1 ? writers : []), `${route}.js`].map(movedAs).find(Boolean) ??
    // Failing that, the last moved file that has had a part, or else one that no longer runs.
    latestFirst[0] ??
    all.find(name => inInput.has(moved[name]) && !exercised.has(moved[name]))
  if (!file) return null
  const isOfUnit = /\.(js|ts|json|wxml|wxss|less|s[ac]ss)$/.test(file) && ['wxml', 'js'].every(extension => layout.files.has(`${stemOf(file)}.${extension}`))
  const name = isOfUnit ? stemOf(moved[file]) : moved[file]
  // It goes into a list of globs.
  return { file: name, to: layout.packageOf(file) || 'main', keepInMain: name.replace(/[*?[\]{}]/g, '[$&]') }
}

module.exports = { blame }
