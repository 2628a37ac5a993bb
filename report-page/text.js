// Numbers and names as text. Names come from the user's files, so nothing here parses HTML.
/* global WORDS */
/* exported byId, element, exactly, fileCount, packageCount, percent, prose, size, someOf, tr, visible */

/**
 * `english` in the page's language, with each `{name}` filled in.
 * @param {string} english
 * @param {Record<string, string | number>} values
 */
const tr = (english, values = {}) => (WORDS[english] ?? english).replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString('en'))

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id))

/**
 * Spells out control characters, which would hide or reorder the text around them.
 * @param {string} text
 */
const visible = text => text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, char => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag)
  if (className) node.className = className
  node.append(...children.map(child => (typeof child === 'string' ? visible(child) : child)))
  return node
}

/**
 * A sentence of vpt's, in which backticks mark code. So does a flag, which must not break at its hyphens.
 * @param {string} text
 */
const prose = text => text.split(/(`[^`]+`|(?<= )--[a-z-]+(?: 0| URL)?)/).map((part, index) => (index % 2 ? element('code', '', part.replaceAll('`', '')) : part))

/**
 * In units of 1,024, as WeChat counts its limit.
 * @param {number} bytes
 * @returns {string}
 */
function size(bytes) {
  if (bytes < 0) return `−${size(-bytes)}`
  const kb = bytes / 1024
  if (kb < 1) return `${bytes} B`
  return kb < 1000 ? `${kb.toFixed(kb < 100 ? 1 : 0)} KB` : `${(kb / 1024).toFixed(2).replace('.00', '')} MB`
}

/** @param {number} part @param {number} whole */
function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0
  return share > 0 && share < 0.1 ? '<0.1%' : `${share.toFixed(share < 10 ? 1 : 0)}%`
}

/** @param {number} count */
const fileCount = count => (count === 1 ? tr('1 file') : tr('{count} files', { count }))

/** @param {number} count */
const packageCount = count => (count === 1 ? tr('1 package') : tr('{count} packages', { count }))

/** @param {number} count */
const exactly = count => (count === 1 ? tr('1 byte') : tr('{count} bytes', { count }))

/** For where there is no room for a list. @param {string[]} names */
function someOf(names) {
  const first = names.slice(0, 3).join(', ')
  return names.length > 3 ? tr('{first} and {count} more', { first, count: names.length - 3 }) : first
}
