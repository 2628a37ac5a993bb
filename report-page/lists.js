// The text around the treemap: the totals, the lists and the tooltip.
/* global count, element, exactly, lineage, percent, size, visible */
/* exported againstLimit, describe, fillList, importRow, someOf, tileRow, totals */

const ROWS_AT_ONCE = 100
const PACKAGE_KINDS = { main: 'main package', user: 'your subpackage', pages: 'subpackage of moved pages', independent: 'independent subpackage', workers: 'workers', generated: 'generated subpackage' }
const TILE_KINDS = { app: 'app', package: 'package', chunk: 'chunk', file: 'file', npm: 'npm package', source: 'source file', rest: 'code of no known source' }

/** @param {PlanPackage} home */
const isOver = ({ bytes, limit }) => limit !== null && bytes > limit

/** Near the limit, rounded sizes would hide which side of it the package is on. @param {PlanPackage} home */
function againstLimit({ bytes, limit }) {
  if (limit === null) return size(bytes)
  if (bytes > limit) return `${exactly(bytes - limit)} over ${size(limit)}`
  return bytes > 0.99 * limit ? `${exactly(limit - bytes)} under ${size(limit)}` : `${size(bytes)} of ${size(limit)}`
}

/** @param {Plan} plan */
function totals(plan) {
  /** @param {string} term @param {string} value */
  const figure = (term, value, className = '') => element('div', className, element('dt', '', term), element('dd', '', value))
  const [main, ...others] = plan.packages
  const needed = plan.imports.reduce((sum, call) => sum + call.neededBytes, 0)
  const downloaded = plan.imports.reduce((sum, call) => sum + call.downloadedBytes, 0)
  const figures = [
    figure('Total', `${size(plan.totalBytes)} in ${count(plan.packages.length, 'package')}`),
    figure('Main package', againstLimit(main), isOver(main) ? 'over' : ''),
    ...others.filter(isOver).slice(0, 2).map(home => figure(home.name, againstLimit(home), 'over')),
  ]
  if (downloaded) figures.push(figure('Mean import()', `needs ${size(Math.round(needed / plan.imports.length))}, gets ${size(Math.round(downloaded / plan.imports.length))}`))
  return figures
}

/**
 * Shows `items` a hundred at a time, so that a long list costs no more than a short one.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {string} ifEmpty
 * @param {(item: Item) => HTMLElement} toRow
 */
function fillList(list, items, ifEmpty, toRow) {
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
  list.replaceChildren(items.length ? '' : element('p', 'note', ifEmpty))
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
    lines.push(againstLimit(home), `${PACKAGE_KINDS[home.kind]} · ${count(home.files.length, 'file')}`)
    if (routes.length) lines.push(`preloaded by ${someOf(routes)}`)
  } else {
    const within = lineage(tile).slice(1, -1).map(outer => outer.name).join(' › ')
    const callers = tile.kind === 'chunk' ? plan.imports.filter(call => call.modules.some(id => id === tile.file?.module)) : []
    lines.push(`${size(tile.bytes)} · ${percent(tile.bytes, home.bytes)} of its package`, `${TILE_KINDS[tile.kind]} in ${within}`)
    if (callers.length) lines.push(`needed by ${count(callers.length, 'import() call')}: ${someOf(callers.map(call => call.target))}`)
  }
  return [element('b', '', tile.path), ...lines.map(line => element('p', '', line))]
}
