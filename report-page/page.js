// The state of the page and what changes it. Runs after text.js, tiles.js, treemap.js and lists.js.
/* global buildTiles, byId, count, darkScheme, describe, element, fillList, importLighting, importRow, layOut, lineage, paint, searchTiles, size, tileRow, totals */

/** @type {Plan} */
const plan = JSON.parse(byId('data').textContent ?? '')
const root = buildTiles(plan)
const calls = plan.imports.toSorted((a, b) => b.downloadedBytes - a.downloadedBytes)

const map = byId('map'), outline = byId('outline'), tooltip = byId('tooltip')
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
  else if (found) parts.push(`${count(found.matches.length, 'match', 'matches')} · ${size(found.matches.reduce((sum, tile) => sum + tile.bytes, 0))}`)
  else parts.push('Click to zoom in, Esc to go back')
  byId('status').replaceChildren(...parts)
}

/** @param {HTMLElement} button @param {Tile} tile */
function zoomsTo(button, tile) {
  button.onclick = () => zoomTo(tile)
  return button
}

const drawTrail = () => byId('trail').replaceChildren(...lineage(zoomed).map(tile => zoomsTo(element('button', 'name', tile.name), tile)))

function drawContents() {
  const tiles = found?.matches ?? zoomed.children, arePackages = !found && zoomed === root
  byId('contents-title').textContent = found ? 'Matches' : arePackages ? 'Packages' : 'Contents'
  byId('contents-note').textContent = arePackages ? `against the ${size(plan.limit)} limit` : 'largest first'
  // Main comes first, as the package that every launch waits for.
  const ordered = arePackages ? tiles.toSorted((a, b) => Number(b.package?.kind === 'main') - Number(a.package?.kind === 'main')) : tiles
  fillList(byId('contents'), ordered, tile => {
    const aside = found && tile.kind !== 'package' ? tile.package?.name ?? '' : tile.kind === 'npm' ? 'npm' : ''
    const row = tileRow(tile, arePackages ? plan.limit : tiles[0].bytes || 1, aside)
    row.onpointerenter = () => mark(boxes.find(box => box.tile === tile))
    row.onpointerleave = () => mark(undefined)
    return zoomsTo(row, tile)
  })
}

/** @param {string} query */
function drawImports(query) {
  // A search also keeps the calls that need a match: "which import() pulls in lodash?"
  const modules = new Set(found?.matches.map(tile => tile.file?.module))
  const kept = calls.filter(call => call.target.toLowerCase().includes(query) || call.modules.some(id => modules.has(id)))
  fillList(byId('imports'), kept, call => {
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
  drawStatus()
  // What it downloads may lie outside the zoomed tile.
  if (call && zoomed !== root) zoomTo(root)
  else drawMap()
}

function applySearch() {
  const query = search.value.trim().toLowerCase()
  found = query ? searchTiles(root, query) : undefined
  drawContents()
  drawImports(query)
  choose(undefined)
}

/** @param {Tile} tile */
function zoomTo(tile) {
  if (tile === zoomed) return
  const from = boxes.find(box => box.tile === tile), hadFocus = byId('contents').contains(document.activeElement)
  zoomed = tile
  drawMap()
  drawTrail()
  if (!found) {
    drawContents()
    // The pressed row is gone, and the keyboard should not lose its place.
    if (hadFocus) byId('contents').querySelector('button')?.focus()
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

document.onkeydown = event => {
  if (event.isComposing) return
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
