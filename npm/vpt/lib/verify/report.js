// The page that `--report` writes. It has no script, and loads nothing.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { failure } = require('../failure.js')
const { isChinese, tr } = require('../language.js')
const { SCREEN, takeScreenshots } = require('./screenshots.js')
const { conclusionOf, detailsOf } = require('./summary.js')
const { escapeHtml } = require('./view.js')

/** @import { Finding, PageResult, Results, View } from './types' */

/** In the order of the page. */
const RESULTS = { 'different': tr('different'), 'not checked': tr('not checked'), 'same': tr('same') }

const HEAD = `<!doctype html><html lang="${isChinese() ? 'zh' : 'en'}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${tr('Verification')} · vpt</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  body { max-width: 820px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
  body > details { border-top: 1px solid #8884; padding: .5em 0 }
  summary { cursor: pointer }
  b { float: right } .different b { color: #d33 } .not b { color: #b70 } .same b { color: #293 }
  dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1em } dt { opacity: .7 } dd { margin: 0 }
  .sides { display: flex; gap: 2em; overflow-x: auto } figure { flex: none; width: ${SCREEN.width}px; margin: .5em 0 }
  .shot { height: ${SCREEN.height}px; outline: 1px solid #8886; outline-offset: -1px }
  pre { max-height: ${SCREEN.height}px; overflow: auto; font-size: 12px }
</style>`

/**
 * @param {string} caption
 * @param {View} view
 * @param {{ sheet: number, left: number, top: number }} [shot]
 */
function figure(caption, { outline }, shot) {
  const picture = shot ? `<div class="shot sheet${shot.sheet}" role="img" aria-label="${caption}" style="background-position: -${shot.left}px -${shot.top}px"></div>` : ''
  return `<figure><figcaption>${caption}</figcaption>${picture}<details${shot ? '' : ' open'}><summary>${tr('Elements')}</summary><pre>${escapeHtml(outline)}</pre></details></figure>`
}

/**
 * @param {PageResult} page
 * @param {string} sides
 */
function section({ route, result, reason, differences }, sides) {
  const details = reason ? [[tr('reason'), reason]] : differences.slice(0, 1).flatMap(detailsOf)
  const list = details.map(([label, text]) => `<dt>${label}</dt><dd>${escapeHtml(text)}</dd>`).join('')
  return `<details class="${result}"${result === 'different' ? ' open' : ''}><summary>${escapeHtml(route)} <b>${RESULTS[result]}</b></summary><dl>${list}</dl><div class="sides">${sides}</div></details>`
}

/**
 * @param {string} file
 * @param {Results} results
 * @param {Finding['views'][]} views For each of its pages.
 */
function writeReport(file, results, views) {
  const all = views.flatMap(pair => pair ?? [])
  const pictures = takeScreenshots(all.map(view => view.html))
  const shots = new Map(all.map((view, index) => [view, pictures?.shots[index]]))
  const sections = results.pages.map((page, index) => {
    const sides = (views[index] ?? []).map((view, side) => figure(side ? tr('Output') : tr('Input'), view, shots.get(view)))
    return { rank: Object.keys(RESULTS).indexOf(page.result), html: section(page, sides.join('')) }
  })
  const remark = pictures
    ? tr('The screenshots are sketches: built-in components are plain boxes, and nothing is loaded from the network.')
    : tr('There are no screenshots, since neither Chrome nor Edge could be run. CHROME_PATH may name one.')
  const conclusion = conclusionOf(results)
  const html = [
    HEAD,
    `<style>${(pictures?.sheets ?? []).map((png, index) => `.sheet${index} { background-image: url(data:image/png;base64,${png}) }`).join('\n')}</style>`,
    `<h1>${tr('Is the placed app the same?')}</h1>`,
    ...[...conclusion.slice(-1), ...conclusion.slice(0, -1), remark].map(line => `<p>${escapeHtml(line)}</p>`),
    ...sections.sort((one, other) => one.rank - other.rank).map(each => each.html),
  ]
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, html.join('\n'))
  } catch (error) {
    throw failure(tr('cannot write {file}: {cause}', { file, cause: /** @type {Error} */ (error).message }), tr('give --report another path'))
  }
}

module.exports = { writeReport }
