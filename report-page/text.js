// Numbers and names as text. Names come from the user's files, so nothing here parses HTML.
/* exported byId, count, element, exactly, percent, size, visible */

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
 * In units of 1,024, as WeChat counts its limit.
 * @param {number} bytes
 */
function size(bytes) {
  const kb = bytes / 1024
  if (kb < 1) return `${bytes} B`
  return kb < 1000 ? `${kb.toFixed(kb < 100 ? 1 : 0)} KB` : `${(kb / 1024).toFixed(2).replace('.00', '')} MB`
}

/** @param {number} part @param {number} whole */
function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0
  return share > 0 && share < 0.1 ? '<0.1%' : `${share.toFixed(share < 10 ? 1 : 0)}%`
}

/** @param {number} n @param {string} one @param {string} many */
const count = (n, one, many = `${one}s`) => `${n.toLocaleString('en')} ${n === 1 ? one : many}`

/** @param {number} bytes */
const exactly = bytes => count(bytes, 'byte')
