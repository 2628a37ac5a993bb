// What has been shrunk or dropped, in a dialog over the page, with the pictures that have lost quality.
/* global byId, element, fillList, size, tr */
/* exported WAYS, showShrunk */

/** @type {Record<string, string>} */
const WAYS = {
  exact: tr('same pixels'),
  lossy: tr('lossy'),
  font: tr('smaller font'),
  minified: tr('minified'),
  sharedRules: tr('shared rules'),
  brotli: '.wasm.br',
  droppedRules: tr('rules dropped'),
  dropped: tr('dropped'),
  cdn: tr('on the CDN'),
}

/** @param {string} url @param {string} caption */
function picture(url, caption) {
  const image = Object.assign(element('img', ''), { src: url, alt: caption, loading: 'lazy' })
  return element('figure', '', image, element('figcaption', '', caption))
}

/** @param {string} title @param {string[]} names */
const droppedList = (title, names) => element('details', '', element('summary', '', title), element('p', 'prose', names.join(', ')))

/** @param {PlanShrunk} file @param {Plan} plan */
function shrunkRow({ path, before, after, ways, url, droppedSelectors }, plan) {
  const how = ways.map(way => WAYS[way]).join(', ')
  const row = element('article', '', element('h3', '', path), element('p', 'note', `${size(before)} → ${size(after)} · ${how}`))
  row.tabIndex = -1
  const both = plan.pictures?.find(each => each.path === path)
  const captions = [tr('Before, {size}', { size: size(before) }), tr('After, {size}', { size: size(after) })]
  if (both) row.append(element('div', 'pair', picture(both.before, captions[0]), picture(both.after, captions[1])))
  if (url) row.append(element('p', 'prose', url))
  if (droppedSelectors) row.append(droppedList(tr('Selectors dropped: {count}', { count: droppedSelectors.length }), droppedSelectors))
  return row
}

/** @param {Plan} plan @param {PlanShrunk[]} files */
function showShrunk(plan, files) {
  const list = byId('shrunk-files')
  fillList(list, files, file => shrunkRow(file, plan))
  if (plan.droppedGlyphs.length && files === plan.shrunk) list.prepend(droppedList(tr('Glyphs dropped: {count}', { count: plan.droppedGlyphs.length }), plan.droppedGlyphs))
  const dialog = /** @type {HTMLDialogElement} */ (byId('shrunk'))
  dialog.showModal()
}
