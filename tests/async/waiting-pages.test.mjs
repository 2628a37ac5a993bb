// A page that may use an async library waits for it, and is otherwise the page that it was.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, component, homeOf, packages, place, plain, project, read, unit } from '../support/index.mjs'
import { ASYNC, CHART, chart, logging, placeBoth, sources } from '../support/libraries.mjs'
import { startStack } from '../support/stack.mjs'

const PLOT = `const { draw } = require('../../lib/plot.js')`
const HOOKS = logging('page', 'onShow', 'onReady', 'onHide', 'onUnload', 'onPullDownRefresh')
const LOAD = `onLoad(query) { console.log('page onLoad', query.n, this.selectComponent('#legend').data.text); this.setData({ text: draw(query.n) }) }`
const USING = { usingComponents: { legend: '/ui/legend/index' } }
const LEGEND = {
  ...component('ui/legend/index', `${PLOT}
    Component({ ${logging('legend', 'detached')}, pageLifetimes: { ${logging('legend', 'show', 'hide')} }, attached() { this.setData({ text: draw(2) }) } })`),
  'ui/legend/index.wxml': '<text>{{text}}</text>',
}
const withLegend = (js, more) => sources({ ...chart(`${PLOT}\n${js}`, '<view>{{text}}</view><legend id="legend"/>', USING), ...LEGEND, ...more })
const ofApp = logs => logs.filter(line => !line.startsWith('LIBRARY'))

const PAGES = {
  Page: withLegend(`Page({ ${LOAD}, ${HOOKS} })`),
  Component: withLegend(`Component({
    behaviors: [Behavior({ created() { console.log('behavior', draw(0)) }, methods: { ${HOOKS} } })],
    properties: { n: { type: null, observer: 'onN' }, ready: Boolean },
    observers: { n(n) { console.log('observes', draw(n)) } },
    lifetimes: { ${logging('page', 'created', 'attached', 'ready', 'detached')} },
    pageLifetimes: { ${logging('page', 'show', 'hide')} },
    methods: { ${LOAD}, onN(n) { console.log('named observer', draw(n)) } },
  })`),
  'a wrapper that app.js has kept': withLegend(`require('../../base.js').page({ ${LOAD}, ${HOOKS} })`, {
    'app.js': `require('./base.js'); App({})`,
    'base.js': `const register = Page; exports.page = options => register({ ...options, onLoad(query) { console.log('wrapper'); options.onLoad.call(this, query) } })`,
  }),
  'a Page that app.js has replaced': withLegend(`Page({ ${LOAD}, ${HOOKS} })`, {
    'app.js': `import './patch.js'; App({})`,
    'patch.js': `Page = options => Component({ attached() { console.log('wrapper') }, methods: options })`,
  }),
  'its default export': withLegend(`export default { ${LOAD}, ${HOOKS} }`),
  'a module that it imports': withLegend('', { [`${CHART}.js`]: `import './real.js'`, 'pages/chart/real.js': `${PLOT}; Page({ ${LOAD}, ${HOOKS} }); export {}` }),
}

for (const [kind, files] of Object.entries(PAGES)) {
  test(`a page that is made by ${kind} starts late or at once, with its calls in their order`, async t => {
    const { before, after } = placeBoth(files), [original, app] = [startStack(t, before), startStack(t, after)]
    await original.arrive()
    for (const isFirst of [true, false]) {
      await original.open(PAGE)
      await app.open(PAGE)
      await original.open(CHART, { n: 7 })
      const logged = app.host.logs.length, page = await app.open(CHART, { n: 7 })
      if (isFirst) {
        assert.deepEqual([app.text(), app.host.logs.length, page.route], ['', logged, CHART])
        await app.arrive()
      }
      assert.equal(app.text(), 'drawn 7|drawn 2')
      await original.back()
      await app.back()
      assert.deepEqual([ofApp(app.logs()), app.host.errors], [ofApp(original.logs()), []])
    }
  })
}

const { after: plainPage } = placeBoth(PAGES.Page)
const ofPage = app => app.logs().filter(line => line.startsWith('page')).map(line => line.split(' ')[1])

test('a page that is left while it waits gets no hooks', async t => {
  const app = startStack(t, plainPage)
  await app.open(PAGE)
  await app.open(CHART)
  await app.back()
  await app.arrive()
  assert.deepEqual(app.logs(), ['LIBRARY runs'])
})

test('a page that is covered starts when it is shown again, and is told so once', async t => {
  const app = startStack(t, plainPage)
  await app.open(CHART, { n: 1 })
  await app.open(PAGE)
  await app.back()
  await app.open(PAGE)
  await app.arrive()
  assert.deepEqual(ofPage(app), [])
  await app.back()
  assert.deepEqual([ofPage(app), app.text()], [['onLoad', 'onShow', 'onReady'], 'drawn 1|drawn 2'])
})

test('early sharing is the default one, and an early pull is answered after the start', async t => {
  const share = `onShareAppMessage() { console.log('page share'); return { title: draw(9) } }`
  const app = startStack(t, placeBoth(withLegend(`Page({ ${LOAD}, ${HOOKS}, ${share} })`)).after), page = await app.open(CHART)
  assert.equal(page.onShareAppMessage(), undefined)
  page.onPullDownRefresh()
  await app.arrive()
  assert.deepEqual(ofPage(app), ['onLoad', 'onShow', 'onReady', 'onPullDownRefresh'])
  assert.deepEqual(plain(page.onShareAppMessage()), { title: 'drawn 9' })
})

test('its own methods are left as they are, and a hook that throws stops no other', async t => {
  const js = `const onTap = Object.assign(() => 'tapped', { cancel: 1 })
    Page({ data: { a: 1 }, onTap, ready() { console.log('page own') }, onLoad() { this.ready(); throw Error(draw(1)) }, ${HOOKS} })`
  const { after } = placeBoth(withLegend(js)), app = startStack(t, after), page = await app.open(CHART)
  assert.deepEqual([page.onTap(), app.host.definitions.get(CHART).options.onTap.cancel], ['tapped', 1])
  await app.arrive()
  assert.deepEqual([ofPage(app), app.host.errors.map(error => error.message)], [['own', 'onShow', 'onReady'], ['drawn 1']])
  assert.deepEqual(plain(page.data), { a: 1, vptWait: false })
})

const GATE = '<block wx:if="{{!vptWait}}">'
const TEMPLATES = {
  'page-meta stays outside, and calls no handler': [
    `<page-meta bindscroll="moved" page-style='{{a}}'><navigation-bar title="t"/></page-meta>\n<view/> text`,
    `<page-meta bindscroll="{{vptWait?'':'moved'}}" page-style='{{a}}'><navigation-bar title="t"/></page-meta>\n${GATE}<view/> text</block>`,
  ],
  "a navigation-bar of the app's own waits": ['<page-meta/><navigation-bar/>', `<page-meta/>${GATE}<navigation-bar/></block>`],
  'content inside page-meta waits': ['<page-meta><view><view/></view></page-meta>', `<page-meta>${GATE}<view><view/></view></block></page-meta>`],
  'declarations stay at the top': [
    '<wxs module="m">module.exports = 1 < 2</wxs><view/><!-- <a> --><text/><template name="t"><view/></template><template is="t"/>',
    `<wxs module="m">module.exports = 1 < 2</wxs>${GATE}<view/><!-- <a> --><text/></block><template name="t"><view/></template>${GATE}<template is="t"/></block>`,
  ],
  'CRLF and Chinese are kept': ['<view wx:if="{{a}}">图</view>\r\n<view wx:else/>\r\n', `${GATE}<view wx:if="{{a}}">图</view>\r\n<view wx:else/></block>\r\n`],
  'an empty one stays empty': ['', ''],
}
for (const [name, [written, gated]] of Object.entries(TEMPLATES)) {
  test(`in a template, ${name}`, () => {
    assert.equal(read(placeBoth(sources(chart(`${PLOT}; Page({ onLoad() { draw() } })`, written))).after, `${CHART}.wxml`), gated)
  })
}

const HELPERS = { 'utils/index.js': `const plot = require('../lib/plot.js'); function total() { return plot.draw(1) }; module.exports = { total, other() {} }` }
const WAITS = {
  'a helper that it calls': [true, `const utils = require('../../utils/index.js'); Page({ tap() { utils.total() } })`],
  'a helper that it computes the name of': [true, `const utils = require('../../utils/index.js'); Page({ tap(name) { utils[name]() } })`],
  'helpers that it spreads': [true, `Page({ ...require('../../utils/index.js') })`],
  'a helper that a module imports later': [true, `Page({ tap() { import('./late.js') } })`, { 'pages/chart/late.js': `import { total } from '../../utils/index.js'; total()` }],
  'a method of the app': [true, `const app = getApp(); Page({ tap() { app.tools.total() } })`, { 'app.js': `App({ tools: require('./utils/index.js') })` }],
  'a global': [true, `Page({ tap() { wx.total() } })`, { 'app.js': `wx.total = require('./utils/index.js').total; App({})` }],
  "a plugin of Vue's kind": [true, `Page({ tap() { const that = this; that.$total() } })`, { 'app.js': `function Vue() {}; Vue.prototype.$total = require('./utils/index.js').total; App({})` }],
  'a listener that it adds as it loads': [true, `wx.onResize?.(require('../../utils/index.js').total); Page({})`],
  'a load for effects': [true, `require('../../lib/plot.js'); Page({})`],
  'a global component that it renders': [true, 'Page({})', { [`${CHART}.wxml`]: '<legend/>', ...LEGEND }, USING],
  'a global component that it does not render': [false, 'Page({})', LEGEND, USING],
  'another export of a helper': [false, `const { other } = require('../../utils/index.js'); Page({ tap() { other() } })`],
  'another method of the app': [false, `Page({ tap() { getApp().globalData.a++ } })`, { 'app.js': `App({ globalData: {}, tools: require('./utils/index.js') })` }],
  'a helper that only an async function calls': [false, `import { total } from '../../utils/index.js'; Page({ async tap() { total() } })`],
  'an import that it never reads': [false, `import * as plot from '../../lib/plot.js'; Page({})`],
}
for (const [what, [waits, js, more, app]] of Object.entries(WAITS)) {
  test(`a page ${waits ? 'waits' : 'does not wait'} for ${what}`, () => {
    const home = unit(PAGE, `const { other } = require('../../utils/index.js'); Page({ other })`)
    const after = place(project(sources({ ...HELPERS, ...home, ...chart(js), ...more }, app)), ...ASYNC)
    assert.deepEqual([PAGE, CHART].map(route => read(after, `${route}.wxml`).includes('vptWait')), [false, waits])
  })
}

test('waiting holds no page in main, and keeps no component from being copied', async t => {
  const heavy = `'MARK${'x'.repeat(5000)}'`, shop = { subPackages: [{ root: 'shop', pages: ['p'] }] }
  const files = withLegend(`Page({ ${LOAD}, big: ${heavy} })`, { ...unit('shop/p', 'Page({})', USING), 'shop/p.wxml': '<legend/>' })
  files['ui/legend/index.wxml'] += `<view hidden a="LEGEND${'x'.repeat(5000)}"/>`
  const after = place(project({ ...files, 'app.json': sources({}, shop)['app.json'] }), ...ASYNC, '--main-budget', '0')
  assert.match(homeOf(after, 'MARK'), /^pages/)
  assert.ok(packages(after).bytes.get('') < 10_000)
  const app = startStack(t, after)
  await app.open('shop/p')
  await app.arrive()
  assert.equal(app.text(), 'drawn 2')
  await app.open(CHART, { n: 1 })
  assert.deepEqual([app.text(), app.host.errors], ['drawn 1|drawn 2', []])
})

test('a page of an independent subpackage waits without main', async t => {
  const solo = { ...unit('solo/p', `const plot = require('./plot.js'); Page({ onLoad() { this.setData({ text: plot.draw(1) }) } })`), 'solo/p.wxml': '{{text}}' }
  const files = sources({ ...solo, 'solo/plot.js': 'exports.draw = n => `drawn ${n}`' }, { subPackages: [{ root: 'solo', pages: ['p'], independent: true }] })
  const app = startStack(t, place(project(files), '--async', 'solo/plot.js'), { startsAlone: true })
  await app.open('solo/p')
  await app.arrive()
  assert.deepEqual([app.text(), app.host.errors], ['drawn 1', []])
})
