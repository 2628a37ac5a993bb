// The state of the page and what changes it. It runs after all the other scripts.
/* global LANGUAGE, PACKAGE_KINDS, WAYS, buildTiles, byId, darkScheme, describe, element, fillList, importDetails, importLighting, importRow */
/* global layOut, lineage, listOf, packageCount, paint, searchTiles, size, someOf, tileDetails, tileRow, totals, tr */

/** @type {Plan} */
const plan = JSON.parse(byId('data').textContent ?? '')
const root = buildTiles(plan)
const calls = plan.imports.toSorted((a, b) => b.downloadedBytes - a.downloadedBytes)

const map = byId('map'), outline = byId('outline'), tooltip = byId('tooltip'), details = byId('details')
const canvas = /** @type {HTMLCanvasElement} */ (map.querySelector('canvas'))
const search = /** @type {HTMLInputElement} */ (byId('search'))

/** The tile that fills the map. */
let zoomed = root
/** @type {Box[]} */
let boxes = []
/** @type {PlanImport | undefined} */
let chosen
/** @type {ReturnType<typeof searchTiles> | undefined} */
let found

/** The row of each tile in the list of contents. @type {Map<Tile, HTMLElement>} */
const rows = new Map()
/** @type {Map<PlanImport, HTMLElement>} */
const callRows = new Map()

function drawLabels() {
  document.documentElement.lang = LANGUAGE
  document.title = `${tr('Package report')} · vpt`
  byId('title').textContent = tr('Package report')
  byId('imports-title').textContent = tr('import() calls')
  byId('imports-note').textContent = tr('needed / downloaded')
  byId('shrunk-title').textContent = tr('What vpt has shrunk')
  byId('close').textContent = tr('Close')
  search.placeholder = search.ariaLabel = tr('Search files, sources, npm packages')
  details.ariaLabel = tr('Details')
  byId('trail').ariaLabel = tr('Zoom')
  canvas.ariaLabel = tr('Treemap of bytes by package, chunk and source. The lists beside it hold the same figures.')
}

function drawMap() {
  boxes = layOut(zoomed, map.clientWidth, map.clientHeight)
  paint(canvas, boxes, chosen ? importLighting(chosen) : found?.lighting ?? (() => 'own'))
  outline.hidden = tooltip.hidden = true
}

function drawStatus() {
  const parts = []
  if (chosen?.packages.length) {
    parts.push(
      element('span', 'key needed', tr('needs {size}', { size: size(chosen.neededBytes) })),
      element('span', 'key extra', tr('also gets {size}', { size: size(Math.max(chosen.downloadedBytes - chosen.neededBytes, 0)) })),
      element('span', '', tr('from {packages}', { packages: packageCount(chosen.packages.length) })),
    )
  } else if (chosen) parts.push(tr('This import() downloads nothing'))
  else if (found) parts.push(tr('Matches: {count} · {size}', { count: found.matches.length, size: size(found.bytes) }))
  else parts.push(tr('Click to zoom in, Esc to go back'))
  byId('status').replaceChildren(...parts)
}

/** @param {Tile} [tile] */
const openerOf = tile => tile && (() => zoomTo(tile))

function drawDetails() {
  const ofTile = !chosen || zoomed.file ? tileDetails(zoomed, plan, openerOf) : []
  details.replaceChildren(...ofTile, ...(chosen ? importDetails(chosen, root, openerOf) : []))
  details.scrollTop = 0
}

/** On a small screen the panel may lie far from what was tapped. */
const revealDetails = () => details.firstElementChild?.scrollIntoView({ block: 'nearest' })

const query = () => search.value.trim().toLowerCase()

/** What a search finds that has no tile, and where else it may lie. @param {Tile[]} matches */
function searchNotes(matches) {
  const isNamed = (/** @type {string} */ name) => name.toLowerCase().includes(query())
  const gone = [
    ...plan.leftOut.filter(isNamed).map(file => tr('{file} is left out, since the app cannot load it.', { file })),
    ...plan.shrunk.filter(({ path, after }) => after === 0 && isNamed(path)).map(({ path, ways }) => tr('{file} does not ship: {how}.', { file: path, how: WAYS[ways[0]] })),
    ...plan.divided.flatMap(({ path, dropped }) => dropped.map(({ name, source }) => ({ name: source ?? name, path })))
      .filter(({ name }) => isNamed(name)).map(unused => tr('{name} is left out of {path}, since nothing uses it.', unused)),
  ]
  if (gone.length) return [listOf(gone, text => element('p', 'note', text))]
  // Bundled code has names that a search can find only through source maps or a metafile. A small match may be a stub of it.
  const isOpaque = (/** @type {Tile} */ { file }) => file?.module !== null && !file?.sources.some(source => source.bytes > 0)
  const opaque = root.children.flatMap(home => home.children).filter(tile => isOpaque(tile) && tile.bytes > 10 * (found?.bytes ?? 0))
  const names = someOf(opaque.sort((a, b) => b.bytes - a.bytes).map(tile => tile.name))
  const hint = opaque.length ? [tr('A library may be inside a script with no source map, such as {names}. Build with source maps to see.', { names })] : []
  return [...(matches.length ? [] : [tr('No match.')]), ...hint].map(text => element('p', 'note', text))
}

/** @param {HTMLElement} button @param {Tile} tile */
function zoomsTo(button, tile) {
  button.onclick = () => zoomTo(tile)
  return button
}

const drawTrail = () => byId('trail').replaceChildren(...lineage(zoomed).map(tile => zoomsTo(element('button', 'name', tile.name), tile)))

function drawContents() {
  const matches = zoomed === root ? found?.matches : undefined
  const tiles = matches ?? zoomed.children, arePackages = !matches && zoomed === root
  byId('contents-title').textContent = matches ? tr('Matches') : arePackages ? tr('Packages') : tr('Contents')
  byId('contents-note').textContent = arePackages ? tr('against the {limit} limit', { limit: size(plan.limit) }) : tr('largest first')
  // Main comes first, as the package that every launch waits for.
  const ordered = arePackages ? tiles.toSorted((a, b) => Number(b.package?.kind === 'main') - Number(a.package?.kind === 'main')) : tiles
  byId('contents-section').hidden = !matches && !tiles.length
  rows.clear()
  fillList(byId('contents'), ordered, tile => {
    const home = /** @type {PlanPackage} */ (tile.package)
    const aside = tile.kind === 'package' ? PACKAGE_KINDS[home.kind] : matches ? home.name : tile.kind === 'npm' ? 'npm' : ''
    const row = tileRow(tile, arePackages ? plan.limit : tiles[0].bytes || 1, aside)
    row.onpointerenter = () => mark(boxes.find(box => box.tile === tile))
    row.onpointerleave = () => mark(undefined)
    rows.set(tile, row)
    return zoomsTo(row, tile)
  })
  if (matches) byId('contents').append(...searchNotes(matches))
}

function drawImports() {
  // A search also keeps the calls that need a match: "which import() pulls in lodash?"
  const modules = new Set(found?.matches.map(tile => tile.file?.input))
  const kept = calls.filter(call => call.target.toLowerCase().includes(query()) || call.modules.some(id => modules.has(id)))
  byId('imports-section').hidden = !calls.length
  callRows.clear()
  fillList(byId('imports'), kept, call => {
    const row = importRow(call, calls[0].downloadedBytes || 1)
    row.ariaPressed = String(call === chosen)
    row.onclick = () => choose(call === chosen ? undefined : call)
    callRows.set(call, row)
    return row
  })
  if (!kept.length) byId('imports').append(element('p', 'note', tr('None')))
}

/**
 * The keyboard must not lose its place with the button that had it.
 * @param {() => void} redraw
 * @param {() => HTMLElement | undefined} next Where it goes on from.
 */
function keepingFocus(redraw, next) {
  const focused = document.activeElement
  redraw()
  if (focused?.isConnected && focused !== details) return
  ;(next() ?? details).focus({ preventScroll: true })
}

/** @param {PlanImport} [call] */
function choose(call) {
  const former = chosen
  chosen = call
  for (const [other, row] of callRows) row.ariaPressed = String(other === call)
  // What it downloads may lie outside the zoomed tile.
  if (call) zoomTo(root)
  drawMap()
  drawStatus()
  keepingFocus(drawDetails, () => former && callRows.get(former))
  if (call) revealDetails()
}

function applySearch() {
  found = query() ? searchTiles(root, calls, query()) : undefined
  // The matches may lie anywhere.
  if (found) zoomTo(root)
  keepingFocus(() => [drawContents, drawImports].forEach(draw => draw()), () => search)
  choose(undefined)
}

/** Zooms as a step in the browser's history, so that Back undoes it and a reload keeps it. @param {Tile} tile */
function zoomTo(tile) {
  if (tile === zoomed) return
  history.pushState(lineage(tile).slice(1).map(each => each.path), '')
  show(tile)
  if (tile.file) revealDetails()
}

/** The tile of the present step, or as near to it as a newer report has one. */
function tileInHistory() {
  /** @type {string[]} */
  const paths = history.state ?? []
  return paths.reduce((tile, path) => tile.children.find(child => child.path === path) ?? tile, root)
}

/** @param {Tile} tile */
function show(tile) {
  const left = zoomed, from = boxes.find(box => box.tile === tile)
  zoomed = tile
  // On the way out, the keyboard goes to the row that led in.
  const nextRow = () => lineage(left).map(each => rows.get(each)).findLast(Boolean) ?? rows.values().next().value
  keepingFocus(() => [drawMap, drawTrail, drawContents, drawDetails].forEach(draw => draw()), nextRow)
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return
  const transform = from
    ? `translate(${from.x0}px, ${from.y0}px) scale(${(from.x1 - from.x0) / map.clientWidth}, ${(from.y1 - from.y0) / map.clientHeight})`
    : 'none'
  canvas.animate({ transform: [transform, 'none'], opacity: [0.4, 1] }, { duration: 200, easing: 'ease-out' })
}

/** @param {Box | undefined} box */
function mark(box) {
  outline.hidden = !box
  if (box) Object.assign(outline.style, { left: `${box.x0}px`, top: `${box.y0}px`, width: `${box.x1 - box.x0}px`, height: `${box.y1 - box.y0}px` })
}

/** The innermost box under the pointer. @param {MouseEvent} event */
function boxAt(event) {
  const { left, top } = map.getBoundingClientRect(), x = event.clientX - left, y = event.clientY - top
  return boxes.findLast(box => x >= box.x0 && x <= box.x1 && y >= box.y0 && y <= box.y1)
}

map.onpointermove = event => {
  const box = boxAt(event)
  mark(box)
  tooltip.hidden = !box
  if (!box) return
  tooltip.replaceChildren(...describe(box.tile, plan))
  const x = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 8)
  const y = event.clientY + tooltip.offsetHeight + 26 > innerHeight ? event.clientY - tooltip.offsetHeight - 10 : event.clientY + 18
  tooltip.style.translate = `${x}px ${y}px`
}

map.onpointerleave = () => {
  outline.hidden = tooltip.hidden = true
}

// One level a click, since the innermost tile is often a speck. The zoomed tile's own heading leads back.
map.onclick = event => {
  const box = boxAt(event)
  if (box) zoomTo(lineage(box.tile).find(tile => tile.parent === zoomed) ?? zoomed.parent ?? root)
}

search.oninput = applySearch

onpopstate = () => show(tileInHistory())

document.onkeydown = event => {
  if (event.isComposing || document.querySelector('dialog[open]')) return
  if (event.key === '/' && event.target !== search) search.focus()
  else if (event.key !== 'Escape') return
  else if (zoomed.parent) zoomTo(zoomed.parent)
  else if (chosen) choose(undefined)
  else if (found) {
    search.value = ''
    applySearch()
  }
  event.preventDefault()
}

darkScheme.onchange = drawMap
new ResizeObserver(drawMap).observe(map)
byId('totals').replaceChildren(...totals(plan))
zoomed = tileInHistory()
drawLabels()
drawTrail()
applySearch()
