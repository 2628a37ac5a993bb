// The state of the page and what changes it. Runs after text.js, tiles.js, treemap.js, lists.js, shrunk.js and details.js.
/* global buildTiles, byId, count, darkScheme, describe, element, fillList, importDetails, importLighting, importRow, layOut, lineage, paint, searchTiles, size, tileDetails, tileRow, totals */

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

function drawMap() {
  boxes = layOut(zoomed, map.clientWidth, map.clientHeight)
  paint(canvas, boxes, chosen ? importLighting(chosen) : found?.lighting ?? (() => 'own'))
  outline.hidden = tooltip.hidden = true
}

function drawStatus() {
  const parts = []
  if (chosen?.packages.length) {
    parts.push(
      element('span', 'key needed', `needs ${size(chosen.neededBytes)}`),
      element('span', 'key extra', `also gets ${size(Math.max(chosen.downloadedBytes - chosen.neededBytes, 0))}`),
      element('span', '', `from ${count(chosen.packages.length, 'package')}`),
    )
  } else if (chosen) parts.push('This import() downloads nothing')
  else if (found) parts.push(`${count(found.matches.length, 'match', 'matches')} · ${size(found.bytes)}`)
  else parts.push('Click to zoom in, Esc to go back')
  byId('status').replaceChildren(...parts)
}

function drawDetails() {
  details.replaceChildren(...(chosen ? importDetails(chosen, root, zoomTo) : tileDetails(zoomed, plan, zoomTo)))
  details.scrollTop = 0
}

/** Bundled code has names that a search can find only through source maps or a metafile. */
function searchHint() {
  const isOpaque = (/** @type {PlanFile} */ file) => file.module !== null && !file.sources.some(source => source.bytes > 0)
  const opaque = plan.packages.flatMap(home => home.files.filter(isOpaque)).length
  return opaque ? `No match. A library may be inside one of ${count(opaque, 'script')} with no source map: build with source maps to see.` : 'No match'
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
  byId('contents-title').textContent = matches ? 'Matches' : arePackages ? 'Packages' : 'Contents'
  byId('contents-note').textContent = arePackages ? `against the ${size(plan.limit)} limit` : 'largest first'
  // Main comes first, as the package that every launch waits for.
  const ordered = arePackages ? tiles.toSorted((a, b) => Number(b.package?.kind === 'main') - Number(a.package?.kind === 'main')) : tiles
  rows.clear()
  fillList(byId('contents'), ordered, matches?.length === 0 ? searchHint() : 'None', tile => {
    const aside = matches && tile.kind !== 'package' ? tile.package?.name ?? '' : tile.kind === 'npm' ? 'npm' : ''
    const row = tileRow(tile, arePackages ? plan.limit : tiles[0].bytes || 1, aside)
    row.onpointerenter = () => mark(boxes.find(box => box.tile === tile))
    row.onpointerleave = () => mark(undefined)
    rows.set(tile, row)
    return zoomsTo(row, tile)
  })
}

/** @param {string} query */
function drawImports(query) {
  // A search also keeps the calls that need a match: "which import() pulls in lodash?"
  const modules = new Set(found?.matches.map(tile => tile.file?.input))
  const kept = calls.filter(call => call.target.toLowerCase().includes(query) || call.modules.some(id => modules.has(id)))
  fillList(byId('imports'), kept, 'None', call => {
    const row = importRow(call, calls[0].downloadedBytes || 1)
    row.ariaPressed = 'false'
    row.onclick = () => choose(call === chosen ? undefined : call, row)
    return row
  })
}

/** @param {PlanImport} [call] @param {HTMLElement} [row] */
function choose(call, row) {
  chosen = call
  for (const other of byId('imports').querySelectorAll('.row')) other.ariaPressed = String(call !== undefined && other === row)
  // What it downloads may lie outside the zoomed tile.
  if (call) zoomTo(root)
  drawMap()
  drawStatus()
  drawDetails()
  // On a phone the lists lie below the map.
  if (call) details.scrollIntoView({ block: 'nearest' })
}

function applySearch() {
  const query = search.value.trim().toLowerCase()
  found = query ? searchTiles(root, query) : undefined
  // The matches may lie anywhere.
  if (query) zoomTo(root)
  drawContents()
  drawImports(query)
  choose(undefined)
}

/** Zooms as a step in the browser's history, so that Back undoes it. @param {Tile} tile */
function zoomTo(tile) {
  if (tile === zoomed) return
  history.pushState(lineage(tile).slice(1).map(each => each.parent?.children.indexOf(each)), '')
  show(tile)
}

/** @param {Tile} tile */
function show(tile) {
  const left = zoomed, from = boxes.find(box => box.tile === tile), focused = document.activeElement
  zoomed = tile
  if (chosen && tile !== root) choose(undefined)
  drawMap()
  drawTrail()
  drawContents()
  drawDetails()
  // The keyboard must not lose its place with the button that had it. On the way out, that is the row that led in.
  if (!focused?.isConnected || focused === details) {
    const row = lineage(left).map(each => rows.get(each)).findLast(Boolean) ?? rows.values().next().value
    ;(row ?? details).focus({ preventScroll: !row })
  }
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

onpopstate = event => {
  /** @type {number[]} */
  const indexes = event.state ?? []
  show(indexes.reduce((tile, index) => tile.children[index] ?? tile, root))
}

document.onkeydown = event => {
  if (event.isComposing || document.querySelector('dialog[open]')) return
  if (event.key === '/' && event.target !== search) search.focus()
  else if (event.key !== 'Escape') return
  else if (zoomed.parent) zoomTo(zoomed.parent)
  else if (chosen) choose(undefined)
  else {
    search.value = ''
    applySearch()
  }
  event.preventDefault()
}

darkScheme.onchange = drawMap
new ResizeObserver(drawMap).observe(map)
byId('totals').replaceChildren(...totals(plan))
drawTrail()
applySearch()
