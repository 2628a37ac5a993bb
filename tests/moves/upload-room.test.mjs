// No move puts the upload at risk: by a plugin that no longer fits, a rule that preloads too much, or a file out of reach.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, appJson, homesOf, mentions, packages, place, project, projectFile, read, refusesProject, scratch, succeeds, unit } from '../support/index.mjs'
import { imagesOf, stylesOf } from '../support/markup.mjs'

const bulk = (bytes, mark = '') => `'${mark}${'x'.repeat(bytes)}'`
const MAPS = { plugins: { maps: { version: '1.0.0', provider: 'wx0123456789abcdef' } } }
const config = settings => ({ 'vpt.config.json': JSON.stringify(settings) })
const shop = (own, more) => ({ ...appJson({ subPackages: [{ root: 'shop', pages: ['p'], ...own }], ...more }), 'app.js': 'App({})', ...unit('shop/p', 'Page({})') })
const needing = (own, bytes) => ({ 'shop/p.js': `Page({ d: ${bulk(own)}, lib: require('../lib.js') })`, 'lib.js': `exports.d = ${bulk(bytes, 'LIBRARY')}` })

function placed(files, ...flags) {
  const out = scratch()
  return { out, ...succeeds(['place', project(files), '--out', out, ...flags]) }
}

test('a library stays out of a subpackage whose plugin needs the room, and the plugin is named', () => {
  const files = { ...shop(MAPS), ...needing(800_000, 800_000) }, { out, stderr } = placed(files)
  assert.deepEqual([homesOf(out, 'LIBRARY'), homesOf(placed({ ...files, ...config({ pluginBytes: { maps: 100_000 } }) }).out, 'LIBRARY')], [[''], ['shop']])
  mentions(stderr, 'maps', 'lib.js', 'pluginBytes')
})

test('pages leave main to make room for its plugins', () => {
  const two = { plugins: { ...MAPS.plugins, pay: MAPS.plugins.maps }, pages: [PAGE, 'pages/cart/index'] }
  const { out, stderr } = placed({ ...shop({}, two), 'app.js': `App({ d: ${bulk(700_000)} })`, ...unit('pages/cart/index', `Page({ d: ${bulk(600_000, 'CART')} })`) })
  assert.deepEqual(homesOf(out, 'CART'), ['pages/cart'])
  mentions(stderr, 'maps, pay')
})

test('the guess only warns, and a size that is given refuses', () => {
  const files = { ...shop(MAPS), ...projectFile({}), 'shop/p.js': `Page({ d: ${bulk(1_800_000)} })` }
  mentions(placed(files).stderr, /warning: the package shop .*maps/)
  refusesProject({ ...files, ...config({ pluginBytes: { maps: 400_000 } }) }, 'the package shop', 'the plugin maps is 400,000 bytes')
})

test('pluginBytes must name a plugin, and give a number', () => {
  refusesProject({ ...shop(MAPS), ...config({ pluginBytes: { mpas: 1 } }) }, 'mpas', 'did you mean maps?')
  refusesProject({ ...shop(MAPS), ...config({ pluginBytes: { maps: '1MB' } }) }, 'vpt.config.json:1', 'a whole number of bytes')
})

test('a plugin of main is pointed out if only one subpackage uses it', () => {
  const calling = route => ({ [`${route}.js`]: `Page({ go: () => requirePlugin('maps') })` })
  mentions(placed({ ...shop({}, MAPS), ...calling('shop/p') }).stderr, 'only the subpackage shop uses the plugin maps')
  assert.equal(placed({ ...shop({}, MAPS), ...calling('shop/p'), ...calling(PAGE) }).stderr, '')
})

const PRELOADING = {
  ...appJson({ subPackages: ['shop', 'user'].map(root => ({ root, pages: ['p'] })), preloadRule: { [PAGE]: { packages: ['shop', 'user'] } } }),
  ...unit('shop/p', ''), ...needing(700_000, 600_000), ...unit('user/p', `Page({ d: ${bulk(700_000)} })`),
}

test("a move does not take the user's rule past the budget, and a refusal says when that is why", () => {
  const dir = project({ ...PRELOADING, 'app.js': 'App({})' })
  assert.deepEqual(homesOf(place(dir, '--main-budget', '0'), 'LIBRARY'), [''])
  mentions(succeeds(['why', 'lib.js', dir]).stdout, '`preloadRule`', PAGE)
  refusesProject({ ...PRELOADING, 'app.js': `App({ d: ${bulk(1_600_000)} })` }, 'lib.js could leave', '`preloadRule`')
})

test("a subpackage's sheet, template and image that main names come into main, with what they name", () => {
  const { out, stderr } = placed({
    ...shop(), 'app.wxss': '@import "shop/theme.wxss";', 'shop/theme.wxss': '@import "./base.wxss";', 'shop/base.wxss': '.base {}', 'shop/p.wxss': '@import "base.wxss";',
    [`${PAGE}.wxml`]: '<include src="/shop/row.wxml"/>', 'shop/row.wxml': '<image src="/shop/logo.png"/>', 'shop/logo.png': 'LOGO',
  })
  assert.deepEqual([stylesOf(out, 'app.wxss'), stylesOf(out, 'shop/p.wxss'), imagesOf(out, PAGE), stderr], ['.base {}', '.base {}', ['LOGO'], ''])
  assert.ok(packages(out).bytes.has('shop') && read(out, 'app.wxss').includes('vpt/moved'))
})

test("a page's own sheet cannot leave its subpackage, so to import it from main is refused", () => {
  refusesProject({ ...shop(), 'app.wxss': '@import "shop/p.wxss";', 'shop/p.wxss': '.p {}' }, 'app.wxss:1:', 'shop/p.wxss', 'the subpackage shop')
})

test("Less may import a page's sheet from any package, since it is put together before the upload", () => {
  const { stderr } = placed({ ...shop(), ...projectFile({ useCompilerPlugins: ['less'] }), 'app.less': '@import "shop/p.less";', 'shop/p.less': '.p { top: 0 }' })
  assert.deepEqual(stderr.match(/^(warning|error).{0,30}/gm), ['warning: the size of app.less and 1 m'])
})
