// Records which blocks of a chunk run, and prints them. src/hotcode/lines.rs reads the format.

import { reportMiss } from './error.js'

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'

/** A holder has a probe for each letter. */
const PROBES_IN_HOLDER = 52

/** Consoles cut long lines short. */
const PART_LENGTH = 800
const INTERVAL = 3000
const MAX_UNSENT_LINES = 2000

/** @param {string} text */
function checksum(text) {
  let sum = 0
  for (let i = 0; i < text.length; i++) sum = (sum * 131 + text.charCodeAt(i)) % 8999993
  return 1000000 + sum
}

/** @param {string} url where to post the lines, if anywhere */
export function recorder(url) {
  /**
   * Starts to record a chunk, and returns the holders of its probes.
   * @param {string} chunk its ID and hash
   * @param {number} count of its blocks
   * @param {string} preset the blocks that have no probe, and count as run
   * @param {string} outline of its functions, sent with the first report only
   * @param {number} [first] the number of its block 0, if a block that runs is to log an error
   */
  return (chunk, count, preset, outline, first) => {
    /** Six blocks to a number. */
    const ran = Array.from({ length: (count + 5) / 6 }, (_, index) => DIGITS.indexOf(preset[index] || 'A'))
    const holders = [newHolder()]
    let probes = 0
    for (let block = 0; block < count; block++) {
      const index = (block / 6) | 0
      const bit = 1 << (block % 6)
      if (ran[index] & bit) continue
      if (probes === PROBES_IN_HOLDER) {
        holders.push(newHolder())
        probes = 0
      }
      onFirstRead(holders[holders.length - 1], DIGITS[probes++], () => {
        ran[index] |= bit
        if (first !== undefined) reportMiss(first + block, `of ${chunk.split(':')[0]} ran, but is cold in the profile`)
      })
    }

    // Math.random would disturb an app that seeds it.
    const start = `vpt-hotcode:1:${chunk}:${Date.now().toString(36)}`
    let reported = ''
    reporter(url).chunks.push(() => {
      const bits = ran.map(digit => DIGITS[digit]).join('')
      const lines = bits === reported ? [] : toLines(start, `${count}.${bits}.${reported ? '' : outline}`)
      reported = bits
      return lines
    })
    return holders
  }
}

/** A holder inherits from its values, and they from its getters. */
function newHolder() {
  return Object.create(Object.create({}))
}

/**
 * The first read hides the getter behind a value. To redefine it would make every later read of the holder slow.
 * @param {object} holder
 * @param {string} key
 * @param {() => void} notice
 */
function onFirstRead(holder, key, notice) {
  const values = Object.getPrototypeOf(holder)
  Reflect.defineProperty(Object.getPrototypeOf(values), key, {
    get() {
      Reflect.defineProperty(values, key, { value: 1 })
      notice()
      return 1
    },
  })
}

/**
 * @param {string} start
 * @param {string} report
 */
function toLines(start, report) {
  const sum = checksum(report)
  const length = Math.ceil(report.length / PART_LENGTH)
  return Array.from(
    { length },
    (_, part) => `${start}:${sum}:${part + 1}/${length}:${report.substr(part * PART_LENGTH, PART_LENGTH)};`,
  )
}

/**
 * One timer and one listener serve all chunks, where there is a global object to meet on.
 * @param {string} url
 * @returns {Reporter}
 */
function reporter(url) {
  const shared = (typeof global === 'object' && global) || (typeof globalThis === 'object' && globalThis) || {}
  // vpt place looks for this name, to tell that a build is instrumented.
  const key = Symbol.for('vpt-hotcode-recorder')
  if (shared[key]) return shared[key]

  /** @type {Reporter} */
  const created = { chunks: [] }
  Reflect.defineProperty(shared, key, { value: created })
  const host = (typeof wx === 'object' && wx) || {}
  /** @type {string[]} */
  let unsent = []
  const flush = () => {
    for (const report of created.chunks) {
      for (const line of report()) {
        console.log(line)
        if (url) unsent.push(line)
      }
    }
    if (!unsent.length || !host.request) return
    const lines = unsent
    unsent = []
    const fail = () => {
      if (unsent.length + lines.length < MAX_UNSENT_LINES) unsent = lines.concat(unsent)
    }
    host.request({ url, method: 'POST', header: { 'content-type': 'text/plain' }, data: lines.join('\n'), fail })
  }

  const timer = typeof setInterval === 'function' && setInterval(flush, INTERVAL)
  // A Mini Game has only the second.
  if (host.onAppHide) host.onAppHide(flush)
  else if (host.onHide) host.onHide(flush)
  // In Node, the timer must not keep the program alive.
  if (timer && timer.unref && typeof process === 'object') {
    timer.unref()
    process.on('exit', flush)
  }
  return created
}
