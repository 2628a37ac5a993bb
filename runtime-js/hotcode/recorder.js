// Records which blocks of a chunk run, and prints them. src/hotcode/lines.rs reads the format.
// Each instrumented chunk has its own copy, so that it works wherever it is loaded.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'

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

/**
 * @param {string} header the start of each line, which names the chunk
 * @param {number} count
 * @param {string} preset the blocks that count as run from the start
 * @param {string} fingerprints of its functions, sent with the first report only
 * @param {string} url
 * @param {() => unknown[]} readProbes the variable of each other block, in order
 */
export function record(header, count, preset, fingerprints, url, readProbes) {
  // Math.random would disturb an app that seeds it.
  const run = Date.now().toString(36)
  let reported = ''

  reporter(url).chunks.push(() => {
    const probes = readProbes()
    let bits = ''
    let next = 0
    for (let block = 0; block < count; block += 6) {
      let digit = DIGITS.indexOf(preset[block / 6] || 'A')
      for (let bit = 0; bit < 6; bit++) if (!((digit >> bit) & 1) && probes[next++]) digit |= 1 << bit
      bits += DIGITS[digit]
    }
    if (bits === reported) return []
    const report = `${count}.${bits}.${reported ? '' : fingerprints}`
    reported = bits
    const start = `${header}:${run}:${checksum(report)}`
    const parts = Math.ceil(report.length / PART_LENGTH)
    const lines = []
    for (let part = 0; part < parts; part++)
      lines.push(`${start}:${part + 1}/${parts}:${report.substr(part * PART_LENGTH, PART_LENGTH)};`)
    return lines
  })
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
