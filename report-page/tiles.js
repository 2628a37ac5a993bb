// The plan as a tree, from package to chunk to npm package or source file, and which parts of it light up.
/* exported buildTiles, importLighting, lineage, searchTiles */

/** @param {{ bytes: number }[]} parts */
const sumBytes = parts => parts.reduce((sum, part) => sum + part.bytes, 0)

/**
 * @param {Tile['kind']} kind
 * @param {string} path
 * @param {number} bytes
 * @param {Partial<Tile>} more
 * @returns {Tile}
 */
const newTile = (kind, path, bytes, more = {}) => ({ kind, name: path.slice(path.lastIndexOf('/') + 1), path, bytes, value: bytes, hue: 0, children: [], ...more })

/** @param {PlanFile} file */
function sourceTiles(file) {
  /** @type {Tile[]} */
  const tiles = []
  /** @type {Map<string, Tile>} */
  const groups = new Map()
  for (const { path, npm, bytes } of file.sources) {
    const source = newTile('source', path, bytes)
    if (npm === null) {
      tiles.push(source)
      continue
    }
    let group = groups.get(npm)
    if (!group) {
      group = newTile('npm', npm, 0, { name: npm })
      groups.set(npm, group)
      tiles.push(group)
    }
    group.bytes += bytes
    group.children.push(source)
  }
  const rest = file.bytes - sumBytes(tiles)
  if (tiles.length && rest > 0) tiles.push(newTile('rest', 'unmapped', rest))
  return tiles
}

/**
 * Sorts the descendants of `tile`, and gives each its parent, area and hue.
 * @param {Tile} tile
 */
function adopt(tile) {
  const total = sumBytes(tile.children)
  let before = 0
  tile.children.sort((a, b) => b.bytes - a.bytes).forEach((child, i) => {
    child.parent = tile
    child.package ??= tile.package
    child.file ??= tile.file
    child.value = total && (child.bytes * tile.value) / total
    // The golden angle keeps neighbouring packages apart. Inside one, the hue only drifts.
    child.hue = tile.kind === 'app' ? 255 + i * 137.5 : tile.hue + (total && (before / total) * 22)
    before += child.bytes
    adopt(child)
  })
  return tile
}

/** @param {Plan} plan */
function buildTiles(plan) {
  const children = plan.packages.map(home => newTile('package', home.name, home.bytes, {
    name: home.name,
    package: home,
    children: home.files.map(file => newTile(file.module === null ? 'file' : 'chunk', file.path, file.bytes, { file, children: sourceTiles(file) })),
  }))
  return adopt(newTile('app', 'All packages', plan.totalBytes, { children }))
}

/**
 * The tiles from the root down to `tile`.
 * @param {Tile} tile
 * @returns {Tile[]}
 */
const lineage = tile => (tile.parent ? [...lineage(tile.parent), tile] : [tile])

/**
 * The outermost tiles whose path holds `query`, largest first.
 * @param {Tile} root
 * @param {string} query in lower case
 */
function searchTiles(root, query) {
  /** @type {Tile[]} */
  const matches = []
  /** @type {Set<Tile>} */
  const lit = new Set()
  /** @param {Tile} tile @param {boolean} inMatch */
  function visit(tile, inMatch) {
    const isMatch = !inMatch && tile.kind !== 'rest' && tile.path.toLowerCase().includes(query)
    if (isMatch) matches.push(tile)
    if (isMatch || inMatch) lit.add(tile)
    for (const child of tile.children) visit(child, isMatch || inMatch)
  }
  for (const child of root.children) visit(child, false)
  /** @type {Lighting} */
  const lighting = tile => (lit.has(tile) ? 'own' : 'off')
  return { matches: matches.sort((a, b) => b.bytes - a.bytes), lighting }
}

/**
 * @param {PlanImport} call
 * @returns {Lighting}
 */
function importLighting(call) {
  const packages = new Set(call.packages), modules = new Set(call.modules)
  return ({ package: home, file }) => {
    // Asked first, since an independent subpackage has copies under the same module IDs.
    if (!home || !packages.has(home.name)) return 'off'
    if (!file) return 'frame'
    return file.module !== null && modules.has(file.module) ? 'needed' : 'extra'
  }
}
