// Sass and Less are counted by what they compile to. The peers are Dart Sass and Less themselves.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import less from 'less'
import * as sass from 'sass'
import { PAGE, appJson, component, exists, homesOf, mentions, project, projectFile, read, scratch, unit } from '../support/index.mjs'
import { installVpt, linkPackages } from '../support/install.mjs'

function launcher(...packages) {
  const home = scratch()
  installVpt(home)
  linkPackages(home, packages)
  return path.join(home, 'node_modules/vpt/bin/vpt.cjs')
}
const WITH_LESS = launcher('less'), WITHOUT_LESS = launcher()

function placed(files, setting, vpt = WITH_LESS) {
  const dir = project({ 'app.js': 'App({})', ...projectFile({ useCompilerPlugins: ['sass', 'less'], ...setting }), ...files }), out = scratch()
  const run = spawnSync(process.execPath, [vpt, 'place', dir, '--out', out, '--json', '--move-assets'], { encoding: 'utf8', maxBuffer: 1 << 28 })
  const { packages, diagnostics } = JSON.parse(run.stdout)
  const bytes = Object.fromEntries(packages.flatMap(({ files }) => files).map(file => [file.path, file.bytes]))
  return { dir, out, bytes, status: run.status, warnings: diagnostics.filter(({ code }) => code === 'rough-count').map(({ message }) => message) }
}

const assertNear = (counted, real) => assert.ok(counted >= 0.99 * real && counted <= 1.05 * real, `vpt counts ${counted}, and not ${real}`)
const SCSS = `${PAGE}.scss`, LESS = `${PAGE}.less`
const LOOP = '@for $i from 0 through 300 { @each $side in top, left { .m-#{$side}-#{$i} { .in { margin-#{$side}: #{$i}rpx } } } }'

test("Sass's loops count, in a partial and in each sheet that imports it", () => {
  const { dir, bytes, warnings } = placed({ 'styles/_space.theme.scss': LOOP, [SCSS]: `@import '../../styles/space.theme';` })
  for (const name of [SCSS, 'styles/_space.theme.scss']) assertNear(bytes[name], sass.compile(path.join(dir, SCSS)).css.length)
  assert.deepEqual(warnings, [])
})

test('a partial does not count by itself if the tools drop what is unused', () => {
  const files = { '_space.scss': LOOP, 'named.scss': LOOP, [SCSS]: `@use 'space'; @import '/named.wxss';` }
  const { bytes } = placed(files, { ignoreUploadUnusedFiles: true })
  assert.deepEqual([bytes['_space.scss'], bytes['named.scss'] > 20_000], [0, true])
  assertNear(bytes[SCSS], bytes['named.scss'])
})

test('mixins that are not used count nothing, so an app that fits is not refused', () => {
  const mixins = Array.from({ length: 3000 }, (_, i) => `@mixin m${i}($a) { display: flex; margin: $a * ${i}; color: darken(#336699, 10%) }`).join('\n')
  const names = Array.from({ length: 12 }, (_, i) => `c${i}`)
  const components = names.map(name => ({ ...component(`ui/${name}`, 'Component({})'), [`ui/${name}.scss`]: `@import '../mixins'; .a { @include m1(2px) }` }))
  const page = unit(PAGE, 'Page({})', { usingComponents: Object.fromEntries(names.map(name => [name, `/ui/${name}`])) })
  const { status, bytes } = placed(Object.assign({ '_mixins.scss': mixins }, page, ...components))
  assert.deepEqual([status, bytes['_mixins.scss'], bytes['ui/c0.scss'] < 100], [0, 0, true])
})

const COMMON = [
  ['global.scss', {}, '$gap: 17px;', 'global'],
  ['global.sass', {}, '$gap: 17px', 'global'],
  ['styles/theme.scss', { sassSetting: { scssCommonUseFilePath: 'styles/theme.scss' } }, '$gap: 17px;', 'theme'],
  ['styles/theme.scss', { sassSetting: { sassCommonUseFilePath: 'styles/theme.scss' } }, '$gap: 17px;', 'theme'],
]
for (const [name, setting, text, namespace] of COMMON) {
  test(`${name} ships, and is there for every Sass file, with ${JSON.stringify(setting)}`, () => {
    const { out, bytes } = placed({ [name]: text, [SCSS]: `.a { top: ${namespace}.$gap }`, 'app.scss': '' }, setting)
    assert.deepEqual([exists(out, name), bytes[SCSS]], [true, '.a {\n  top: 17px;\n}\n'.length])
  })
}

test('random() counts the same in every run', () => {
  const files = { [SCSS]: '@for $i from 1 through 500 { .s#{$i} { top: random(1000) * 1px; opacity: random() } }' }
  const runs = [placed(files), placed(files)]
  assert.deepEqual([runs[0].bytes[SCSS], runs[0].warnings], [runs[1].bytes[SCSS], []])
})

for (const [fault, text, reason] of [['an error', '.a {\n top: $missing }', /index\.scss:2: Undefined variable/], ['endless recursion', '@function f($n) { @return f($n) } .a { top: f(1) }', /crashed/]]) {
  test(`Sass with ${fault} is counted roughly, with a warning`, () => {
    const { status, warnings, bytes } = placed({ [SCSS]: text, 'app.scss': LOOP })
    assert.deepEqual([status, warnings.length, bytes['app.scss'] > 20_000], [0, 1, true])
    mentions(warnings[0], SCSS, reason)
  })
}

const LESS_LOOP = 'each(range(2000), { .m-@{value} { .space(@value) } })'
const LESS_FILES = { 'app.less': '@import "styles/mixins"; .app { top: 0 }', 'styles/mixins.less': '.space(@n) { margin: (@n * @step) }', [LESS]: `@import "/plain.wxss"; ${LESS_LOOP}`, 'plain.wxss': 'x'.repeat(50_000) }
const LESS_SETTING = { useCompilerPlugins: [['less', { globalVars: { step: '2px' } }]] }

test('Less is compiled, with app.less and the global variables', async () => {
  const { bytes, warnings } = placed(LESS_FILES, LESS_SETTING)
  assertNear(bytes[LESS], (await less.render(`@step: 2px; ${LESS_FILES['styles/mixins.less']} ${LESS_LOOP}`)).css.length)
  assert.deepEqual(warnings, [])
})

test('with no `less` installed, one warning says that the count is rough, and mixins do not count', () => {
  const mixins = Array.from({ length: 2000 }, (_, i) => `.m${i}(@a: 1px) { margin: (@a * ${i}) }`).join('')
  const { status, bytes, warnings } = placed({ ...LESS_FILES, 'styles/mixins.less': mixins }, { ...LESS_SETTING, minifyWXSS: true }, WITHOUT_LESS)
  assert.deepEqual([status, warnings.length, bytes['app.less'] < 100], [0, 1, true])
  mentions(warnings[0], 'rough', '`less`')
})

test('an image that Less embeds counts, and neither it nor the sheet moves', () => {
  const { out, bytes, warnings } = placed({
    ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }] }), ...unit('shop/p', 'Page({})', { usingComponents: { c: '/ui/c' } }), ...component('ui/c', 'Component({})'),
    'shop/p.wxml': '<c/><image src="/img/a.png"/>', 'ui/c.less': `.c { background: data-uri('image/png;base64', '../img/a.png') }`, 'img/a.png': 'PNG'.repeat(3000),
  })
  assert.deepEqual([warnings, bytes['ui/c.less'] > 12_000, homesOf(out, 'PNGPNG')], [[], true, ['']])
  mentions(read(out, 'ui/c.less'), `'../img/a.png'`)
})

// Each sheet, with what the tools' autoprefixer and cssnano make of it.
const MINIFIED = [
  ['.a > .b,\n.c { opacity: 0.5; margin: 0px; color: #FFFFFF; }', '.a > .b,.c{color:#fff;margin:0;opacity:.5}'],
  ['.a { } .b { top: 0 } .c { left: 0 } .b { top: 0 }', '.c{left:0}.b{top:0}'],
  ['.a { top: 0 } .b { top: 0 } .c { top: 0 }', '.a,.b,.c{top:0}'],
  ['.a { position: absolute; top: 1px } .b { position: absolute; top: 2px }', '.a{top:1px}.a,.b{position:absolute}.b{top:2px}'],
  ['.a { display: flex }', '.a{display:-webkit-flex;display:flex}'],
  ['.a { transition: transform 1s }', '.a{transition:-webkit-transform 1s;transition:transform 1s;transition:transform 1s,-webkit-transform 1s}'],
]
test('a minified sheet is counted as the tools write it', () => {
  for (const [written, minified] of MINIFIED) {
    const extra = placed({ [`${PAGE}.wxss`]: written }, { minifyWXSS: true }).bytes[`${PAGE}.wxss`] - minified.length
    assert.ok(extra >= 0 && extra <= 3, `${written} is off by ${extra}`)
  }
})
