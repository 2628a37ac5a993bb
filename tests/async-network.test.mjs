// An async library is downloaded early, and a failure is tried again and then told.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, homeOf, packages, read, unit } from './support/index.mjs'
import { CHART, LIBRARIES, chart, placeBoth, sources } from './support/libraries.mjs'
import { startStack } from './support/stack.mjs'

const PLOT = `const plot = require('../../lib/plot.js')`
const WAITING = chart(`${PLOT}; Page({ onLoad() { this.setData({ text: plot.draw(1) }) } })`)
const SENDING = unit(PAGE, `${PLOT}; Page({ async send(n) { try { console.log(plot.draw(n)) } catch (error) { console.log('caught', error.message) } } })`)
const { after } = placeBoth(sources({ ...WAITING, ...SENDING }))

async function offline(t, dir = after) {
  const app = startStack(t, dir)
  app.isOffline = true
  await app.arrive()
  return app
}

function answer(app, confirm) {
  app.dialogs.shift().complete({ confirm })
  return app.settle()
}

test('a download is tried five times with back-off, and then the user can retry', async t => {
  const app = await offline(t)
  await app.open(CHART)
  assert.deepEqual([app.delays, app.host.stats.failedDownloads.length, app.dialogs.length, app.text()], [[500, 1000, 2000, 4000], 5, 1, ''])
  await answer(app, true)
  app.isOffline = false
  await answer(app, true)
  assert.deepEqual([app.text(), app.dialogs], ['chart drawn 1', []])
})

test('if the user gives up, a page goes back, and a first page asks again', async t => {
  const app = await offline(t)
  await app.open(CHART)
  await answer(app, false)
  assert.deepEqual([app.host.pages.length, app.dialogs.length], [1, 1])

  const second = await offline(t)
  await second.open(PAGE)
  await second.open(CHART)
  await answer(second, false)
  assert.deepEqual([second.host.pages.map(page => page.route), second.dialogs], [[PAGE], []])
})

test('nobody is asked about a page that has been left', async t => {
  const app = startStack(t, after)
  await app.open(PAGE)
  await app.open(CHART)
  await app.back()
  app.isOffline = true
  await app.arrive()
  assert.deepEqual([app.host.stats.failedDownloads.length, app.dialogs], [5, []])
})

test('async functions share one question, keep their order, and hear of a refusal', async t => {
  const app = await offline(t), page = await app.open(PAGE)
  page.send(1)
  page.send(2)
  await app.settle()
  await answer(app, false)
  assert.deepEqual([app.dialogs, app.logs().map(line => /^caught .*cannot download/.test(line))], [[], [true, true]])
  page.send(3)
  page.send(4)
  await app.settle()
  app.isOffline = false
  await answer(app, true)
  assert.deepEqual(app.logs(), ['LIBRARY runs', 'drawn 3', 'drawn 4'])
})

test('a library that throws is not run again by itself, and the user is told', async t => {
  const app = startStack(t, placeBoth(sources({ ...WAITING, 'lib/plot.js': `${LIBRARIES.CommonJS}; throw Error('broken')` })).after)
  await app.arrive()
  await app.open(CHART)
  assert.deepEqual([app.logs(), app.dialogs.length], [['LIBRARY runs'], 1])
})

test('the app can take the question over', async t => {
  const handler = `onLoadFailure(async ({ library, error }) => { console.log(library, /cannot download/.test(error.message)); return wx.reconnect() })`
  const app = await offline(t, placeBoth(sources({ ...WAITING, 'app.js': `import { onLoadFailure } from 'vpt:runtime'; ${handler}; App({})` })).after)
  app.host.context.wx.reconnect = () => !(app.isOffline = false)
  await app.open(CHART)
  assert.deepEqual([app.logs(), app.dialogs, app.text()], [['lib/plot.js true', 'LIBRARY runs'], [], 'chart drawn 1'])
})

function preloaders(dir) {
  const root = homeOf(dir, 'LIBRARY')
  return Object.entries(JSON.parse(read(dir, 'app.json')).preloadRule ?? {}).filter(([, rule]) => rule.packages.includes(root)).map(([route]) => route)
}

test('it is preloaded from pages that lead to one that waits, from other tabs, and for async functions', () => {
  const linking = { [`${PAGE}.wxml`]: `<navigator url="/${CHART}"/>` }, tabBar = { list: [PAGE, CHART].map(pagePath => ({ pagePath, text: 't' })) }
  assert.deepEqual(preloaders(placeBoth(sources(WAITING)).after), [])
  for (const files of [sources({ ...WAITING, ...linking }), sources(WAITING, { tabBar }), sources(SENDING)]) assert.deepEqual(preloaders(placeBoth(files).after), [PAGE])
})

test('it is not preloaded past the allowance', () => {
  const big = bytes => `exports.big = '${'x'.repeat(bytes)}'`
  const app = { subPackages: [{ root: 'shop', pages: ['p'] }], preloadRule: { [PAGE]: { packages: ['shop'] } } }
  const files = { ...SENDING, ...unit('shop/p', `${big(1_200_000)}; Page({})`), 'lib/plot.js': `${LIBRARIES.CommonJS}; ${big(1_000_000)}` }
  const { after } = placeBoth(sources(files, app))
  assert.deepEqual([preloaders(after), packages(after).bytes.get('') < 20_000], [[], true])
})
