// `vpt hotcode collect --listen`, on loopback.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import http from 'node:http'
import { test } from 'node:test'
import { bootDriven, bulk, collect, consoleText, hotcode, session, textOf } from '../support/hotcode.mjs'
import { BINARY, exists, mentions, place, project, scratch, vpt } from '../support/index.mjs'

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f']
const dir = project({ 'app.js': `App({ ${NAMES.map(name => `${name}() { return ${bulk(name)} }`)} })` })
const slotted = place(hotcode('slot', dir))
const OPTIONS = { timeout: 60_000 }

async function listen(t, profile = scratch('profile.json'), address = '127.0.0.1:0') {
  const child = spawn(BINARY, ['hotcode', 'collect', '--profile', profile, '--listen', address])
  const closed = once(child, 'close')
  t.after(() => (child.kill(), closed))
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', data => child.emit('said', (output += data)))
  async function said(pattern) {
    while (!pattern.test(output)) await Promise.race([once(child, 'said'), closed.then(() => assert.fail(`it stopped: ${output}`))])
    return pattern.exec(output)
  }
  return { profile, said, url: (await said(/(http:\/\/[\d.]+:\d+)\D/))[1] }
}

const post = (url, body, method = 'POST') => new Promise((resolve, reject) => {
  http.request(url, { method, agent: false }, response => resolve(response.resume().statusCode)).on('error', reject).end(body)
})

test('what --send posts reaches the profile, and coverage is shown growing', OPTIONS, async t => {
  const { url, profile, said } = await listen(t), posts = []
  const host = bootDriven(place(hotcode('slot', dir, '--send', url)), { wx: { request: request => posts.push(post(request.url, request.data, request.method)) } })
  t.after(host.close)
  for (const [name, shown] of [['a', /\b2 of 7\b/], ['b', /\b3 of 7\b/]]) {
    host.app[name]()
    host.tick()
    assert.ok((await posts.at(-1)) < 300)
    assert.equal(textOf(profile), textOf(collect(consoleText(host))))
    await said(shown)
  }
})

test('a port alone means loopback', OPTIONS, async t => {
  assert.match((await listen(t, undefined, '0')).url, /^http:\/\/127\.0\.0\.1:/)
})

test('posts that arrive together all add to an existing profile', OPTIONS, async t => {
  const logs = []
  for (const name of NAMES) logs.push(await session(slotted, app => app[name]()))
  const { url, profile } = await listen(t, collect(logs[0]))
  await Promise.all(logs.slice(1).map(log => post(url, log)))
  assert.equal(textOf(profile), textOf(collect(logs.join(''))))
})

test('a post that is too large, cut off or no record is turned away, and the next is taken', OPTIONS, async t => {
  const { url, profile, said } = await listen(t), log = await session(slotted, app => app.a())
  // The listener may close the connection before the body has been sent.
  assert.equal(await post(url, log + ' '.repeat(9 << 20)).catch(() => 413), 413)
  await said(/bytes/)
  assert.deepEqual([await post(url, log.slice(0, -5)), await post(url, 'hello'), await post(url, '', 'GET')], [400, 400, 405])
  assert.ok(!exists(profile) || JSON.parse(textOf(profile)).chunks.length === 0)
  assert.ok((await post(url, log)) < 300)
  assert.equal(textOf(profile), textOf(collect(log)))
})

test('a port that is taken is refused by name', OPTIONS, async t => {
  const { host } = new URL((await listen(t)).url)
  const { status, stderr } = vpt(['hotcode', 'collect', '--profile', scratch('profile.json'), '--listen', host])
  assert.notEqual(status, 0)
  mentions(stderr, host)
})
