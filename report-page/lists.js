// The text around the treemap: the totals, the lists and the tooltip.
/* global element, exactly, fileCount, lineage, packageCount, percent, size, someOf, tr, visible */
/* exported PACKAGE_KINDS, againstLimit, describe, fillList, importRow, tileRow, totals */

const ROWS_AT_ONCE = 100

const PACKAGE_KINDS = {
  main: tr('main package'),
  user: tr('your subpackage'),
  independent: tr('your independent subpackage'),
  workers: tr('workers'),
  pages: tr('made by vpt, for pages'),
  generated: tr('made by vpt, for lazy code'),
}

const TILE_KINDS = { chunk: tr('script'), file: tr('file'), npm: tr('npm package'), source: tr('source file'), rest: tr('code of no known source') }

/** @param {PlanPackage} home */
const isOver = ({ bytes, limit }) => limit !== null && bytes > limit

/** Near the limit, rounded sizes would hide which side of it the package is on. @param {PlanPackage} home */
function againstLimit({ bytes, limit }) {
  if (limit === null) return size(bytes)
  if (bytes > limit) return tr('{bytes} over {limit}', { bytes: exactly(bytes - limit), limit: size(limit) })
  if (bytes > 0.99 * limit) return tr('{bytes} under {limit}', { bytes: exactly(limit - bytes), limit: size(limit) })
  return tr('{size} of {limit}', { size: size(bytes), limit: size(limit) })
}

/** @param {Plan} plan */
function totals(plan) {
  /** @param {string} term @param {string} value */
  const figure = (term, value, className = '') => element('div', className, element('dt', '', term), element('dd', '', value))
  const [main, ...others] = plan.packages
  const needed = plan.imports.reduce((sum, call) => sum + call.neededBytes, 0)
  const downloaded = plan.imports.reduce((sum, call) => sum + call.downloadedBytes, 0)
  const figures = [
    figure(tr('Total'), tr('{size} in {packages}', { size: size(plan.totalBytes), packages: packageCount(plan.packages.length) })),
    figure(tr('Main package'), againstLimit(main), isOver(main) ? 'over' : ''),
    ...others.filter(isOver).slice(0, 2).map(home => figure(home.name, againstLimit(home), 'over')),
  ]
  const mean = (/** @type {number} */ bytes) => size(Math.round(bytes / plan.imports.length))
  if (downloaded) figures.push(figure(tr('Mean import()'), tr('needs {needed}, gets {downloaded}', { needed: mean(needed), downloaded: mean(downloaded) })))
  return figures
}

/**
 * Shows the `first` few of `items`, and then a hundred more at each click, so that a long list costs no more than a short one.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} toRow
 */
function fillList(list, items, toRow, first = ROWS_AT_ONCE) {
  /** @param {number} to */
  function moreButton(to) {
    const more = element('button', 'note', tr('and {count} more', { count: items.length - to }))
    more.onclick = () => {
      const rows = rowsOf(to, to + ROWS_AT_ONCE)
      more.replaceWith(...rows)
      if (rows[0].tabIndex < 0) rows[0].tabIndex = -1
      rows[0].focus()
    }
    return more
  }
  /** @type {(from: number, to: number) => HTMLElement[]} */
  const rowsOf = (from, to) => [...items.slice(from, to).map(toRow), ...(to < items.length ? [moreButton(to)] : [])]
  list.replaceChildren(...rowsOf(0, first))
  list.scrollTop = 0
  return list
}

/**
 * @param {string} name
 * @param {string} aside
 * @param {string} figure
 * @param {[share: number, colour: string][]} segments
 */
function barRow(name, aside, figure, segments) {
  const bar = element('span', 'bar')
  for (const [share, background] of segments) Object.assign(bar.appendChild(element('span', '')).style, { width: `${100 * share}%`, background })
  return element('button', 'row', element('span', 'name', name, element('small', '', aside)), element('span', 'size', figure), bar)
}

/** @param {Tile} tile @param {number} full the bytes of a full bar @param {string} aside */
function tileRow(tile, full, aside) {
  const over = tile.kind === 'package' && tile.package && isOver(tile.package) ? tile.package : undefined
  const row = barRow(tile.name, aside, over ? againstLimit(over) : size(tile.bytes), [[tile.bytes / full, over ? 'var(--over)' : `oklch(0.7 0.135 ${tile.hue})`]])
  row.classList.toggle('over', Boolean(over))
  row.title = visible(tile.path)
  return row
}

/** @param {PlanImport} call @param {number} full the bytes of a full bar */
function importRow(call, full) {
  const { target, importers, neededBytes: needed, downloadedBytes: downloaded } = call
  const row = barRow(target, '', `${size(needed)} / ${size(downloaded)}`, [
    [Math.min(needed, downloaded) / full, 'var(--needed)'],
    [Math.max(downloaded - needed, 0) / full, 'var(--extra)'],
  ])
  row.title = visible(tr('{target}, imported by {importers}', { target, importers: someOf(importers) }))
  return row
}

/** The lines of a tooltip. @param {Tile} tile @param {Plan} plan */
function describe(tile, plan) {
  const home = /** @type {PlanPackage} */ (tile.package), lines = []
  if (tile.kind === 'package' || tile.kind === 'app') {
    const routes = Object.keys(plan.preloads).filter(route => plan.preloads[route].includes(home.name))
    lines.push(againstLimit(home), `${PACKAGE_KINDS[home.kind]} · ${fileCount(home.files.length)}`)
    if (routes.length) lines.push(tr('preloaded by {routes}', { routes: someOf(routes) }))
  } else {
    const within = lineage(tile).slice(1, -1).map(outer => outer.name).join(' › ')
    const callers = tile.kind === 'chunk' ? plan.imports.filter(call => call.modules.some(id => id === tile.file?.module)) : []
    lines.push(tr('{size} · {share} of its package', { size: size(tile.bytes), share: percent(tile.bytes, home.bytes) }))
    lines.push(tr('{kind} in {within}', { kind: TILE_KINDS[tile.kind], within }))
    if (callers.length) lines.push(tr('needed by the import() of {targets}', { targets: someOf(callers.map(call => call.target)) }))
  }
  return [element('b', '', tile.path), ...lines.map(line => element('p', '', line))]
}
