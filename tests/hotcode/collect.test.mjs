// `vpt hotcode collect`: reading whatever a console made of the record.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { bulk, collect, hotcode, saved, session, textOf } from '../support/hotcode.mjs'
import { exists, holders, mentions, place, project, refuses, scratch, succeeds, vpt } from '../support/index.mjs'

// Enough functions for a report of several lines.
const many = Array.from({ length: 400 }, (_, i) => `m${i}() { return 'the text of method number ${i}'.length }`).join(',\n')
const dir = project({ 'app.js': `App({ one() { return ${bulk('ONE')} }, two() { return ${bulk('TWO')} }, three() { return ${bulk('THREE')} }, ${many} })` })
const slotted = place(hotcode('slot', dir))
const [ONE, TWO] = [await session(slotted, app => app.one()), await session(slotted, app => app.two())]
const LINES = ONE.trim().split('\n'), PROFILE = textOf(collect(ONE))

function collectFiles(...logs) {
  const profile = scratch('profile.json')
  succeeds(['hotcode', 'collect', ...logs.map(log => saved(log)), '--profile', profile])
  return profile
}

const each = decorate => LINES.map(decorate).join('\n')
const utf16 = Buffer.from('\ufeff' + ONE.replaceAll('\n', '\r\n'), 'utf16le')
const DECORATED = {
  'plain text': ONE,
  'a source position in front': each(line => `VM214 app.js:3 ${line}`),
  'a time in front and a position behind': each(line => `12:00:01.123 ${line} app.js? [sm]:1`),
  'quotes': each(line => `["${line}"]`),
  'one line of JSON': JSON.stringify(LINES.map(text => ({ level: 'log', text }))),
  'colours': each(line => `\x1b[32m${line}\x1b[0m`),
  'other output in between': each(line => `微信 😀 wrote vpt-hotcode.lock\n${line}`),
  'every line twice': each(line => `${line}\n${line}`),
  'CRLF and a byte order mark': '\ufeff' + ONE.replaceAll('\n', '\r\n'),
  'UTF-16LE': utf16,
  'UTF-16BE': Buffer.from(utf16).swap16(),
  'bytes that are not UTF-8': Buffer.concat([Buffer.from([0xce, 0xa2, 0xd0, 0xc5, 0xff, 10]), Buffer.from(ONE)]),
}
for (const [name, log] of Object.entries(DECORATED)) {
  test(`a log with ${name}, as a file and as standard input`, () => {
    assert.equal(textOf(collectFiles(log)), PROFILE)
    assert.equal(textOf(collect(log)), PROFILE)
  })
}

const CUT = {
  'the end of the last line': ONE.trim().slice(0, -5),
  'the end of the first line': each((line, i) => (i ? line : line.slice(0, 200) + '…')),
  'the middle of a line': each((line, i) => (i ? line : line.slice(0, 200) + '...' + line.slice(-100))),
  'a whole line': LINES.slice(1).join('\n'),
  'all but the start of a header': `${TWO}${LINES[0].slice(0, 20)}\n`,
}
for (const [name, log] of Object.entries(CUT)) {
  test(`a log that lost ${name} is reported, and the profile stays as it was`, () => {
    const profile = collect(TWO)
    refuses(path.dirname(profile), ['hotcode', 'collect', saved(log, 'phone.txt'), '--profile', profile], 'phone.txt', /cut/)
  })
}

test('a cut report that a later one makes up for is only a warning', async () => {
  const log = await session(slotted, (app, host) => { app.one(); host.tick(); app.two() })
  const profile = scratch('profile.json'), [first, ...rest] = log.split('\n')
  mentions(succeeds(['hotcode', 'collect', '--profile', profile], { input: [first.slice(0, 200), ...rest].join('\n') }).stderr, /cut/)
  const removed = hotcode('remove', dir, '--profile', profile)
  assert.deepEqual(['ONE', 'TWO', 'THREE'].map(mark => holders(removed, mark).length), [1, 1, 0])
})

test('a log without a record, or a missing one, makes no profile', () => {
  const profile = scratch('profile.json')
  for (const log of [saved('', 'empty.txt'), saved('hello\n', 'chatter.txt'), scratch('absent.txt')]) {
    const { status, stderr } = vpt(['hotcode', 'collect', log, '--profile', profile])
    assert.deepEqual([status > 0, exists(profile)], [true, false])
    mentions(stderr, path.basename(log))
  }
})

test('runs merge, to the same text in any order or grouping', () => {
  const merged = collect(TWO, collect(ONE))
  for (const other of [collect(ONE, collect(TWO)), collectFiles(ONE, TWO), collect(TWO + ONE), collect(ONE, collect(ONE + TWO))]) assert.equal(textOf(other), textOf(merged))
  const removed = hotcode('remove', dir, '--profile', merged)
  assert.deepEqual(['ONE', 'TWO', 'THREE'].map(mark => holders(removed, mark).length), [1, 1, 0])
})

test('one more block changes one short line of the profile', () => {
  const [before, after] = [PROFILE, textOf(collect(ONE + TWO))].map(text => text.split('\n'))
  assert.equal(after.length, before.length)
  assert.deepEqual(after.filter((line, i) => line !== before[i]).map(line => line.length < 120), [true])
})

test('a file that is not a profile, or is of a later version, is not overwritten', () => {
  for (const [text, part] of [['{ "name": "app" }', 'package.json'], ['{ "version": 99, "chunks": [] }', '99'], [PROFILE.slice(0, 200), 'package.json']]) {
    const file = saved(text, 'package.json')
    refuses(path.dirname(file), ['hotcode', 'collect', saved(ONE), '--profile', file], part)
  }
})
