// The error of a block that training never ran.

/**
 * Logs before anyone can catch it, so that no miss is silent.
 * @param {number} id
 * @param {string} what
 */
export function reportMiss(id, what) {
  const error = /** @type {HotcodeError} */ (
    new Error(`hotcode block ${id} ${what}; see \`vpt hotcode explain ${id}\``)
  )
  error.name = 'HotcodeError'
  error.id = id
  console.error(error)
  return error
}
