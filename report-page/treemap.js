// Lays tiles out and paints them. A canvas, since a DOM node for each of 10,000 chunks is slow.
/* global d3, size, visible */
/* exported darkScheme, layOut, paint */

const darkScheme = matchMedia('(prefers-color-scheme: dark)')
const squarify = d3.treemapSquarify.ratio(1.3)
const LABEL_HEIGHT = 20

/** @param {Edges} box */
const hasHeading = box => box.x1 - box.x0 >= 48 && box.y1 - box.y0 >= 2 * LABEL_HEIGHT + 4

/**
 * The boxes of `focus` and of all that shows inside it, parents first.
 * @param {Tile} focus
 * @param {number} width
 * @param {number} height
 */
function layOut(focus, width, height) {
  /** @type {Box[]} */
  const boxes = []
  /** @param {Tile} tile @param {number} depth @param {Edges} area @param {number} gap */
  function divide(tile, depth, area, gap) {
    const children = tile.children.filter(child => child.value > 0).map(child => ({ child, value: child.value, x0: 0, y0: 0, x1: 0, y1: 0 }))
    // Each child gives up a gap on its right and below, which the last ones get back here.
    squarify({ value: tile.value, children }, area.x0, area.y0, area.x1 + gap, area.y1 + gap)
    for (const { child, x0, y0, x1, y1 } of children) {
      add({ tile: child, depth, x0: Math.round(x0), y0: Math.round(y0), x1: Math.round(x1) - gap, y1: Math.round(y1) - gap })
    }
  }
  /** @param {Box} box */
  function add(box) {
    const { tile, depth, x0, y0, x1, y1 } = box, side = Math.min(x1 - x0, y1 - y0)
    if (side < 1) return
    boxes.push(box)
    if (!tile.children.length || side < 6) return
    if (hasHeading(box)) divide(tile, depth + 1, { x0: x0 + 3, y0: y0 + LABEL_HEIGHT, x1: x1 - 3, y1: y1 - 3 }, 1)
    else divide(tile, depth + 1, { x0: x0 + 1, y0: y0 + 1, x1: x1 - 1, y1: y1 - 1 }, 1)
  }
  const whole = { x0: 0, y0: 0, x1: width, y1: height }
  if (focus.parent) add({ tile: focus, depth: 0, ...whole })
  else divide(focus, 0, whole, 4)
  return boxes
}

/**
 * The colours of a tile and of its label. Deeper tiles are paler, or darker in the dark.
 * @param {Box} box
 * @param {Light} light
 */
function colours({ tile, depth }, light) {
  const dark = darkScheme.matches
  if (light === 'frame') return dark ? ['#dfe4ee', '#111318'] : ['#303847', '#fff']
  if (light === 'off') return dark ? [`oklch(${0.29 - depth * 0.025} 0.01 265)`, '#8b94a4'] : [`oklch(${0.9 + depth * 0.025} 0.006 265)`, '#6a7382']
  const isOver = tile.kind === 'package' && tile.bytes > (tile.package?.limit ?? Infinity)
  if (light === 'own' && isOver) return ['#d92d3a', '#fff']
  const hue = light === 'own' ? tile.hue : light === 'needed' ? 250 : 65
  // What an import() downloads stays close to the colours of the key.
  const fade = light === 'own' ? depth : (depth - 1) * 0.7
  const chroma = (0.135 - fade * (dark ? 0.015 : 0.02)) * (tile.kind === 'rest' ? 0.55 : 1)
  const lightness = dark ? 0.56 - fade * 0.058 : 0.73 + fade * 0.062
  return [`oklch(${lightness} ${chroma} ${hue})`, dark ? '#fff' : `oklch(0.25 0.05 ${hue})`]
}

/**
 * `text`, cut to fit `width`. A path keeps its end, where the name is.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
function fitted(pen, text, width) {
  const full = pen.measureText(text).width
  if (full <= width) return text
  const chars = [...text]
  for (let kept = Math.floor((chars.length * width) / full); kept >= 3; kept--) {
    const cut = text.includes('/') ? '…' + chars.slice(-kept).join('') : chars.slice(0, kept).join('') + '…'
    if (pen.measureText(cut).width <= width) return cut
  }
  return ''
}

/** @param {CanvasRenderingContext2D} pen @param {Box} box @param {string} family */
function label(pen, box, family) {
  const { tile, x0, y0, x1, y1 } = box, room = x1 - x0 - 12, bytes = size(tile.bytes)
  const isHeading = tile.children.length > 0, twoLines = !isHeading && y1 - y0 >= 38
  const y = y0 + Math.min(y1 - y0, LABEL_HEIGHT + 2) / 2
  pen.font = `${tile.kind === 'package' ? '600 12px' : isHeading ? '500 11px' : '11px'} ${family}`
  const name = fitted(pen, visible(tile.name), room), used = pen.measureText(name).width + 7
  pen.fillText(name, x0 + 6, y)
  pen.font = `11px ${family}`
  if (!name || pen.measureText(bytes).width > (twoLines ? room : room - used)) return
  pen.globalAlpha = 0.72
  pen.fillText(bytes, x0 + 6 + (twoLines ? 0 : used), twoLines ? y + 15 : y)
  pen.globalAlpha = 1
}

/** @param {HTMLCanvasElement} canvas @param {Box[]} boxes @param {Lighting} lighting */
function paint(canvas, boxes, lighting) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio)
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio)
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')), family = getComputedStyle(canvas).fontFamily
  pen.scale(devicePixelRatio, devicePixelRatio)
  pen.textBaseline = 'middle'
  for (const box of boxes) {
    const width = box.x1 - box.x0, height = box.y1 - box.y0
    const [fill, ink] = colours(box, lighting(box.tile))
    pen.fillStyle = fill
    pen.beginPath()
    pen.roundRect(box.x0, box.y0, width, height, Math.min(width, height) < 10 ? 0 : box.depth ? 2 : 6)
    pen.fill()
    pen.fillStyle = ink
    if (box.tile.children.length ? hasHeading(box) : width >= 48 && height >= 16) label(pen, box, family)
  }
}
