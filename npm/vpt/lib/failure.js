// Errors for the user, in the layout of the binary's.
'use strict'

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
  return plainError(`error: ${problem}\n  = help: ${cure}`)
}

module.exports = { failure, plainError }
