// The results, for a terminal.
'use strict'

const { tr } = require('../language.js')

/** @import { Difference, Results } from './types' */

const [MOST_DIFFERENCES, MOST_NAMES, MOST_CHARACTERS] = [10, 12, 160]

/** @param {string[]} names */
function someOf(names) {
  const first = names.slice(0, MOST_NAMES).join(', ')
  return names.length > MOST_NAMES ? tr('{first} and {count} more', { first, count: names.length - MOST_NAMES }) : first
}

/** A Chinese character takes two columns. @param {string} label */
const padded = label => label.padEnd(9 - (label.match(/\p{Script=Han}/gu) ?? []).length)

/** The app's text must not steer the terminal. @param {string} text */
const printable = text => text.replace(/\p{Cc}/gu, ' ')

/**
 * The part of `text` around where it first differs from `other`.
 * @param {string} text
 * @param {string} other
 */
function excerpt(text, other) {
  let common = 0
  while (common < text.length && text[common] === other[common]) common++
  const start = text.length > MOST_CHARACTERS ? Math.max(0, common - MOST_CHARACTERS / 4) : 0
  return `${start ? '…' : ''}${text.slice(start, start + MOST_CHARACTERS)}${text.length > start + MOST_CHARACTERS ? '…' : ''}`
}

/**
 * Each with its label.
 * @param {Difference} difference
 */
function detailsOf({ steps, what, input, output, move }) {
  return [
    [tr('steps'), steps.join(', ')],
    [tr('differs'), excerpt(what, '')],
    [tr('input'), excerpt(input, output)],
    [tr('output'), excerpt(output, input)],
    [tr('cause'), move ? tr('probably that {file} has moved to the package {to}', move) : tr('no moved file has a part in it, so look for an edit of the output')],
    ...(move ? [[tr('undo it'), `"keepInMain": ${JSON.stringify([move.keepInMain])}`]] : []),
  ]
}

/**
 * How far the run has reached, and its verdict.
 * @param {Results} results
 */
function conclusionOf({ pages, reach, lacking, comparedWith }) {
  const [same, different, unchecked] = ['same', 'different', 'not checked'].map(wanted => pages.filter(({ result }) => result === wanted).length)
  const { neverExercised } = reach
  return [
    ...(comparedWith === 'input' ? [] : [tr('The input cannot run without vpt, so it stands as a build in which nothing has moved.')]),
    tr('Pages opened: {opened} of {pages}. Nearly empty: {nearlyEmpty}. Taps: {taps}. Tours: {tours}.', reach),
    ...(reach.nearlyEmpty ? [tr('To give pages their data, pass --replies or --visit.')] : []),
    ...(neverExercised.length ? [tr('Of the {movedFiles} that moved, these files were never exercised: {files}.', { ...reach, files: someOf(neverExercised) })] : []),
    ...(lacking.length ? [tr('These are only stand-ins here: {names}.', { names: someOf(lacking) })] : []),
    same + different ? tr('{same} the same, {different} different, {unchecked} not checked.', { same, different, unchecked }) : tr('No page could be checked.'),
  ]
}

/** @param {Results} results */
function summary(results) {
  const different = results.pages.filter(({ result }) => result === 'different')
  const unchecked = results.pages.filter(({ result }) => result === 'not checked')
  const blocks = different.slice(0, MOST_DIFFERENCES).map(({ route, differences: [first] }) => [
    tr('{route} is different', { route }),
    ...detailsOf(first).map(([label, text]) => `  ${padded(label)}${text}`),
  ])
  if (different.length > MOST_DIFFERENCES) blocks.push([tr('Also different: {routes}. --json has them all.', { routes: someOf(different.slice(MOST_DIFFERENCES).map(({ route }) => route)) })])
  if (unchecked.length) blocks.push([tr('Not checked, since they fail on both sides'), ...unchecked.map(({ route, reason }) => `  ${route}: ${excerpt(reason ?? '', '')}`)])
  return [...blocks, conclusionOf(results)].map(lines => lines.map(printable).join('\n')).join('\n\n')
}

module.exports = { conclusionOf, detailsOf, summary }
