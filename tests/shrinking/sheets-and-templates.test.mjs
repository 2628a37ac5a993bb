// Exact shrinking of sheets and templates. Chromium judges what a sheet means.
import assert from 'node:assert/strict'
import path from 'node:path'
import { after, describe, test } from 'node:test'
import { IN_BROWSER, closeBrowser, openFile } from '../support/browser.mjs'
import { createRandom } from '../support/graphs/random.mjs'
import { PAGE, appJson, component, files, packages, place, project, projectFile, read, scratch, unit, write } from '../support/index.mjs'
import { componentOf, stylesOf } from '../support/markup.mjs'
import { SMALLEST, assertSamePicture, dataUrl, embeddedIn, fontFile, glyphsOf, photo, png } from '../support/pictures.mjs'

after(closeBrowser)

const placed = more => place(project({ 'app.js': 'App({})', ...more }), ...SMALLEST)

/** What becomes of each of `texts`, as a file with this `extension` that the page pulls in. */
function minified(texts, extension, pullIn) {
  const names = texts.map((_, n) => `parts/${n}.${extension}`)
  const out = placed({ ...Object.fromEntries(names.map((name, n) => [name, texts[n]])), [`${PAGE}.${extension}`]: names.map(pullIn).join('') })
  return names.map(name => read(out, name))
}

const sheets = texts => minified(texts, 'wxss', name => `@import "/${name}";`)
const templates = texts => minified(texts, 'wxml', name => `<import src="/${name}"/>`)

/** Each of `cases` is [text, result], or only a text that must stay. */
const assertResults = (convert, cases) => assert.deepEqual(convert(cases.map(([text]) => text)), cases.map(each => each.at(-1)))

async function blankPage(t) {
  const dir = scratch()
  write(dir, { 'blank.html': '<!doctype html><link rel="icon" href="data:,"><style></style><body>' })
  return openFile(t, path.join(dir, 'blank.html'))
}

describe('a sheet', () => {
  test('is minified', () => assertResults(sheets, [
    ['\ufeff/* a */ .a > .b ,\r\n.c  .d { color : #AABBCC ; }', '.a>.b,.c .d{color:#abc}'],
    ['/*! Licence */ @charset "UTF-8"; .a { } .b { top: 0px }', '/*! Licence */.b{top:0}'],
    ['.a { margin: 0px 0.50rpx 0px 0.50rpx; opacity: 0.50; transition: all 500ms }', '.a{margin:0 0.50rpx;opacity:.5;transition:all .5s}'],
    ['.a { height: calc( 0px + 1.0em ); flex: 1 0px; line-height: 0px; z-index: 1.0 }', '.a{height:calc(0px + 1em);flex:1 0px;line-height:0px;z-index:1.0}'],
    ['.a { background: linear-gradient(rgb(0, 0, 0)50%, white); animation: white 1s }', '.a{background:linear-gradient(#000 50%,#fff);animation:white 1s}'],
    ['.a { --empty: ; --word: white  0px; content: "a  ,  b" }', '.a{--empty: ;--word:white 0px;content:"a  ,  b"}'],
    ['.a { padding-top: 1px; padding-left: 2px; padding-bottom: 1px; padding-right: 2px }', '.a{padding:1px 2px}'],
    ['.a { padding-top: -1px; padding-left: 0; padding-bottom: 0; padding-right: 0 }', '.a{padding-top:-1px;padding-left:0;padding-bottom:0;padding-right:0}'],
    ['.a { display: -webkit-box; display: flex } .a { top: 0 } .b { left: 0 } .c { left: 0 }', '.a{display:-webkit-box;display:flex;top:0}.b,.c{left:0}'],
    ['.a { left: 0 } .b::-moz-placeholder { left: 0 }', '.a{left:0}.b::-moz-placeholder{left:0}'],
    ['.a :hover { top: 0 } .a/**/b { left: 0 }', '.a :hover{top:0}.a/**/b{left:0}'],
    ['@media screen and (min-width: 300px) { .a { top: 0 } } @keyframes k { }', '@media screen and (min-width:300px){.a{top:0}}@keyframes k{}'],
    ['@font-face { font-family: a; unicode-range: U+0025-00FF } @font-face { font-family: b }', '@font-face{font-family:a;unicode-range:U+0025-00FF}@font-face{font-family:b}'],
    ['.a { mask: url(data:image/svg+xml,%3Csvg%20a%3D%22%23b%22%2F%3E) }', '.a{mask:url("data:image/svg+xml,%3Csvg a=%22%23b%22/%3E")}'],
  ]))

  test('with a fault stays as it is written', () => assertResults(sheets, [
    ['.a { top: 0 }; .b { top: 1px }'], ['.a {\n  // top: 0;\n  left: 0 }'], ['.a { top: 0 '], ['.a { top: 0 } } .b { top: 0 }'],
    ['.a { content: "open\n; top: 0 }'], ['.a { .b { top: 0 } }'], ['.a { top 0 }'], ['.a { top: 0 } /* open '],
  ]))

  test('is left to the tools if they minify it', () => {
    const sheet = '.a  { top : 0px }'
    assert.equal(read(placed({ ...projectFile({ minifyWXSS: true }), 'app.wxss': sheet }), 'app.wxss'), sheet)
  })

  test('of random rules styles every element as before', IN_BROWSER, async t => {
    const SELECTORS = ['.a', '.b', '.c', '.a.b', '.a .c', '.b > .c', 'p', '.a , .b', '.c:first-child', '.b:unknown', '.a + .b', '#d']
    const LENGTHS = ['0px', '0', '1.50px', '2px', '-2px', '0.0em', 'auto', '3', 'calc( 0px + 1px )', 'var(--v)', '2px !important']
    const COLOURS = ['white', '#FF0000', 'rgb( 1, 2, 3 )', 'rgba(1,2,3,1)', 'rgba(1, 2, 3, 0.50)', 'rgb(300,0,0)', '#12']
    const sheetOf = seed => {
      const { below, pick } = createRandom(seed), several = (most, make) => Array.from({ length: 1 + below(most) }, make)
      const sides = property => ['top', 'right', 'bottom', 'left'].map(side => `${property}-${side}: ${pick(LENGTHS.slice(0, 8))}`).join('; ')
      const declarations = several(8, () => pick([
        () => `${pick(['margin', 'padding', 'border-width', 'inset', 'border-radius'])}: ${several(4, () => pick(LENGTHS)).join(' ')}`,
        () => `${pick(['margin-top', 'padding-left', 'top', 'line-height', 'flex-basis', '--v', 'font-size', 'margin-block-start'])} : ${pick(LENGTHS)}`,
        () => `${pick(['color', 'background', 'background-color', 'border-color', 'border-top'])}: ${pick(COLOURS)}`,
        () => pick(['font: bold 9px/2 serif', 'font-weight: normal', 'border: 1px solid', 'flex: 1 0px', 'all: unset']),
        () => sides(pick(['margin', 'padding'])),
      ])())
      const rule = () => `${pick(SELECTORS)} { ${several(4, () => pick(declarations)).join(' ; ')} }`
      return several(14, () => (below(6) ? rule() : `@media (min-width: ${pick([1, 9999])}px) { ${several(2, rule).join(' ')} }`)).join('\n')
    }
    const before = Array.from({ length: Number(process.env.SHEETS ?? 300) }, (_, seed) => sheetOf(seed)), page = await blankPage(t)
    const stylesUnder = texts => page.evaluate(all => {
      const { document, getComputedStyle } = globalThis
      document.body.innerHTML = '<div class="a"><p class="c b"></p><p class="a c" id="d"></p><i class="b a c"></i></div><div class="b"><i class="c"></i></div>'
      return all.map(text => {
        document.querySelector('style').textContent = text
        const seen = style => [...style].filter(name => /^(margin|padding|border|top|left|font|line|flex|color|background)/.test(name)).map(name => style.getPropertyValue(name))
        return [...document.body.querySelectorAll('*')].map(element => seen(getComputedStyle(element))).join()
      })
    }, texts)
    const shorter = sheets(before), [was, is] = [await stylesUnder(before), await stylesUnder(shorter)]
    before.forEach((sheet, seed) => assert.ok(was[seed] === is[seed], `seed ${seed}:\n${sheet}\n${shorter[seed]}`))
    assert.ok(new Set(was).size > before.length / 2 && shorter.join('').length < 0.75 * before.join('').length)
  })
})

describe('what a sheet embeds', () => {
  const source = (extension, format) => `url("${dataUrl(`font/${extension}`, fontFile(extension))}") format("${format}")`
  const face = (...sources) => `@font-face { font-family: Icons; src: ${sources.join(',\n')}; }`
  const TTF = face(source('ttf', 'truetype'))

  test('an image has the same pixels, also in Sass and where the tools minify', async () => {
    const image = png(photo(1, 100, 80)), sheet = `.a { background: url(${dataUrl('image/png', image)}) }`
    for (const [name, setting] of [['app.wxss', {}], ['app.wxss', { minifyWXSS: true }], ['app.scss', { useCompilerPlugins: ['sass'] }]]) {
      const [smaller] = embeddedIn(read(placed({ ...projectFile(setting), [name]: sheet }), name))
      assert.ok(smaller.length < image.length, name)
      await assertSamePicture(image, smaller, name)
    }
  })

  test('a font becomes one WOFF2 with the same glyphs, which a browser loads', IN_BROWSER, async t => {
    const page = await blankPage(t)
    for (const sheet of [TTF, face('local("Icons")', source('woff', 'woff'), source('ttf', 'truetype'), 'url(icons.svg) format("svg")')]) {
      const text = read(placed({ 'app.wxss': sheet }), 'app.wxss'), [font, ...others] = embeddedIn(text)
      assert.deepEqual([font.toString('latin1', 0, 4), others, text.match(/local|format\("\w+"\)/g).filter(it => it !== 'local')[0]], ['wOF2', [], 'format("woff2")'])
      assert.deepEqual(glyphsOf(font), glyphsOf(fontFile('ttf')))
      assert.equal(await page.evaluate(bytes => new globalThis.FontFace('a', new Uint8Array(bytes)).load().then(it => it.status), [...font]), 'loaded')
    }
  })

  test('a font that is broken keeps the sources behind it', () => {
    const broken = `url(${dataUrl('font/ttf', fontFile('ttf').subarray(0, 5000))})`
    assert.equal(embeddedIn(read(placed({ 'app.wxss': face(broken, source('woff', 'woff')) }), 'app.wxss')).length, 2)
  })

  test('a font keeps its format only in the sheets that Skyline reaches', () => {
    const out = placed({
      ...appJson({ pages: [PAGE, 'pages/sky'] }), ...unit('pages/sky', 'Page({})', { renderer: 'skyline', usingComponents: { c: '/c' } }),
      ...component('c', 'Component({})'), 'c.wxss': '@import "font.wxss";', 'font.wxss': TTF, 'app.wxss': TTF, [`${PAGE}.wxss`]: TTF,
    })
    const isPlain = sheet => embeddedIn(stylesOf(out, sheet))[0].equals(fontFile('ttf'))
    assert.deepEqual(['app.wxss', `${componentOf(out, 'pages/sky', 'c')}.wxss`, `${PAGE}.wxss`].map(isPlain), [true, true, false])
  })
})

describe('rules that sheets repeat', () => {
  const run = name => Array.from({ length: 100 }, (_, n) => `.${name}${n}{order:${n}}`).join('')
  const [A, B] = ['a', 'b'].map(run), own = n => `.own{z-index:${n}}`

  /** Each of `styles` is that of a component. Returns how often the rules of A ship, once each sheet is seen to mean the same. */
  function copies(styles, more, user = PAGE) {
    const names = styles.map((_, n) => `ui/c${n}`), usingComponents = Object.fromEntries(names.map((name, n) => [`c${n}`, `/${name}`]))
    const dir = project(Object.assign({ 'app.js': 'App({})' }, unit(user, 'Page({})', { usingComponents }), more, ...names.map((name, n) => ({ ...component(name, 'Component({})'), [`${name}.wxss`]: styles[n] }))))
    const out = place(dir, ...SMALLEST)
    names.forEach((name, n) => assert.equal(stylesOf(out, `${componentOf(out, user, `c${n}`)}.wxss`), stylesOf(dir, `${name}.wxss`)))
    return files(out).filter(file => file.endsWith('.wxss') && read(out, file).includes(A)).map(packages(out).of)
  }

  test('ship once, wherever they stand', () => assert.deepEqual(copies([A + own(1), own(2) + A + B, own(3) + A + own(4) + B, A]), ['']))

  test('stay in the middle of a sheet that the tools minify', () => {
    assert.equal(copies([A + B + own(1), own(2) + A, A + B, own(3) + A + own(4)], projectFile({ minifyWXSS: true })).length, 2)
  })

  test('are never imported twice into one sheet', () => {
    assert.equal(copies([`@import "/base.wxss";${A}`, own(1) + A], { 'base.wxss': A }).length, 2)
  })

  test('stay with a path or :host', () => {
    const rule = `:host{order:1}.p{background:url(/a.png)}`
    assert.deepEqual(copies([rule + A, rule + A], { 'a.png': 'PNG' }), [''])
  })

  test('leave main with their last user', () => {
    assert.deepEqual(copies([A + own(1), A + own(2)], appJson({ pages: [PAGE, 'far/index'] }), 'far/index'), ['far'])
  })
})

test('a template loses only what the compiler drops', () => assertResults(templates, [
  ['\ufeff<!-- a -->\r\n<view   class="a  b"\r\n  hidden >\r\n  <b />\r\n</view >', '<view class="a  b" hidden><b/></view>'],
  ['<a>  words  </a> <text> <text> a </text> </text> <a>\u3000</a> <a>\u00a0</a>', '<a>  words  </a><text> <text> a </text> </text><a>\u3000</a><a>\u00a0</a>'],
  ['<a>one<!-- b --> <!-- c -->two <!-- d --> </a>', '<a>one<!---->two </a>'],
  [`<a b='{{ c ? "d  e" : f - -1 }} {{ !g && !h }}'>{{ i < 2 ? .5 : '<!-- j -->' }}</a>`, `<a b='{{c?"d  e":f- -1}} {{!g&&!h}}'>{{i<2? .5:'<!-- j -->'}}</a>`],
  ['<a b="{{ { c: { d: 1 } } }}" wx:key="{{ e }}" model:f="{{ g }}" />', '<a b="{{ {c:{d:1} } }}" wx:key="{{ e }}" model:f="{{ g }}"/>'],
  [`<a b="{{ 'c\\' d' }}" /> <a>{{ '}}' + e }}</a>`, `<a b="{{ 'c\\' d' }}"/><a>{{ '}}' + e }}</a>`],
  ['<wxs module="m">\n  var a = 1 // <!-- b\n\n  module.exports = a\n</wxs>', '<wxs module="m">var a = 1 // <!-- b\nmodule.exports = a\n</wxs>'],
  ['<a  b=c /> <a\u3000b="c" />', '<a  b=c /><a\u3000b="c" />'],
  ['<a> <b> </a>'],
  ['<a /> <!-- open'],
]))
