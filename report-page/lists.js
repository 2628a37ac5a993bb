// The text around the treemap: the totals, the lists and the tooltip.
/* global count, element, lineage, percent, size, visible */
/* exported describe, fillList, importRow, tileRow, totals */

const ROWS_AT_ONCE = 100
const PACKAGE_KINDS = { main: 'main package', user: 'your subpackage', pages: 'subpackage of moved pages', independent: 'independent subpackage', workers: 'workers', generated: 'generated subpackage' }
const TILE_KINDS = { app: 'app', package: 'package', chunk: 'chunk', file: 'file', npm: 'npm package', source: 'source file', rest: 'code of no known source' }

/** @param {Plan} plan */
function totals(plan) {
  const main = plan.packages.find(home => home.kind === 'main')?.bytes ?? 0
  const needed = plan.imports.reduce((sum, call) => sum + call.neededBytes, 0)
  const downloaded = plan.imports.reduce((sum, call) => sum + call.downloadedBytes, 0)
  const figures = [
    ['Total', `${size(plan.totalBytes)} in ${count(plan.packages.length, 'package')}`],
    ['Main package', `${size(main)} of ${size(plan.limit)}`],
  ]
  if (downloaded) figures.push(['Mean import()', `needs ${size(Math.round(needed / plan.imports.length))}, gets ${size(Math.round(downloaded / plan.imports.length))}`])
  return figures.map(([term, value]) => element('div', '', element('dt', '', term), element('dd', '', value)))
}

/**
 * Shows `items` a hundred at a time, so that a long list costs no more than a short one.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} toRow
 */
function fillList(list, items, toRow) {
  /** @param {number} from */
  function extend(from) {
    const to = from + ROWS_AT_ONCE, rows = items.slice(from, to).map(toRow)
    list.append(...rows)
    if (from) rows[0].focus()
    if (to >= items.length) return
    const more = list.appendChild(element('button', 'note', `Show more (${count(items.length - to, 'row')} left)`))
    more.onclick = () => {
      more.remove()
      extend(to)
    }
  }
  list.replaceChildren(items.length ? '' : element('p', 'note', 'None'))
  list.scrollTop = 0
  extend(0)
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
  const row = barRow(tile.name, aside, size(tile.bytes), [[tile.bytes / full, `oklch(0.7 0.135 ${tile.hue})`]])
  row.classList.toggle('over', tile.kind === 'package' && tile.bytes > full)
  row.title = visible(tile.path)
  return row
}

/** @param {PlanImport} call @param {number} full the bytes of a full bar */
function importRow(call, full) {
  const { target, importers, neededBytes: needed, downloadedBytes: downloaded } = call
  const row = barRow(target.slice(target.lastIndexOf('/') + 1), '', `${size(needed)} / ${size(downloaded)}`, [
    [Math.min(needed, downloaded) / full, 'var(--needed)'],
    [Math.max(downloaded - needed, 0) / full, 'var(--extra)'],
  ])
  row.title = visible(`${target}, imported by ${someOf(importers)}`)
  return row
}

/** @param {string[]} names */
const someOf = names => names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '')

/** The lines of a tooltip. @param {Tile} tile @param {Plan} plan */
function describe(tile, plan) {
  const home = /** @type {PlanPackage} */ (tile.package), lines = []
  if (tile.kind === 'package') {
    const routes = Object.keys(plan.preloads).filter(route => plan.preloads[route].includes(home.name))
    lines.push(`${size(tile.bytes)} · ${percent(tile.bytes, plan.limit)} of the limit`, `${PACKAGE_KINDS[home.kind]} · ${count(home.files.length, 'file')}`)
    if (routes.length) lines.push(`preloaded by ${someOf(routes)}`)
  } else {
    const within = lineage(tile).slice(1, -1).map(outer => outer.name).join(' › ')
    const callers = tile.kind === 'chunk' ? plan.imports.filter(call => call.modules.some(id => id === tile.file?.module)) : []
    lines.push(`${size(tile.bytes)} · ${percent(tile.bytes, home.bytes)} of its package`, `${TILE_KINDS[tile.kind]} in ${within}`)
    if (callers.length) lines.push(`needed by ${count(callers.length, 'import() call')}: ${someOf(callers.map(call => call.target))}`)
  }
  return [element('b', '', tile.path), ...lines.map(line => element('p', '', line))]
}
