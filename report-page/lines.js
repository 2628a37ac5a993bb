// What the panel is made of: sections, with a line for each thing.
/* global element, fileCount, fillList, prose, showShrunk, size, tr */
/* exported changeLines, line, listOf, note, section, shrunkLine */

/** How many lines of a list show before a click. */
const FIRST_LINES = 4

/**
 * @param {string} title
 * @param {(Node | string)[]} lines
 */
const section = (title, ...lines) => element('section', '', element('h2', '', title), ...lines)

/** @param {string} text */
const note = text => element('p', 'note', ...prose(text))

/**
 * @param {number | undefined} bytes
 * @param {(Node | string)[]} content
 * @param {() => void} [open] makes the line a button
 */
function line(bytes, content, open) {
  const row = element(open ? 'button' : 'p', 'line', element('span', 'size', bytes === undefined ? '' : size(bytes)), element('span', '', ...content))
  if (open) row.onclick = open
  return row
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} toLine
 */
const listOf = (items, toLine, first = FIRST_LINES) => fillList(element('div', ''), items, toLine, first)

/**
 * @param {PlanChange} change
 * @param {() => void} [open]
 */
function changeLines({ bytes, text, edits, pages }, open) {
  /** @type {(title: string, names: string[]) => HTMLElement} */
  const inset = (title, names) => element('details', 'inset', element('summary', 'prose', title), listOf(names, name => element('p', 'note', name), 20))
  const places = edits.map(({ file, line }) => (line === null ? file : `${file}:${line}`))
  return element(
    'div',
    '',
    line(bytes, prose(text), open),
    ...(places.length > 1 ? [inset(tr('Places to edit: {count}', { count: places.length }), places)] : []),
    ...(pages.length ? [inset(tr('Pages that no longer have to move: {count}', { count: pages.length }), pages)] : []),
  )
}

/** @param {Plan} plan @param {PlanShrunk[]} files */
function shrunkLine(plan, files) {
  const saved = files.reduce((sum, file) => sum + file.before - file.after, 0)
  return line(Math.max(saved, 0), [tr('saved in {files}: see before and after', { files: fileCount(files.length) })], () => showShrunk(plan, files))
}
