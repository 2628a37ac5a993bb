// What has been shrunk or dropped, in a dialog over the page, with the pictures that have lost quality.
/* global byId, count, element, fillList, size */
/* exported showShrunk */

/** @type {Record<string, string>} */
const WAYS = {
  exact: 'same pixels',
  lossy: 'lossy',
  font: 'smaller font',
  minified: 'minified',
  sharedRules: 'shared rules',
  brotli: '.wasm.br',
  droppedRules: 'rules dropped',
  dropped: 'dropped',
  cdn: 'on the CDN',
}

/** @param {string} url @param {string} caption */
function picture(url, caption) {
  const image = Object.assign(element('img', ''), { src: url, alt: caption, loading: 'lazy' })
  return element('figure', '', image, element('figcaption', '', caption))
}

/** @param {string} noun @param {string[]} names */
const droppedList = (noun, names) => element('details', '', element('summary', '', `${count(names.length, noun)} dropped`), element('p', 'prose', names.join(', ')))

/** @param {PlanShrunk} file @param {Plan} plan */
function shrunkRow({ path, before, after, ways, url, droppedSelectors }, plan) {
  const how = ways.map(way => WAYS[way]).join(', ')
  const row = element('article', '', element('h3', '', path), element('p', 'note', `${size(before)} → ${size(after)} · ${how}`))
  row.tabIndex = -1
  const both = plan.pictures?.find(each => each.path === path)
  if (both) row.append(element('div', 'pair', picture(both.before, `Before, ${size(before)}`), picture(both.after, `After, ${size(after)}`)))
  if (url) row.append(element('p', 'prose', url))
  if (droppedSelectors) row.append(droppedList('selector', droppedSelectors))
  return row
}

/** @param {Plan} plan @param {PlanShrunk[]} files */
function showShrunk(plan, files) {
  const list = byId('shrunk-files')
  fillList(list, files, 'None', file => shrunkRow(file, plan))
  if (plan.droppedGlyphs.length && files === plan.shrunk) list.prepend(droppedList('glyph', plan.droppedGlyphs))
  const dialog = /** @type {HTMLDialogElement} */ (byId('shrunk'))
  dialog.showModal()
}
