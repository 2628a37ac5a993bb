// The answers to an app's requests: a HAR, or JSON that maps URLs to bodies.
'use strict'

const fs = require('node:fs')
const { failure } = require('../failure.js')
const { tr } = require('../language.js')

/** @import { Reply, Request } from '../runner/types' */
/** @import { SavedReply } from './types' */

const CURE = tr('give a HAR from DevTools or a proxy, or JSON such as { "https://shop.example/goods": { "goods": [] } }')

/**
 * @param {string} file
 * @returns {SavedReply[]}
 */
function readReplies(file) {
  let json
  try {
    const bytes = fs.readFileSync(file)
    // PowerShell's `>` writes UTF-16.
    json = JSON.parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes))
  } catch (error) {
    throw failure(tr('cannot read the replies in {file}: {cause}', { file, cause: /** @type {Error} */ (error).message }), CURE)
  }
  if (Object(json) !== json || Array.isArray(json)) throw failure(tr('{file} does not hold an object', { file }), CURE)
  if (!Array.isArray(json.log?.entries)) return Object.entries(json).map(([key, body]) => fromPair(key, body))
  return json.log.entries.flatMap((/** @type {any} */ entry, /** @type {number} */ index) => {
    if (typeof entry?.request?.url !== 'string') throw failure(tr('entry {number} of {file} has no request with a URL', { number: index + 1, file }), CURE)
    // A request that got no answer has the status 0.
    return entry.response?.status ? [fromEntry(entry)] : []
  })
}

/**
 * @param {string} key A URL or a path, perhaps after a method.
 * @param {unknown} body
 * @returns {SavedReply}
 */
function fromPair(key, body) {
  const [, method, url] = /** @type {RegExpExecArray} */ (/^(?:([A-Z]+) +)?(.*)/s.exec(key))
  return { method, url, reply: { status: 200, headers: {}, body: typeof body === 'string' ? body : JSON.stringify(body) } }
}

/**
 * @param {any} entry
 * @returns {SavedReply}
 */
function fromEntry({ request, response: { status, headers = [], content: { text = '', encoding = '' } = {} } }) {
  const body = encoding === 'base64' ? Buffer.from(text, 'base64').toString() : text
  const named = Object.fromEntries(headers.map((/** @type {{ name: string, value: string }} */ { name, value }) => [name, value]))
  return { method: request.method, url: request.url, sent: request.postData?.text, reply: { status, headers: named, body } }
}

/** @param {string} url */
function partsOf(url) {
  const parsed = URL.canParse(url, 'any:/') ? new URL(url, 'any:/') : undefined
  return { host: parsed?.host, path: parsed?.pathname, query: [...(parsed?.searchParams ?? [])].map(pair => pair.join('=')) }
}

/**
 * A request gets a reply with its method, host and path. Queries often hold a time or a signature, so the one that is most alike wins.
 * @param {SavedReply[]} replies
 * @returns {(request: Request) => Reply | undefined}
 */
function createReplier(replies) {
  const saved = replies.map(each => ({ ...each, ...partsOf(each.url) }))
  return ({ url, method, data }) => {
    const { host, path, query } = partsOf(url)
    const fitting = saved.filter(each => each.path === path && (!each.host || each.host === host) && (each.method ?? method) === method)
    if (fitting.length < 2) return fitting[0]?.reply
    const fields = Object.entries(Object(data) === data ? Object(data) : {}).filter(([, value]) => Object(value) !== value && typeof value !== 'symbol')
    const asked = [...query, ...fields.map(([name, value]) => `${name}=${value}`)]
    /** @param {(typeof saved)[number]} each */
    function likeness(each) {
      const offered = [...each.query, ...fieldsOf(each.sent ?? '')]
      return offered.reduce((sum, field) => sum + (asked.includes(field) ? 2 : -1), 0)
    }
    return fitting.reduce((best, each) => (likeness(each) > likeness(best) ? each : best)).reply
  }
}

/** @param {string} body JSON, or a form. */
function fieldsOf(body) {
  try {
    return Object.entries(JSON.parse(body)).map(pair => pair.join('='))
  } catch {
    return [...new URLSearchParams(body)].map(pair => pair.join('='))
  }
}

module.exports = { createReplier, readReplies }
