// The host drops .css, so each sheet must reach the right wxss.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import {
  LIMIT, PAGE, appJson, files, launch, lazyApp, mentions, packages, place, placeInPlace, project, projectFile, read, refusesProject, scratch, shipped,
  succeeds, unit, write, writeProject,
} from '../support/index.mjs'
import { componentOf, reach, stylesOf } from '../support/markup.mjs'

const classes = (dir, route) => stylesOf(dir, `${route}.wxss`).match(/\.[a-z]+(?=\s*\{)/g)
const STYLED = {
  ...lazyApp(),
  'app.wxss': '.own { color: blue }', 'app.css': '.app{top:0}', 'assets/lazy-abc.css': '.lazy{top:0}',
  [`${PAGE}.wxss`]: '.mine { color: blue }', [`${PAGE}.css`]: '.page{top:0}',
}

test("an entry's sheet joins its wxss, the others reach app.wxss, and the user's rules come last", () => {
  const out = place(project(STYLED))
  assert.deepEqual([classes(out, 'app'), classes(out, PAGE)], [['.app', '.lazy', '.own'], ['.page', '.mine']])
  assert.ok(read(out, 'app.wxss').endsWith(STYLED['app.wxss']))
  assert.deepEqual(files(out).filter(file => file.endsWith('.css')), [])
})

test('a wxss that does not exist is made', () => {
  const out = place(project({ ...lazyApp(), 'common/lazy.css': '.lazy{top:0}', [`${PAGE}.css`]: '.page{top:0}' }))
  assert.deepEqual([classes(out, 'app'), classes(out, PAGE)], [['.lazy'], ['.page']])
})

test("a byte order mark in the user's wxss does not end up inside a selector", () => {
  const out = place(project({ ...STYLED, 'app.wxss': '\uFEFF.own { color: blue }' }))
  assert.ok(read(out, 'app.wxss').lastIndexOf('\uFEFF') <= 0)
})

for (const independent of [false, true]) {
  test(`a sheet lies in the ${independent ? 'independent ' : ''}subpackage of its page`, () => {
    const out = place(project({
      ...appJson({ subPackages: [{ root: 'shop', pages: ['cart'], independent }] }),
      'app.js': 'App({})',
      ...unit('shop/cart', `import '../common/grid.js'; Page({})`),
      'common/grid.js': 'export {}', 'common/grid.css': '.grid{top:0}', 'shop/cart.css': '.cart{top:0}',
    }))
    assert.deepEqual(classes(out, 'shop/cart'), ['.grid', '.cart'])
    assert.deepEqual([...new Set(files(out).filter(file => file.endsWith('.css.wxss')).map(packages(out).of))], ['shop'])
  })
}

test('an independent page gets the styles of its lazy chunks, since app.wxss does not apply there', () => {
  const out = place(project({
    ...appJson({ subPackages: [{ root: 'solo', pages: ['p'], independent: true }] }),
    'app.js': 'App({})',
    ...unit('solo/p', `Page({ load: () => import('../lazy.js') })`),
    'solo/p.wxss': '.own {}', 'lazy.js': 'export {}', 'lazy.css': '.lazy{top:0}',
  }))
  assert.deepEqual(classes(out, 'solo/p'), ['.lazy', '.own'])
})

test('a sheet follows a component that moves, and still finds its image', () => {
  const out = place(project({
    'app.js': 'App({})',
    ...unit(PAGE, 'Page({})', { usingComponents: { chart: '/ui/chart' }, componentPlaceholder: { chart: 'view' } }),
    ...unit('ui/chart', 'export default {}', { component: true }),
    'ui/chart.css': '.chart{background:url(./a.png)}', 'ui/a.png': 'a',
  }))
  const route = componentOf(out, PAGE, 'chart'), sheet = files(out).find(file => file.endsWith('.css.wxss'))
  assert.deepEqual([classes(out, route), packages(out).of(sheet)], [['.chart'], packages(out).of(route)])
  assert.equal(read(out, reach(out, sheet, /url\((.*?)\)/.exec(read(out, sheet))[1])), 'a')
})

test('a sheet that imports another still finds it', () => {
  const out = place(project({ 'app.js': 'App({})', 'app.css': '@import "./base.css"; .app{top:0}', 'base.css': '.base{top:0}' }))
  assert.deepEqual([...new Set(classes(out, 'app'))], ['.base', '.app'])
})

test('sheets count towards the limit', () => void refusesProject({ ...lazyApp(), 'big.css': `a::after{content:'${'x'.repeat(LIMIT)}'}` }, 'big.css'))

test('placing again imports each sheet once, and takes in a changed one', () => {
  const dir = project(STYLED), expected = shipped(place(dir))
  assert.deepEqual(shipped(placeInPlace(placeInPlace(dir))), expected)
  write(dir, { [`${PAGE}.css`]: '.changed{top:0}' })
  assert.deepEqual(classes(placeInPlace(dir), PAGE), ['.changed', '.mine'])
})

// The other bundlers leave CSS to plugins.
const OPTIONS = { vite: { manifest: true }, esbuild: {} }
for (const bundler of Object.keys(OPTIONS)) {
  test(`styles from ${bundler}`, async t => {
    const root = project({
      ...lazyApp(`import './lazy.css'; export const v = 1`), 'common/lazy.css': '.lazy { top: 0 }',
      [`${PAGE}.js`]: `import './page.css'; Page({})`, 'pages/i/page.css': '.page { top: 0 }', [`${PAGE}.wxss`]: '.mine {}',
    })
    const out = place(await bundle(bundler, root, scratch('dist'), OPTIONS[bundler]))
    assert.deepEqual([[...new Set(classes(out, 'app'))], classes(out, PAGE)], [['.lazy'], ['.page', '.mine']])
    assert.equal((await launch(t, out).app.load()).v, 1)
  })
}

test('sheets cascade in the order in which their modules run', () => {
  const out = place(project({
    'app.js': `App({ load: () => [import('./one.js'), import('./two.js')] })`,
    [`${PAGE}.js`]: `import '../../first.js'; import '../../third.js'; Page({})`, 'third.js': `import './second.js'; import './first.js'`,
    'first.js': 'export {}', 'second.js': 'export {}', 'one.js': `import './zero.js'`, 'two.js': `import './zero.js'`, 'zero.js': 'export {}',
    ...Object.fromEntries(['first', 'second', 'third', 'zero', 'one', 'two'].map(name => [`${name}.css`, `.${name}{top:0}`])),
    [`${PAGE}.css`]: '.page{top:0}',
  }))
  assert.deepEqual([classes(out, PAGE), classes(out, 'app')], [['.first', '.second', '.third', '.page'], ['.zero', '.one', '.two']])
})

const STRAY = { ...lazyApp(), 'app.wxss': '.own {}', 'common/lazy.css': '.stray{top:0}', 'old.css': '.stray{top:0}' }
const UNCLAIMED = {
  'the manifest omits it': { '.vite/manifest.json': JSON.stringify({ app: { file: 'app.js', name: 'app', isEntry: true } }) },
  'the project has no bundler': projectFile({ es6: true }),
}
for (const [reason, more] of Object.entries(UNCLAIMED)) {
  test(`a sheet reaches no page if ${reason}`, () => assert.deepEqual(classes(place(project({ ...STRAY, ...more })), 'app'), ['.own']))
}

test('a sheet that an earlier build left reaches no page', () => {
  const dir = placeInPlace(project(STRAY))
  writeProject(dir, { ...lazyApp(), 'new.css': '.fresh{top:0}' })
  assert.deepEqual(classes(placeInPlace(placeInPlace(dir)), 'app'), ['.fresh', '.own'])
})

test("a sheet's inline source map does not ship", () => {
  const out = place(project({ ...lazyApp(), 'app.css': '.app{top:0}\n/*# sourceMappingURL=data:application/json;base64,e30= */' }))
  assert.equal(stylesOf(out, 'app.wxss').trim(), '.app{top:0}')
})

const REJECTED = { '*': 'a,\n*{top:0}', 'escaped': '\n.md\\:flex{top:0}', '@layer': '\n@layer base;', '@container': '\n@container (width>1px){a{top:0}}', '&': 'a{\n&:hover{top:0}}' }
for (const [what, css] of Object.entries(REJECTED)) {
  test(`CSS with ${what} is refused, and wxss with it is named`, () => {
    refusesProject({ ...lazyApp(), 'app.css': css }, what, 'app.css:2:')
    mentions(succeeds(['place', project({ ...lazyApp(), 'app.wxss': css })]).stderr, 'warning', what, 'app.wxss:2:')
  })
}

test('what only looks like those is accepted', () => {
  const css = '/* * & */a[b*="*"]{*zoom:1;width:calc(1px * 2);content:"\\e900 &"}@media (min-width:calc(1px * 2)){a{top:0}}'
  assert.equal(succeeds(['place', project({ ...lazyApp(), 'app.css': css })]).stderr, '')
})
