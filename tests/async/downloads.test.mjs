// An async library is downloaded early, and a failure is tried again and then told.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, homeOf, unit } from '../support/index.mjs'
import { CHART, LIBRARIES, chart, placeBoth, sources } from '../support/libraries.mjs'
import { startStack } from '../support/stack.mjs'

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

/** Whether the first page downloads the library. It must not run it, and the app must have no new route. */
async function isFetchedAhead(t, files) {
  const { before, after } = placeBoth(files), app = startStack(t, after)
  await app.arrive()
  await app.open(PAGE)
  assert.deepEqual([app.logs(), app.host.routes], [[], startStack(t, before).host.routes])
  return app.host.stats.downloads.some(download => download.package === homeOf(after, 'LIBRARY'))
}

const LINKING = { ...WAITING, [`${PAGE}.wxml`]: `<navigator url="/${CHART}"/>` }

test('it is downloaded early by a page that leads to one that waits, and by another tab', async t => {
  const tabBar = { list: [PAGE, CHART].map(pagePath => ({ pagePath, text: 't' })) }, built = { [`${PAGE}.js`]: 'Component({})' }
  for (const files of [sources(LINKING), sources({ ...LINKING, ...built }), sources(WAITING, { tabBar })]) assert.ok(await isFetchedAhead(t, files))
  for (const files of [sources(WAITING), sources(SENDING)]) assert.ok(!await isFetchedAhead(t, files))
})

test('it is not downloaded early past the allowance', async t => {
  const big = bytes => `exports.big = '${'x'.repeat(bytes)}'`
  const app = { subPackages: [{ root: 'shop', pages: ['p'] }], preloadRule: { [PAGE]: { packages: ['shop'] } } }
  const files = bytes => sources({ ...LINKING, ...unit('shop/p', `${big(bytes)}; Page({})`), 'lib/plot.js': `${LIBRARIES.CommonJS}; ${big(1_000_000)}` }, app)
  assert.deepEqual([await isFetchedAhead(t, files(800_000)), await isFetchedAhead(t, files(1_200_000))], [true, false])
})
