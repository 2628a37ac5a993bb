// A component that can wait behind a placeholder leaves main, and every path still leads to its file.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  PAGE, appJson, component, exists, homeOf, launch, packages, place, placeInPlace, project, projectFile, read, refusesProject, shipped, succeeds, unit, write,
} from '../support/index.mjs'
import { componentOf, imagesOf, reach, stylesOf } from '../support/markup.mjs'

const CHART = 'ui/chart/index', OTHER = 'pages/j/index'
const EAGER = { usingComponents: { chart: '../../ui/chart' } }
const WAITING = { ...EAGER, componentPlaceholder: { chart: 'view' } }
const chartApp = more => project({
  'vpt.config.json': '{ "mainBudget": 0 }',
  'app.js': `import { state } from './common/state.js'; App({ state })`,
  ...unit(PAGE, 'Page({})', WAITING),
  ...component(CHART, `import { v } from '../../common/heavy.js'; import { state } from '../../common/state.js'; Component({ v, state })`),
  'common/heavy.js': `export const v = 'HEAVY_MARK', filler = '${'x'.repeat(2000)}'`,
  'common/state.js': `export const state = ['STATE_MARK']`,
  ...more,
})

async function opened(t, out, user = PAGE) {
  const host = launch(t, out), route = componentOf(out, user, 'chart')
  await host.openPage(user)
  return { host, route, home: host.packageOf(route), options: host.definitions.get(route).options }
}

test('it takes the code that only it needs, and shares the rest', async t => {
  const out = place(chartApp()), { host, home, options } = await opened(t, out)
  assert.match(home, /^sub\//)
  assert.deepEqual([homeOf(out, 'HEAVY_MARK'), homeOf(out, 'STATE_MARK'), options.v], [home, '', 'HEAVY_MARK'])
  assert.equal(options.state, host.app.state)
  assert.deepEqual(['js', 'json', 'wxml'].filter(extension => exists(out, `${CHART}.${extension}`)), [])
})

const MARKUP = {
  [`${CHART}.wxml`]: `<wxs src="./own.wxs" module="a"/><wxs src='../shared.wxs' module="b"/><import src="row.wxml"/><image src="../../img/a.png"/><image src="/img/a.png"/>`,
  [`${CHART}.wxss`]: '@import "./own.wxss"; @import "../shared.wxss"; .chart{top:0}',
  'ui/chart/own.wxs': `module.exports = require('../shared.wxs')`,
  'ui/chart/row.wxml': '<template name="row"><image src="./b.png"/></template>',
  'ui/chart/own.wxss': '.own{top:0}',
  'ui/chart/b.png': 'b',
  'ui/shared.wxs': 'module.exports = 1',
  'ui/shared.wxss': '.shared{top:0}',
  'img/a.png': 'a',
  [`${PAGE}.wxml`]: '<wxs src="../../ui/shared.wxs" module="b"/><chart/>',
  [`${PAGE}.wxss`]: '@import "/ui/shared.wxss";',
}
const linked = (out, file) => [...read(out, file).matchAll(/(?:src=|require\()["'](.*?)["']/g)].map(([, target]) => reach(out, file, target))

test('its templates, styles, wxs and images follow, unless others use them', async t => {
  const out = place(chartApp(MARKUP)), { route, home } = await opened(t, out), { of } = packages(out)
  const [own, shared, row, ...images] = linked(out, `${route}.wxml`)
  assert.notEqual(home, '')
  assert.deepEqual([of(own), of(row), shared, images.map(of), images.map(image => read(out, image))], [home, home, 'ui/shared.wxs', [home, home], ['a', 'a']])
  assert.deepEqual([linked(out, own), linked(out, row).map(image => read(out, image))], [[shared], ['b']])
  assert.deepEqual([stylesOf(out, `${route}.wxss`), stylesOf(out, `${PAGE}.wxss`)], ['.own{top:0}.shared{top:0}.chart{top:0}', '.shared{top:0}'])
})

test('a path that a binding completes still leads to its directory', async t => {
  const out = place(chartApp({ [`${CHART}.wxml`]: `<image src="./icons/{{name}}.png"/><image src="{{url}}"/>`, 'ui/chart/icons/up.png': 'up' }))
  const file = `${(await opened(t, out)).route}.wxml`, [, icon, url] = /src="(.*?)".*src="(.*?)"/.exec(read(out, file))
  assert.deepEqual([read(out, reach(out, file, icon.replace('{{name}}', 'up'))), url], ['up', '{{url}}'])
})

test('a path that a conditional binding completes still leads to its directory', async t => {
  const out = place(chartApp({ [`${CHART}.wxml`]: `<image src="./icons/{{up ? 'a' : 'b'}}.png"/>`, 'ui/chart/icons/a.png': 'a' }))
  const file = `${(await opened(t, out)).route}.wxml`, [, icon] = /src="(.*?)"/.exec(read(out, file))
  assert.equal(read(out, reach(out, file, icon.replace(`{{up?'a':'b'}}`, 'a'))), 'a')
})

test('it shows the same images from templates and conditions, and text that looks like a path stays text', async t => {
  const text = `<text>require('./x') url(./on.png) {{a<b?'">':c}}</text>`
  const out = place(chartApp({
    [`${CHART}.wxml`]: `<import src="/tpl/t"/><image src="{{on ? 'on.png' : '../../img/' + name}}"/><image src="star-{{n}}.png?v=2"/><!-- <image src="./gone.png"/> -->${text}`,
    'tpl/t.wxml': '<template name="t"><image src="./own.png"/></template>', [`${CHART}.wxss`]: '.a::after{content:"url(on.png)"}',
    'ui/chart/on.png': 'on', 'img/off.png': 'off', 'ui/chart/star-1.png': 'star', 'ui/chart/own.png': 'own',
  }))
  const { route, home } = await opened(t, out)
  assert.notEqual(home, '')
  assert.deepEqual(imagesOf(out, route, { on: true, n: 1 }), ['own', 'on', 'star'])
  assert.deepEqual(imagesOf(out, route, { on: false, name: 'off.png', n: 1 }), ['own', 'off', 'star'])
  assert.ok(read(out, `${route}.wxml`).endsWith(text))
  assert.equal(read(out, `${route}.wxss`), '.a::after{content:"url(on.png)"}')
})

for (const [extension, plugin, partial, name] of [['less', 'less', 'theme.less', 'theme'], ['scss', 'sass', '_theme.scss', 'theme']]) {
  test(`its ${extension} goes with it, and still finds what it imports`, async t => {
    const out = place(chartApp({
      ...projectFile({ useCompilerPlugins: [plugin] }), [`${CHART}.${extension}`]: `// it's @import "gone";\n@import '../../${name}';`, [partial]: '.theme {}',
      [`${PAGE}.${extension}`]: `@import '/${name}';`, [`unused.${extension}`]: '.unused {}',
    }))
    const { route, home } = await opened(t, out), [, target] = /^@import '(.*)'/m.exec(read(out, `${route}.${extension}`))
    assert.deepEqual([home !== '', reach(out, route, target), exists(out, `unused.${extension}`)], [true, partial, false])
  })
}

test('related components move together, and a computed relation of a kit holds no stranger', async t => {
  const related = (name, other) => component(`miniprogram_npm/kit/${name}/index`, `Component({ ...require('../family').tie('${other}'), filler: '${'x'.repeat(2000)}' })`)
  const out = place(chartApp({
    ...unit(PAGE, 'Page({})', {
      usingComponents: { chart: '/ui/chart', tabs: 'kit/tabs', tab: 'kit/tab', row: 'kit/row', col: 'kit/col' },
      componentPlaceholder: { chart: 'view', tabs: 'view', tab: 'view', col: 'view' },
    }),
    ...related('tabs', 'tab'), ...related('tab', 'tabs'), ...related('row', 'col'), ...related('col', 'row'),
    'miniprogram_npm/kit/family.js': `exports.tie = name => ({ relations: { ['../'.concat(name, '/index')]: {} } })`,
  }))
  const { host, home } = await opened(t, out), [tabs, tab, col] = ['tabs', 'tab', 'col'].map(tag => componentOf(out, PAGE, tag))
  const [relation] = Object.keys(host.definitions.get(tabs).options.relations)
  assert.deepEqual([home !== '', host.packageOf(tabs) !== '', host.packageOf(col)], [true, true, ''])
  assert.equal(reach(out, tabs, `${relation}.json`), `${tab}.json`)
})

test('the src of a custom component is a property, and may be no path', async t => {
  const wxml = '<icon-font src="home"/><text>write src="a.png" here</text>', out = place(chartApp({ [`${CHART}.wxml`]: wxml }))
  assert.equal(read(out, `${(await opened(t, out)).route}.wxml`), wxml)
})

test('a child follows if only it uses the child, and stays if main does', async t => {
  const out = place(chartApp({
    ...unit(PAGE, 'Page({})', { ...WAITING, usingComponents: { ...EAGER.usingComponents, icon: '/ui/icon' } }),
    [`${CHART}.json`]: JSON.stringify({ component: true, usingComponents: { axis: '../axis', icon: '../icon', kit: 'kit/tip' } }),
    ...component('ui/axis', `export default { v: 'AXIS_MARK' }`),
    ...component('ui/icon', `export default { v: 'ICON_MARK' }`),
    ...component('miniprogram_npm/kit/tip', `Component({ v: require('./base').v })`),
    'miniprogram_npm/kit/base.js': `exports.v = 'tip'`,
  }))
  const { host, route, home } = await opened(t, out)
  assert.notEqual(home, '')
  assert.deepEqual([homeOf(out, 'AXIS_MARK'), homeOf(out, 'ICON_MARK')], [home, ''])
  assert.deepEqual(['axis', 'icon', 'kit'].map(tag => host.definitions.get(componentOf(out, route, tag)).options.v), ['AXIS_MARK', 'ICON_MARK', 'tip'])
})

test('a CommonJS component moves, and still finds its files', async t => {
  const out = place(chartApp({ [`${CHART}.js`]: `Component({ v: require('./util').v + require('kit').v })`, 'ui/chart/util.js': `exports.v = 1; exports.d = '${'x'.repeat(2000)}'`, 'miniprogram_npm/kit/index.js': 'exports.v = 2' }))
  const { home, options } = await opened(t, out)
  assert.deepEqual([home !== '', options.v], [true, 3])
})

test('users in two packages both find it', async t => {
  const out = place(chartApp({ ...appJson({ subPackages: [{ root: 'shop', pages: ['a/cart'] }] }), ...unit('shop/a/cart', 'Page({})', WAITING) }))
  const [first, second] = [await opened(t, out), await opened(t, out, 'shop/a/cart')]
  assert.deepEqual([second.route, second.options.v], [first.route, 'HEAVY_MARK'])
  assert.notEqual(first.home, '')
})

test('a lazy chunk shares a module with it', async t => {
  const out = place(chartApp({ 'app.js': `App({ load: () => import('./common/state.js') })` })), host = launch(t, out)
  const { state } = await host.app.load()
  await host.openPage(PAGE)
  assert.equal(host.definitions.get(componentOf(out, PAGE, 'chart')).options.state, state)
})

const STAYS = {
  'one user has no placeholder': { ...appJson({ pages: [PAGE, OTHER] }), ...unit(OTHER, 'Page({})', EAGER) },
  'a page of main renders it by a tag of app.json': { ...appJson({ usingComponents: { global: '/ui/chart/index' } }), [`${PAGE}.wxml`]: '<global/>' },
  'another template includes its own': { [`${PAGE}.wxml`]: '<include src="/ui/chart/index.wxml"/>' },
  'another stylesheet imports its own': { [`${CHART}.wxss`]: '.chart{top:0}', 'app.wxss': '@import "ui/chart/index.wxss";' },
  'relations tie it to a component of main': {
    [`${CHART}.js`]: `Component({ relations: { '../axis': { type: 'child' } } }); export {}`,
    ...appJson({ usingComponents: { axis: '/ui/axis' } }), ...component('ui/axis', 'Component({})'), [`${PAGE}.wxml`]: '<axis/>',
  },
  "another component's relations name its absolute path": {
    ...appJson({ usingComponents: { axis: '/ui/axis' } }), ...component('ui/axis', `Component({ relations: { '/${CHART}': { type: 'parent' } } })`),
  },
  'a helper computes the relative path of its image': {
    [`${CHART}.js`]: `Component({ icon: require('../../icons').icon })`, 'icons.js': 'exports.icon = name => `./img/${name}.png`', 'ui/chart/img/a.png': 'a',
  },
  'a template that it shares means another image to each user': {
    'row.wxml': '<image src="./a.png"/>', [`${PAGE}.wxml`]: '<include src="/row.wxml"/>', [`${CHART}.wxml`]: '<include src="/row.wxml"/>', 'ui/chart/a.png': 'a',
  },
  'its script hands out the path of an image that it may also show': {
    [`${CHART}.js`]: `Component({ methods: { icon: () => '/ui/chart/a.png' } }); export {}`, [`${CHART}.wxml`]: '<image src="{{name}}"/>', 'ui/chart/a.png': 'a',
  },
  'it is the default of a generic': {
    ...unit(PAGE, 'Page({})', { ...WAITING, usingComponents: { ...EAGER.usingComponents, list: '/ui/list' } }),
    ...component('ui/list', 'Component({})', { componentGenerics: { item: { default: './chart/index' } } }),
  },
}
for (const [reason, more] of Object.entries(STAYS)) {
  test(`it stays if ${reason}`, async t => assert.equal((await opened(t, place(chartApp(more)))).route, CHART))
}

test('an image of its own to which its user passes a relative path goes with it', async t => {
  const out = place(chartApp({ [`${PAGE}.wxml`]: '<chart icon="./a.png"/>', [`${CHART}.wxml`]: '<image src="{{icon}}"/>', 'ui/chart/a.png': 'a' }))
  assert.deepEqual(imagesOf(out, (await opened(t, out)).route, { icon: './a.png' }), ['a'])
})

test('startup code may import from it', async t => {
  const out = place(chartApp({ 'app.js': `import { v } from './${CHART}.js'; App({ v })`, [`${CHART}.js`]: 'export const v = []; Component({ v })' }))
  const { host, options } = await opened(t, out)
  assert.equal(options.v, host.app.v)
})

const named = (...components) => ({ ...unit(PAGE, 'Page({})', EAGER), 'vpt.config.json': JSON.stringify({ components }) })

for (const name of ['chart', 'ui/chart', '/ui/chart/index']) {
  test(`the config names it as ${name}, and its users get a placeholder`, async t => {
    const out = place(chartApp(named(name)))
    assert.match((await opened(t, out)).home, /^sub\//)
    assert.deepEqual(JSON.parse(read(out, `${PAGE}.json`)).componentPlaceholder, { chart: 'view' })
  })
}

test("the config keeps a user's own placeholder", () => {
  const out = place(chartApp({ ...named('chart'), ...unit(PAGE, 'Page({})', { ...EAGER, componentPlaceholder: { chart: 'text' } }) }))
  assert.deepEqual(JSON.parse(read(out, `${PAGE}.json`)).componentPlaceholder, { chart: 'text' })
})

test('a name in the config that nothing uses is refused', () => {
  refusesProject({ 'app.js': 'App({})', ...component(CHART, 'Component({})'), ...named('ui/chrat/index') }, 'ui/chrat/index', CHART)
})

test('a named component that cannot move is reported', () => {
  const dir = chartApp({ ...named('chart'), ...STAYS['relations tie it to a component of main'] })
  assert.match(succeeds(['place', dir]).stderr, /ui\/chart\/index[^]*relations/)
  assert.equal(componentOf(dir, PAGE, 'chart'), CHART)
})

test('placing again changes nothing', () => {
  const dir = chartApp({ ...named('chart'), ...MARKUP }), expected = shipped(place(dir))
  assert.deepEqual(shipped(placeInPlace(placeInPlace(dir))), expected)
})

test('it comes back when its placeholder goes', async t => {
  const dir = placeInPlace(chartApp(MARKUP))
  write(dir, { [`${PAGE}.json`]: JSON.stringify(EAGER) })
  assert.equal((await opened(t, placeInPlace(dir))).route, CHART)
  assert.equal(read(dir, `${CHART}.wxml`), MARKUP[`${CHART}.wxml`])
})
