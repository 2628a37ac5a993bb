// Does the same to the input and the output, step by step, until they differ.
'use strict'

const { tr } = require('../language.js')
const { parseUrl } = require('../runner/url.js')
const { blame } = require('./blame.js')
const { mismatchOf, sightOf } = require('./compare.js')
const { createReplier } = require('./replies.js')
const Side = require('./side.js')
const { viewOf } = require('./view.js')

/** @import { Action, Look } from '../runner/types' */
/** @import { Finding, Outcome, Setup } from './types' */

/** On one page. */
const MOST_TAPS = 30

/** A page with fewer texts and images than this is nearly empty. */
const LEAST_CONTENT = 3

class Visitor {
  /** @param {Setup} setup */
  constructor({ job, replies, apiNames }) {
    const world = { apiNames, replyTo: createReplier(replies) }
    const input = new Side(job.input, world)
    this.sides = [input, new Side(job.output, world, { input, remote: job.moves.remote })]
    this.job = job
  }

  /**
   * Opens a page from a cold start, and taps what it shows.
   * @param {string} url
   */
  async visit(url) {
    const launch = new Launch(this)
    /** @type {Finding} */
    const finding = { route: parseUrl(url).route, taps: 0, hasOpened: false }
    let look = await launch.step(finding, { launch: url }, tr('open {url}', { url }))
    const tried = { labels: new Set(), kinds: new Set() }
    while (look && finding.taps < MOST_TAPS) {
      const untried = [...look.taps.entries()].filter(([, { label }]) => !tried.labels.has(label))
      // A long list must not use up the taps.
      const next = untried.find(([, { kind }]) => !tried.kinds.has(kind)) ?? untried[0]
      if (!next) break
      const [tap, { label, kind }] = next
      tried.labels.add(label)
      tried.kinds.add(kind)
      finding.taps++
      look = await launch.step(finding, { tap }, tr('tap {label}', { label }))
      if (look && (look.failure || look.stack.join() !== finding.route)) look = await launch.step(finding, { returnTo: url }, tr('go back'))
    }
    return launch.outcome([finding])
  }

  /**
   * Opens the pages one after the other, in one launch.
   * @param {string[]} urls
   */
  async tour(urls) {
    const launch = new Launch(this)
    /** @type {Finding[]} */
    const findings = []
    for (const url of urls) {
      const finding = { route: parseUrl(url).route, taps: 0 }
      const action = findings.length ? { open: url } : { launch: url }
      findings.push(finding)
      if (!(await launch.step(finding, action, tr('open {url}', { url })))) break
    }
    return launch.outcome(findings.map(({ route, difference, reason, views }) => ({ route, difference, reason, views: difference && views, taps: 0 })))
  }
}

class Launch {
  /** @type {string[]} */
  #steps = []
  /** For each side. */
  #used = [new Set(), new Set()]
  /** @type {Set<string>} */
  #lacking = new Set()

  /** @param {Visitor} visitor */
  constructor({ sides, job }) {
    this.sides = sides
    this.job = job
    this.steppers = sides.map(side => side.start())
  }

  /**
   * Notes in `finding` what the step has shown. Returns what the input shows now, unless the launch cannot go on.
   * @param {Finding} finding
   * @param {Action} action
   * @param {string} title
   * @returns {Promise<Look | undefined>}
   */
  async step(finding, action, title) {
    this.#steps.push(title)
    const sights = []
    for (const [index, side] of this.sides.entries()) {
      const sight = sightOf(await this.steppers[index](action), side.assets, this.job.moves)
      for (const file of sight.used) this.#used[index].add(file)
      for (const name of sight.look.lacking) this.#lacking.add(name)
      sights.push(sight)
    }
    const [input, output] = sights
    const mismatch = mismatchOf(input, output)
    const isFirst = 'launch' in action
    if (this.job.report && (mismatch || isFirst)) finding.views = [viewOf(input, this.sides[0].app), viewOf(output, this.sides[1].app)]
    if (isFirst && !input.look.failure) {
      finding.hasOpened = true
      finding.isNearlyEmpty = input.rows.filter(row => !row.element || 'src' in row.element.attributes).length < LEAST_CONTENT
    }
    if (mismatch) {
      const move = blame(mismatch, finding.route, { used: this.#used, moves: this.job.moves, layout: this.sides[1].app.layout })
      finding.difference = { steps: [...this.#steps], what: mismatch.what, input: mismatch.input, output: mismatch.output, move }
      return undefined
    }
    const { failure, isFinal, thrown } = input.look
    if (isFirst && thrown) finding.reason = tr('it throws as it opens: {thrown}', { thrown })
    if (failure && (isFirst || isFinal)) finding.reason = failure
    // A tap may lead to a page that does not open. That is told of where the page is visited.
    return failure && (isFinal || !('tap' in action)) ? undefined : input.look
  }

  /**
   * @param {Finding[]} findings
   * @returns {Outcome}
   */
  outcome(findings) {
    return { findings, used: [...this.#used[1]], lacking: [...this.#lacking] }
  }
}

module.exports = Visitor
