// Plans the visits to an app, has threads make them, and gathers what they find.
'use strict'

const { failure } = require('../failure.js')
const { tr } = require('../language.js')
const { apiNamesIn } = require('../runner/api-names.js')
const Layout = require('../runner/layout.js')
const { parseUrl } = require('../runner/url.js')
const Pool = require('./pool.js')
const { startProgress } = require('./progress.js')
const { readReplies } = require('./replies.js')

/** @import { Upload } from '../runner/types' */
/** @import { Finding, Job, Outcome, PageResult, Results } from './types' */

/** WeChat's stack holds no more. */
const PAGES_IN_TOUR = 10

/** @param {Upload} upload */
const layoutOf = ({ texts }) => new Layout({ has: file => Object.hasOwn(texts, file), read: file => texts[file] })

/** @param {string} url */
const routeOf = url => parseUrl(url).route

/** @param {Job} job */
async function check(job) {
  const { routes } = layoutOf(job.input)
  const asked = job.visits.map(url => url.replace(/^\/?/, '/'))
  const unknown = asked.find(url => !routes.includes(routeOf(url)))
  if (unknown) throw failure(tr('--visit names {route}, which is no page of the app', { route: routeOf(unknown) }), tr('give a route of app.json, such as {route}?id=7', { route: routes[0] }))
  const replies = job.replies ? readReplies(job.replies) : []

  const pool = new Pool()
  try {
    const apiNames = apiNamesIn([job.input, job.output])
    await transpileAll(pool, job)
    pool.setUp({ job, replies, apiNames })
    const urls = [...routes.map(route => `/${route}`), ...asked]
    const cold = await visitAll(pool, tr('Opening pages'), urls.map(url => ['visit', [url]]))
    const soundUrls = urls.filter((_, index) => cold[index].findings.every(({ difference, reason }) => !difference && !reason))
    const tours = planTours(soundUrls, layoutOf(job.output))
    const toured = await visitAll(pool, tr('Touring packages'), tours.map(tour => ['tour', tour]))
    return gather(job, routes, [...cold, ...toured], tours.length)
  } finally {
    await pool.close()
  }
}

/**
 * Each text is done once, and the threads share the work. What seems unused, or cannot be read, waits until it is required.
 * @param {Pool} pool
 * @param {Job} job
 */
async function transpileAll(pool, { input, output, moves }) {
  const leftOut = new Set(moves.leftOut)
  const ofInput = Object.entries(input.scripts).filter(([file]) => !leftOut.has(file)).map(([, script]) => script)
  const scripts = [...ofInput, ...Object.values(output.scripts)].filter(script => script.needsTranspiling)
  const progress = startProgress('Transpiling', scripts.length)
  /** @type {Map<string, Promise<string | undefined>>} */
  const started = new Map()
  await Promise.all(scripts.sort((one, other) => other.text.length - one.text.length).map(async script => {
    const key = `${script.isMadeStrict} ${script.text}`
    if (!started.has(key)) started.set(key, pool.run('transpile', script.text, script.isMadeStrict).catch(() => undefined))
    const text = await started.get(key)
    if (text !== undefined) Object.assign(script, { text, needsTranspiling: false })
    progress.advance()
  }))
  progress.finish()
}

/**
 * @param {Pool} pool
 * @param {string} title
 * @param {[kind: 'visit' | 'tour', urls: string[]][]} launches
 * @returns {Promise<Outcome[]>}
 */
async function visitAll(pool, title, launches) {
  const progress = startProgress(title, launches.length)
  const outcomes = await Promise.all(launches.map(async ([kind, urls]) => {
    const outcome = await pool.run(kind, urls).catch(error => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error
      return { findings: urls.map(url => ({ route: routeOf(url), reason: tr('it runs out of memory'), taps: 0 })), used: [], lacking: [] }
    })
    progress.advance()
    return outcome
  }))
  progress.finish()
  return outcomes
}

/**
 * Each page is in one tour, forwards and backwards. Neighbours there lie in different packages, as far as can be.
 * @param {string[]} urls
 * @param {Layout} layout
 */
function planTours(urls, layout) {
  const roots = urls.map(url => layout.packageOf(routeOf(url)))
  const turns = roots.map((root, index) => roots.slice(0, index).filter(other => other === root).length)
  const mixed = [...urls.keys()].sort((one, other) => turns[one] - turns[other]).map(index => urls[index])
  const count = Math.ceil(mixed.length / PAGES_IN_TOUR)
  const size = Math.ceil(mixed.length / count)
  const tours = Array.from({ length: count }, (_, index) => mixed.slice(index * size, (index + 1) * size))
  return tours.filter(tour => tour.length > 1).flatMap(tour => [tour, [...tour].reverse()])
}

/**
 * @param {string} route
 * @param {Finding[]} findings
 * @returns {PageResult}
 */
function resultOf(route, findings) {
  const differences = findings.flatMap(({ difference }) => difference ?? [])
  // A page that needs a query fails without it, and is checked by `--visit`.
  const opened = findings.filter(({ hasOpened }) => hasOpened)
  const isChecked = opened.some(({ reason }) => !reason) && !findings.some(({ hasOpened, reason }) => hasOpened === undefined && reason)
  return {
    route,
    result: differences.length ? 'different' : isChecked ? 'same' : 'not checked',
    reason: differences.length || isChecked ? null : (findings.find(({ reason }) => reason)?.reason ?? null),
    hasOpened: opened.length > 0,
    isNearlyEmpty: opened.length > 0 && opened.every(({ isNearlyEmpty }) => isNearlyEmpty),
    taps: findings.reduce((sum, { taps }) => sum + taps, 0),
    differences,
  }
}

/**
 * @param {Job} job
 * @param {string[]} routes
 * @param {Outcome[]} outcomes
 * @param {number} tours
 */
function gather({ moves: { moved }, isRebuilt, input, output }, routes, outcomes, tours) {
  const findings = outcomes.flatMap(outcome => outcome.findings)
  const findingsOf = (/** @type {string} */ route) => findings.filter(finding => finding.route === route)
  const pages = routes.map(route => resultOf(route, findingsOf(route)))

  const used = new Set(outcomes.flatMap(outcome => outcome.used))
  const asUploaded = (/** @type {string} */ file) => file.replace(/\.ts$/, '.js').replace(/\.(less|s[ac]ss)$/, '.wxss')
  const exercised = new Set(Object.keys(moved).filter(file => used.has(asUploaded(file))).map(file => moved[file]))
  const origins = [...new Set(Object.values(moved))].sort()
  const uncompiled = Object.keys({ ...input.uncompiled, ...output.uncompiled }).length ? [tr('a compiler for some Less or Sass')] : []
  /** @type {Results} */
  const results = {
    version: 1,
    comparedWith: isRebuilt ? 'unmoved build' : 'input',
    pages,
    reach: {
      pages: pages.length,
      opened: pages.filter(page => page.hasOpened).length,
      nearlyEmpty: pages.filter(page => page.isNearlyEmpty).length,
      taps: pages.reduce((sum, { taps }) => sum + taps, 0),
      tours,
      movedFiles: origins.length,
      neverExercised: origins.filter(file => !exercised.has(file)),
    },
    lacking: [...new Set(outcomes.flatMap(outcome => outcome.lacking)), ...uncompiled].sort(),
  }
  const viewsOf = (/** @type {Finding[]} */ own) => (own.find(({ difference }) => difference) ?? own.filter(({ views }) => views).at(-1))?.views
  return { results, views: routes.map(route => viewsOf(findingsOf(route))) }
}

module.exports = { check }
