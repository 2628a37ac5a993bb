// What counts as the same, and the first thing that is not.
'use strict'

const { tr } = require('../language.js')
const { rowsOf } = require('../runner/rows.js')

/** @import AssetNames from '../runner/assets.js' */
/** @import { Look, Row } from '../runner/types' */
/** @import { Mismatch, Moves } from './types' */

/**
 * @typedef {{ key: string, text: string, files: string[] }} Fact Two are the same if their keys are.
 * @typedef {ReturnType<typeof sightOf>} Sight
 */

/** The keys of app.json and of a page's JSON that say where files lie. */
const OF_LAYOUT = ['pages', 'subPackages', 'subpackages', 'preloadRule', 'workers', 'usingComponents', 'componentPlaceholder', 'componentGenerics']

const FACT_NAMES = { errors: tr('an error'), calls: tr('a call'), storage: tr('storage'), settings: tr('a setting'), taps: tr('what can be tapped') }

/** A page that waits for an async library shows that it does. */
const OF_WAITING = /^wx\.(show|hide)(Loading|NavigationBarLoading)\(/

/**
 * An engine's messages have names in them that a minifier changes, and the host's have paths.
 * @param {string} message
 */
const errorKey = message => /^(Type|Reference|Syntax|Range)Error\b/.exec(message)?.[0] ?? message.replace(/\S*(\/|\.(js|json|wxml|wxss|wxs)\b)\S*/g, 'PATH')

/**
 * A look, in a form that does not depend on where files lie.
 * @param {Look} look
 * @param {AssetNames} assets
 * @param {Moves} moves
 */
function sightOf(look, assets, moves) {
  const { layout, cascade } = assets.app
  const route = look.stack.at(-1) ?? 'app'
  /** @type {(written: string, users?: string[]) => Fact} */
  function factOf(written, users) {
    /** @type {string[]} */
    const files = []
    const text = assets.rename(written, { bases: [route, 'app'], users }, files)
    return { key: text, text, files }
  }
  /** @param {string} file */
  const settingsIn = file => Object.entries(layout.json(file)).filter(([key]) => !OF_LAYOUT.includes(key)).map(([key, value]) => factOf(`${key}: ${JSON.stringify(value)}`))

  const { rows, faults } = rowsOf(look, assets)
  const facts = {
    errors: [...look.errors, ...faults.map(message => ({ message, stack: '' }))].map(({ message, stack }) => ({ key: errorKey(message), text: message, files: filesIn(`${message} ${stack}`) })),
    calls: look.calls.filter(call => !(moves.hasAsyncLibraries && OF_WAITING.test(call))).map(call => factOf(call, [route, ...look.units.map(([unit]) => unit)])),
    storage: Object.entries(look.storage).map(([key, value]) => factOf(`${key}: ${value}`)),
    settings: [factOf(tr('the first page: {route}', { route: layout.config.pages?.[0] })), ...settingsIn('app.json'), ...settingsIn(`${route}.json`)],
    taps: look.taps.map(({ label }) => factOf(label)),
  }
  const sheets = look.units.filter(([unit]) => look.used.includes(`${unit}.json`)).flatMap(([unit]) => cascade.sheetOf(unit).files)
  const used = [...look.used, ...sheets, ...[...rows, ...Object.values(facts).flat()].flatMap(({ files }) => files)]
  return { look, rows, facts, used }
}

/** @param {string} text */
const filesIn = text => [...text.matchAll(/(?:app:\/\/\/|(?<=^|\s))([^\s:()]+\.(?:js|json|wxml|wxss|wxs))\b/g)].map(([, file]) => file)

/**
 * The order does not count: a page that has moved runs later, and a download lets other code go first.
 * @param {Fact[]} own
 * @param {Fact[]} others
 */
function firstSurplus(own, others) {
  /** @type {Map<string, number>} */
  const counts = new Map()
  for (const { key } of others) counts.set(key, (counts.get(key) ?? 0) + 1)
  return own.find(({ key }) => {
    const left = counts.get(key) ?? 0
    counts.set(key, left - 1)
    return left < 1
  })
}

/**
 * @param {keyof Sight['facts']} kind
 * @param {Sight} input
 * @param {Sight} output
 * @returns {Mismatch | undefined}
 */
function factMismatch(kind, input, output) {
  const [lost, gained] = [firstSurplus(input.facts[kind], output.facts[kind]), firstSurplus(output.facts[kind], input.facts[kind])]
  return (lost ?? gained) && { what: FACT_NAMES[kind], input: lost?.text ?? tr('none'), output: gained?.text ?? tr('none'), files: gained?.files ?? [] }
}

/** For a style of the input, one of the output that has been found the same. @type {WeakMap<Row['style'], Row['style']>} */
const knownEqual = new WeakMap()

/**
 * @param {Row[]} input
 * @param {Row[]} output
 * @returns {Mismatch | undefined}
 */
function rowMismatch(input, output) {
  for (let index = 0; index < Math.max(input.length, output.length); index++) {
    const [was, is] = [input.at(index), output.at(index)]
    if (!was || !is || was.text !== is.text || was.depth !== is.depth) {
      const files = [is, ...output.slice(0, index).reverse().filter(row => row.depth < (was ?? is ?? row).depth)].flatMap(row => row?.files ?? [])
      const nested = (/** @type {Row | undefined} */ row) => (!row ? tr('nothing') : was?.text === is?.text ? tr('{text}, at depth {depth}', row) : row.text)
      return { what: tr('what the page shows'), input: nested(was), output: nested(is), files }
    }
  }
  for (const [index, was] of input.entries()) {
    const is = output[index]
    if (knownEqual.get(was.style) === is.style) continue
    knownEqual.set(was.style, is.style)
    const property = Object.keys({ ...was.style, ...is.style }).find(key => was.style[key]?.value !== is.style[key]?.value)
    if (property === undefined) continue
    knownEqual.delete(was.style)
    const [before, after] = [was, is].map(({ style }) => `${property}: ${style[property]?.value ?? tr('not set')}`)
    return { what: tr('the style of {text}', is), input: before, output: after, files: [is.style[property]?.sheet ?? [], ...is.files].flat() }
  }
  return undefined
}

/**
 * @param {Sight} input
 * @param {Sight} output
 * @returns {Mismatch | undefined}
 */
function mismatchOf(input, output) {
  const [was, is] = [input.look, output.look]
  if (was.failure && is.failure) return undefined
  if (was.failure || is.failure) {
    const files = [...filesIn(is.failure ?? ''), ...output.facts.errors.flatMap(fact => fact.files)]
    return { what: tr('whether the page works'), input: was.failure ?? tr('it does'), output: is.failure ?? tr('it does'), files }
  }
  const stacks = [was, is].map(({ stack }) => stack.join(' > '))
  const ofFacts = (/** @type {(keyof Sight['facts'])[]} */ ...kinds) => kinds.map(kind => factMismatch(kind, input, output)).find(Boolean)
  return (
    ofFacts('errors') ??
    (stacks[0] === stacks[1] ? undefined : { what: tr('the open pages'), input: stacks[0], output: stacks[1], files: [] }) ??
    rowMismatch(input.rows, output.rows) ??
    ofFacts('calls', 'storage', 'settings', 'taps')
  )
}

module.exports = { mismatchOf, sightOf }
