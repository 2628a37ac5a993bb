// Errors for the user, in the layout of the binary's.
'use strict'

const { tr } = require('./language.js')

/**
 * Bundlers print the stack, which would only show where vpt noticed.
 * @param {string} message
 */
function plainError(message) {
  return Object.assign(new Error(message), { stack: message })
}

/**
 * @param {string} problem
 * @param {string} cure
 */
function failure(problem, cure) {
  return plainError(`${tr('error')}: ${problem}\n  = ${tr('help')}: ${cure}`)
}

/** @type {(binary: string, cause: Error) => Error} */
const cannotStart = (binary, cause) => failure(tr('cannot run {binary}: {cause}', { binary, cause: cause.message }), tr('install vpt again'))

module.exports = { cannotStart, failure, plainError }
