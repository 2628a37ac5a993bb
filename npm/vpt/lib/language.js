// The language of the package's own messages, chosen as the binary chooses it.
'use strict'

/** @type {boolean | undefined} */
let speaksChinese

// The system's language takes a while to find, and most builds have nothing to say.
const isChinese = () => (speaksChinese ??= /^zh(?![a-z])/i.test(process.env.VPT_LANG || Intl.DateTimeFormat().resolvedOptions().locale))

/**
 * `english` in the user's language, with each `{name}` filled in.
 * @param {string} english
 * @param {Record<string, any>} values
 */
function tr(english, values = {}) {
  /** @type {Record<string, string>} */
  const words = isChinese() ? require('./zh.json') : {}
  return (words[english] ?? english).replace(/\{(\w+)\}/g, (_, name) => String(values[name]))
}

module.exports = { isChinese, tr }
