// `async` is suggested only where it would be accepted, with what it frees; and what it has done is told.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, mentions, place, project, refusesProject, succeeds, unit } from '../support/index.mjs'
import { ASYNC, CHART, chart, sources } from '../support/libraries.mjs'

const library = bytes => `exports.draw = n => 'LIBRARY${'x'.repeat(bytes)}'.slice(n)`
const planOf = (dir, ...flags) => JSON.parse(succeeds(['place', dir, '--dry-run', '--json', ...flags]).stdout)
const mainOf = (dir, ...flags) => planOf(dir, ...flags).packages[0].bytes
const using = (code, bytes = 300_000, more) => sources({ 'lib/plot.js': library(bytes), ...unit(PAGE, `const plot = require('../../lib/plot.js')\n${code}`), ...more })
const IN_A_HOOK = 'Page({ onLoad() { plot.draw(1) } })'

test('why and --json suggest it, with the bytes that main then loses', () => {
  const dir = project(using(IN_A_HOOK)), freed = mainOf(dir) - mainOf(dir, ...ASYNC), [change] = planOf(dir).changes
  mentions(change.text, '--async lib/plot.js')
  assert.equal(change.bytes, freed)
  mentions(succeeds(['why', 'plot.js', dir]).stdout, '--async lib/plot.js', freed.toLocaleString('en'))
})

test('an npm package of many small files goes by its name', () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`miniprogram_npm/sdk/${i}.js`, library(5000)]))
  files['miniprogram_npm/sdk/index.js'] = `module.exports = [${Array.from({ length: 20 }, (_, i) => `require('./${i}.js')`)}]`
  mentions(planOf(project(sources({ ...files, ...unit(PAGE, `const sdk = require('sdk'); Page({ onLoad() { sdk[0].draw() } })`) }))).changes[0].text, '--async sdk ')
})

const NOT_FOR = {
  'a use at the top level': using('plot.draw(1); Page({})'),
  'a use that nothing would wait for': using(IN_A_HOOK, 300_000, { 'app.js': `const plot = require('./lib/plot.js'); App({ onLaunch() { setTimeout(() => plot.draw()) } })` }),
  'a small library': using(IN_A_HOOK, 10_000),
}
for (const [name, files] of Object.entries(NOT_FOR)) {
  test(`it is not suggested for ${name}`, () => {
    const dir = project(files)
    assert.doesNotMatch(JSON.stringify(planOf(dir)) + succeeds(['why', 'plot.js', dir]).stdout, /`async`/)
  })
}

test('a refusal names it if the app then fits, and not if it would be refused in turn', () => {
  const heavy = { 'app.js': `App({ text: '${'y'.repeat(1_200_000)}' })` }
  refusesProject(using(IN_A_HOOK, 1_200_000, heavy), /help: if .* pass --async lib\/plot\.js or set `async`: that frees 1,19\d,\d+ bytes/)
  assert.doesNotMatch(refusesProject(using('plot.draw(1); Page({})', 1_200_000, heavy), 'over the limit'), /--async/)
})

test('the summary, why and --json tell who waits', () => {
  const dir = project(using('Page({ async send() { plot.draw() } })', 300_000, chart(`const plot = require('../../lib/plot.js'); ${IN_A_HOOK}`)))
  const { libraries: [{ name, bytes, waitingPages }], imports } = planOf(dir, ...ASYNC)
  assert.deepEqual([name, Math.round(bytes / 10_000), waitingPages, imports], ['lib/plot.js', 30, [CHART], []])
  mentions(succeeds(['place', dir, '--dry-run', ...ASYNC]).stdout, /Async\n.*lib\/plot\.js +pages\/chart\/index waits for it/)
  const told = succeeds(['why', 'plot.js', place(dir, ...ASYNC)]).stdout
  mentions(told, 'lies in sub/', `${CHART} waits for it`)
  assert.doesNotMatch(told, /vpt-async/)
})
