// The input or the output, as one thread runs it.
'use strict'

const { Session } = require('node:inspector')
const { tr } = require('../language.js')
const App = require('../runner/app.js')
const AssetNames = require('../runner/assets.js')
const Phone = require('../runner/phone.js')

/** @import { World } from '../runner/phone.js' */
/** @import { Action, Look, Upload } from '../runner/types' */

/** For one step, in real milliseconds. One that takes longer is done again with the second, since the machine may have been busy. */
const [FIRST_LIMIT, SECOND_LIMIT] = [3000, 8000]

/** With no page, it runs only main. */
const BARE_LAUNCH = { launch: '' }

/** @type {Look} */
const NOTHING = { stack: [], roots: [], units: [], taps: [], calls: [], errors: [], storage: {}, used: [], lacking: [] }

class Side {
  /** Known once any launch has looped. It spares each further page the wait. @type {Look | false | undefined} */
  #loopAtLaunch

  /**
   * @param {Upload} upload
   * @param {World} world
   * @param {{ input: Side, remote: Record<string, string> }} [asOutput]
   */
  constructor(upload, world, asOutput) {
    this.app = new App(upload, !asOutput)
    this.world = world
    /** @type {AssetNames} */
    this.assets = new AssetNames(this.app, asOutput?.input.app ?? this.app, asOutput?.remote)
  }

  /**
   * Returns the function that takes the next step of a new launch.
   * @returns {(action: Action) => Promise<Look>}
   */
  start() {
    /** @type {{ phone?: Phone, done: Action[] }} */
    const launch = { done: [] }
    // A template may be past the compiler, and an app may spoil the built-ins that the host runs on.
    return action => this.#step(launch, action).catch(error => ({ ...NOTHING, isFinal: true, failure: tr('vpt cannot run it: {cause}', { cause: error.message }) }))
  }

  /**
   * @param {{ phone?: Phone, done: Action[] }} launch
   * @param {Action} action
   */
  async #step(launch, action) {
    if (this.#loopAtLaunch) return this.#loopAtLaunch
    launch.phone ??= new Phone(this.app, this.world)
    let look = await launch.phone.step(action, FIRST_LIMIT)
    if (!look) {
      launch.phone = new Phone(this.app, this.world)
      for (const earlier of launch.done) await launch.phone.step(earlier, SECOND_LIMIT)
      look = await watched(launch.phone, action)
      if (look.isFinal && !launch.done.length) {
        this.#loopAtLaunch ??= !(await new Phone(this.app, this.world).step(BARE_LAUNCH, SECOND_LIMIT)) && look
      }
    }
    launch.done.push(action)
    return look
  }
}

/**
 * Takes a step under the profiler, which tells the script that loops.
 * @param {Phone} phone
 * @param {Action} action
 * @returns {Promise<Look>}
 */
async function watched(phone, action) {
  const session = new Session()
  session.connect()
  session.post('Profiler.enable')
  session.post('Profiler.start')
  const look = await phone.step(action, SECOND_LIMIT)
  /** @type {import('node:inspector').Profiler.Profile} */
  const { nodes } = await new Promise(resolve => session.post('Profiler.stop', (_, { profile }) => resolve(profile)))
  session.disconnect()
  if (look) return look

  // The deepest function of the app's on the busiest path.
  const byId = new Map(nodes.map(node => [node.id, node]))
  /** @type {(id: number) => { time: number, script?: string }} */
  function busiest(id) {
    const { hitCount = 0, children = [], callFrame: { url } } = /** @type {(typeof nodes)[number]} */ (byId.get(id))
    const below = children.map(busiest).sort((one, other) => other.time - one.time)
    return { time: below.reduce((sum, { time }) => sum + time, hitCount), script: below[0]?.script ?? /^app:\/\/\/(.*)/.exec(url)?.[1] }
  }
  return { ...NOTHING, isFinal: true, failure: tr('{script} loops, and was stopped', { script: busiest(nodes[0].id).script ?? tr('a template') }) }
}

module.exports = Side
