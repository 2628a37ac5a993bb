// The plan as a tree, from package to chunk to npm package or source file, and which parts of it light up.
/* global tr */
/* exported buildTiles, fileTileOf, importLighting, lineage, searchTiles */

/** @param {{ bytes: number }[]} parts */
const sumBytes = parts => parts.reduce((sum, part) => sum + part.bytes, 0)

/**
 * @param {Tile['kind']} kind
 * @param {string} path
 * @param {number} bytes
 * @param {Partial<Tile>} more
 * @returns {Tile}
 */
const newTile = (kind, path, bytes, more = {}) => ({ kind, name: path, path, words: path.toLowerCase(), bytes, value: bytes, hue: 0, children: [], ...more })

/** What follows the last `dir/` in `path`, or all of it. @param {string} path @param {string} dir */
const after = (path, dir) => path.split(`${dir}/`).at(-1) ?? path

/** @param {PlanFile} file */
function sourceTiles(file) {
  /** @type {Tile[]} */
  const tiles = []
  /** @type {Map<string, Tile>} */
  const groups = new Map()
  // With no source map, a source has no size; and a file of miniprogram_npm is its own source.
  for (const { path, npm, bytes } of file.sources.filter(source => source.bytes > 0 && source.path !== file.input)) {
    const source = newTile('source', path, bytes, { name: npm === null ? path : after(path, `node_modules/${npm}`) })
    if (npm === null) {
      tiles.push(source)
      continue
    }
    let group = groups.get(npm)
    if (!group) {
      group = newTile('npm', npm, 0)
      groups.set(npm, group)
      tiles.push(group)
    }
    group.bytes += bytes
    group.children.push(source)
  }
  const rest = file.bytes - sumBytes(tiles)
  if (tiles.length && rest > 0) tiles.push(newTile('rest', tr('unmapped'), rest, { words: '' }))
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
    // The golden ratio keeps neighbouring packages apart. Inside one, the hue only drifts. None is red, which means trouble.
    child.hue = tile.kind === 'app' ? 85 + ((170 + i * 130) % 210) : tile.hue + (total && (before / total) * 12)
    before += child.bytes
    adopt(child)
  })
  return tile
}

/** @param {PlanFile} file @param {PlanPackage} home */
function fileTile(file, home) {
  const name = file.input ?? (home.root ? file.path.slice(home.root.length + 1) : file.path)
  const unsized = file.sources.filter(source => source.bytes === 0).map(source => source.path)
  const words = [name, ...unsized].join('\n').toLowerCase()
  return newTile(file.module === null ? 'file' : 'chunk', file.path, file.bytes, { name, words, file, children: sourceTiles(file) })
}

/** @param {Plan} plan */
function buildTiles(plan) {
  const children = plan.packages.map(home => newTile('package', home.name, home.bytes, {
    // The name of a generated one is a hash, which any short query would match.
    words: home.kind === 'generated' ? '' : home.name.toLowerCase(),
    package: home,
    children: home.files.map(file => fileTile(file, home)),
  }))
  return adopt(newTile('app', tr('All packages'), plan.totalBytes, { children }))
}

/**
 * The tiles from the root down to `tile`.
 * @param {Tile} tile
 * @returns {Tile[]}
 */
const lineage = tile => (tile.parent ? [...lineage(tile.parent), tile] : [tile])

/**
 * The first tile of the input's file `input` in one of the packages `homes`.
 * @param {Tile} root
 * @param {string[]} homes
 * @param {string | null} input
 */
function fileTileOf(root, homes, input) {
  const files = root.children.filter(home => homes.includes(home.name)).flatMap(home => home.children)
  return files.find(({ file }) => input !== null && (file?.input === input || file?.module === input))
}

/**
 * The modules behind each stub that `query` matches: a target of import() that is the lesser part of what it loads.
 * @param {Tile} root
 * @param {PlanImport[]} calls
 * @param {string} query
 */
function behindStubs(root, calls, query) {
  const sizes = new Map(root.children.flatMap(home => home.children).map(tile => [tile.file?.input, tile.bytes]))
  const isStub = (/** @type {PlanImport} */ call) => 2 * (sizes.get(call.target) ?? 0) < call.neededBytes
  return new Set(calls.filter(call => call.target.toLowerCase().includes(query) && isStub(call)).flatMap(call => call.modules))
}

/**
 * The tiles that `query` matches, largest first, and their bytes. Inside a match, only its own name can make a tile another.
 * @param {Tile} root
 * @param {PlanImport[]} calls
 * @param {string} query in lower case
 */
function searchTiles(root, calls, query) {
  const behind = behindStubs(root, calls, query)
  /** @type {Tile[]} */
  const matches = []
  /** @type {Set<Tile>} */
  const lit = new Set()
  let bytes = 0
  /** @param {Tile} tile @param {boolean} inMatch */
  function visit(tile, inMatch) {
    const isNamed = tile.words.includes(query) && (!inMatch || tile.name.toLowerCase().includes(query))
    const isMatch = isNamed || (tile.kind === 'chunk' && behind.has(tile.file?.input ?? ''))
    if (isMatch) matches.push(tile)
    if (isMatch && !inMatch) bytes += tile.bytes
    if (isMatch || inMatch) lit.add(tile)
    for (const child of tile.children) visit(child, isMatch || inMatch)
  }
  for (const child of root.children) visit(child, false)
  /** @type {Lighting} */
  const lighting = tile => (lit.has(tile) ? 'own' : 'off')
  return { matches: matches.sort((a, b) => b.bytes - a.bytes), bytes, lighting }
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
    if (file.input !== null && modules.has(file.input)) return 'needed'
    // A list that is cut short does not tell what is extra.
    return call.modules.length < call.moduleCount ? 'frame' : 'extra'
  }
}
