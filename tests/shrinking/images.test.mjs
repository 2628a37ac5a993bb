// Exact shrinking of images and wasm: when it happens, and what it keeps.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import zlib from 'node:zlib'
import { LIMIT, PAGE, appJson, exists, files, heavyApp, homesOf, launch, mentions, packages, place, project, projectFile, read, scratch, subpackages, succeeds, tree, unit, write } from '../support/index.mjs'
import { SMALLEST, animation, assertSamePicture, bytesOf, chunksOf, claiming, dataUrl, embeddedIn, fontFile, gallery, gamma, jpeg, photo, png, sharp } from '../support/pictures.mjs'

const SMALL = photo(1, 160, 120), PNG = png(SMALL), JPEG = await jpeg(SMALL)
const LARGE = png(photo(2, 600, 400))
const isChanged = (out, name, before) => !bytesOf(out, name).equals(before)

async function assertShrunk(out, images) {
  for (const [name, before] of Object.entries(images)) {
    await assertSamePicture(before, bytesOf(out, name), name)
    assert.ok(bytesOf(out, name).length < before.length, `${name} is no smaller`)
  }
}

describe('when', () => {
  test('an app with room is left alone', () => {
    const sheet = '.a  { color : red }'
    const out = place(gallery({ 'a.png': LARGE }, { 'app.wxss': sheet }))
    assert.deepEqual([isChanged(out, 'a.png', LARGE), read(out, 'app.wxss')], [false, sheet])
  })

  test('the best gain comes first, and no more is done than the budget needs', async () => {
    const tight = await sharp(png(photo(3, 900, 600))).png({ compressionLevel: 9, adaptiveFiltering: true }).toBuffer()
    const images = { 'tight.png': tight, 'loose.png': LARGE, 'small.png': PNG }
    const out = place(gallery(images), '--main-budget', String(tight.length + LARGE.length))
    assert.deepEqual(Object.keys(images).filter(name => isChanged(out, name, images[name])), ['loose.png'])
  })

  test('it comes before a copy or a moved page', async () => {
    const user = name => unit(name, `Page({ table: require('../table.js') })`)
    const out = place(gallery({ 'a.png': LARGE }, {
      ...appJson({ pages: [PAGE, 'pages/far/index'], subPackages: ['a', 'b'].map(root => ({ root, pages: ['p'] })) }),
      ...heavyApp(700_000), ...user('a/p'), ...user('b/p'), ...unit('pages/far/index', 'Page({})'), 'table.js': `module.exports = 'TABLE${'x'.repeat(200_000)}'`,
    }))
    assert.deepEqual([homesOf(out, 'TABLE'), subpackages(out).length], [[''], 2])
    await assertShrunk(out, { 'a.png': LARGE })
  })

  test('a subpackage that is over its limit shrinks, and lends nothing to main', async () => {
    const out = place(gallery({ 'a.png': PNG }, {
      ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }] }),
      ...unit('shop/p', `Page({ own: '${'x'.repeat(1_500_000)}' })`), 'shop/p.wxml': '<image src="b.png"/>', 'shop/b.png': LARGE,
    }))
    await assertShrunk(out, { 'shop/b.png': LARGE })
    assert.ok(packages(out).bytes.get('shop') < LIMIT && !isChanged(out, 'a.png', PNG))
  })

  test('a game fits', async () => {
    const dir = scratch('game')
    write(dir, { 'game.json': '{}', 'game.js': `GameGlobal.own = '${'x'.repeat(3_600_000)}'; wx.createImage().src = 'art/sky.png'`, 'art/sky.png': LARGE })
    await assertShrunk(place(dir), { 'art/sky.png': LARGE })
  })

  test('the number of threads changes nothing', () => {
    const dir = gallery(Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`${n}.png`, png(photo(n, 130 + n, 130))])))
    const [one, many] = ['1', '8'].map(threads => {
      const out = scratch(), env = { ...process.env, RAYON_NUM_THREADS: threads, VPT_CACHE_DIR: scratch() }
      succeeds(['place', dir, '--out', out, '--lossy', '--main-budget', '400000'], { env })
      return tree(out, files(out).filter(file => file !== 'vpt.lock'))
    })
    assert.deepEqual(one, many)
  })
})

describe('PNG and JPEG', () => {
  test('keep their pixels, profile and orientation, whatever their names say', async () => {
    const wide = encoder => encoder.withIccProfile('p3')
    const images = {
      'hidden.png': png(photo(4, 90, 90, (x, y) => (x < 30 ? 0 : y))),
      'wide.png': await wide(sharp(PNG)).png({ compressionLevel: 0 }).toBuffer(),
      'interlaced.png': await sharp(PNG).png({ compressionLevel: 0, progressive: true }).toBuffer(),
      'turned.png': await sharp(PNG).withMetadata({ orientation: 6 }).png({ compressionLevel: 0 }).toBuffer(),
      'wide.jpg': await jpeg(SMALL, wide),
      'turned.jpg': await jpeg(SMALL, encoder => encoder.withMetadata({ orientation: 8 })),
      'grey.jpg': await jpeg(SMALL, encoder => encoder.toColourspace('b-w')),
      '图 片.png': JPEG,
      'really-png.jpeg': PNG,
    }
    await assertShrunk(place(gallery(images), ...SMALLEST), images)
  })

  test('lose remarks, and keep gamma and the frames of an animation', () => {
    const images = { 'a.png': png(SMALL, gamma(100_000), ['tEXt', Buffer.from('Comment\0REMARK')]), 'b.png': animation([1, 2, 3].map(seed => photo(seed, 64, 64))) }
    const out = place(gallery(images), ...SMALLEST)
    const described = file => chunksOf(file).filter(([name]) => /gAMA|acTL|fcTL|tEXt/.test(name))
    assert.deepEqual(described(bytesOf(out, 'a.png')), [gamma(100_000)])
    assert.deepEqual(described(bytesOf(out, 'b.png')), described(images['b.png']))
    assert.ok(bytesOf(out, 'b.png').length < images['b.png'].length)
  })

  test('ship as they were if they are broken, too large or of another kind', async () => {
    const flipped = Buffer.from(PNG).fill(7, 500, 501), noTables = Buffer.from(JPEG).fill(0xee, JPEG.indexOf('ffc4', 'hex') + 5, JPEG.indexOf('ffc4', 'hex') + 21)
    const images = {
      'cut.png': PNG.subarray(0, 9000), 'flipped.png': flipped, 'vast.png': claiming(50_000), 'empty.png': Buffer.alloc(0), 'text.jpg': Buffer.from('Not found'),
      'cut.jpg': JPEG.subarray(0, 3000), 'hollow.jpg': Buffer.concat([JPEG.subarray(0, 3000), JPEG.subarray(-2)]), 'tables.jpg': noTables,
      'cmyk.jpg': await jpeg(SMALL, encoder => encoder.toColourspace('cmyk')), 'webp.png': await sharp(PNG).webp().toBuffer(),
      'deep.svg': Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg"> ${'<g> '.repeat(100_000)}`),
    }
    for (const flags of [[], ['--lossy']]) {
      const out = place(gallery({ ...images, 'good.png': PNG }), ...SMALLEST, ...flags)
      assert.deepEqual(Object.keys(images).filter(name => isChanged(out, name, images[name])), [])
      assert.ok(isChanged(out, 'good.png', PNG))
    }
  })

  for (const code of [
    `wx.getFileSystemManager().readFileSync('/a.png', 'base64')`,
    `const fs = wx.getFileSystemManager(); fs.getFileInfo({ filePath: 'a.png' })`,
    `wx.uploadFile({ filePath: '/a.png', url: 'https://example.com' })`,
    `const read = file => wx.getFileSystemManager().readFileSync(file); App.seal = () => read('/a.png')`,
  ]) {
    test(`keep their bytes for ${code}`, () => {
      const out = place(gallery({ 'a.png': PNG, 'b.png': PNG }, { 'app.js': `App({ onLaunch() { ${code} } })` }), ...SMALLEST, '--lossy')
      assert.deepEqual([isChanged(out, 'a.png', PNG), isChanged(out, 'b.png', PNG)], [false, true])
    })
  }

  const drawing = code => ({ [`${PAGE}.js`]: `Page({ onReady() { ${code} } })`, [`${PAGE}.wxml`]: '<canvas type="2d"/><image src="/a.jpg"/>' })
  const lottie = data => ({ 'miniprogram_npm/lottie-miniprogram/index.js': `exports.play = (canvas, path) => { canvas.createImage().src = path }`, 'data.js': `module.exports = ${data}` })
  for (const [title, more, mayBeProgressive] of [
    ['only an <image> shows', {}, true],
    ['lies beside a canvas that draws no image', drawing(`this.picture = '/a.jpg'`), true],
    ['is drawn', drawing(`wx.createCanvasContext('c').drawImage('/a.jpg', 0, 0)`), false],
    ['a computed path may put on a canvas', drawing('this.canvas.createImage().src = this.options.picture'), false],
    ['an API takes', { 'app.js': `App({ onShow() { wx.showToast({ image: '/a.jpg' }) } })` }, false],
    ['is a tab icon', appJson({ tabBar: { list: [{ pagePath: PAGE, text: 'a', iconPath: 'a.jpg' }] } }), false],
    ['Skyline shows', { [`${PAGE}.json`]: '{ "renderer": "skyline" }' }, false],
    ['no animation lists', { ...drawing(`require('lottie-miniprogram'); require('../../data.js'); this.picture = '/a.jpg'`), ...lottie('{ layers: [] }') }, true],
    ['an animation lists', { ...drawing(`require('lottie-miniprogram'); require('../../data.js')`), ...lottie(`{ assets: [{ p: '/a.jpg' }], layers: [] }`) }, false],
  ]) {
    test(`a JPEG that ${title} ${mayBeProgressive ? 'becomes progressive' : 'stays baseline'}`, async () => {
      const out = place(gallery({ 'a.jpg': JPEG }, more), ...SMALLEST)
      await assertShrunk(out, { 'a.jpg': JPEG })
      assert.equal((await sharp(bytesOf(out, 'a.jpg')).metadata()).isProgressive, mayBeProgressive)
    })
  }
})

describe('SVG', () => {
  const FACE = `@font-face { font-family: "Icons"; src: url(${dataUrl('font/ttf', fontFile('ttf'))}) }`
  const svg = body => Buffer.from(`<?xml version="1.0"?>\n<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">\n<!-- LITTER -->
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:sketch="http://www.bohemiancoding.com/sketch/ns" viewBox="0 0 40 40" t="LITTER">${body}</svg>`)

  async function shrunk(body) {
    const before = svg(body), after = bytesOf(place(gallery({ 'a.svg': before }), ...SMALLEST), 'a.svg')
    await assertSamePicture(before, after, 'a.svg')
    return after.toString()
  }

  test('loses its litter, and a font that no text could use', async () => {
    const after = await shrunk(`<metadata>LITTER</metadata><style><![CDATA[${FACE} g > .a { fill: red }]]></style>
      <g sketch:type="LITTER">  <path class="a" p-id="LITTER" d="M1 1 L30 5 L9 30z"/>  </g>`)
    assert.doesNotMatch(after, /LITTER|base64|DOCTYPE/)
  })

  test('keeps the spaces of its text, and the font of that', async () => {
    const text = '<text y="20" font-family="icons" xml:space="preserve"><tspan>a</tspan>  <tspan>b</tspan></text>'
    const after = await shrunk(`<style>${FACE} ${FACE.replace('Icons', 'Spare')}</style>${text}`)
    assert.deepEqual([after.includes(text), after.includes('Spare'), embeddedIn(after).length], [true, false, 1])
  })

  test('keeps what a selector or a reference can see', async () => {
    mentions(await shrunk('<style>path:nth-child(3) { fill: red } [p-id] { stroke: blue }</style><metadata/><path p-id="1" d="M1 1 L30 5 L9 30z"/>'), '<metadata/>', 'p-id="1"')
    mentions(await shrunk('<metadata><path id="a" d="M1 1 L30 5 L9 30z"/></metadata><use href="#a"/>'), 'id="a"')
  })

  test('has its bitmaps shrunk', async () => {
    const [image] = embeddedIn(await shrunk(`<image width="40" height="40" href="${dataUrl('image/png', PNG)}"/>`))
    assert.ok(image.length < PNG.length)
  })
})

describe('wasm', () => {
  const WASM = Buffer.concat([Buffer.from('\0asm\x01\0\0\0'), Buffer.alloc(50_000, 'wasm')])
  const using = (code, more) => place(project({ 'app.js': `App({ run() { ${code} } })`, 'lib/a.wasm': WASM, ...more }), ...SMALLEST)
  const INSTANTIATE = `return WXWebAssembly.instantiate('/lib/a.wasm', {})`

  for (const code of [INSTANTIATE, "const file = `lib/a.wasm`; return WXWebAssembly.instantiate(file, {})"]) {
    test(`becomes .wasm.br for ${code}`, t => {
      const out = using(code, projectFile({}, { libVersion: '2.14.0' }))
      const asked = launch(t, out, { globals: { WXWebAssembly: { instantiate: file => file } } }).app.run()
      assert.deepEqual([zlib.brotliDecompressSync(bytesOf(out, asked)).equals(WASM), exists(out, 'lib/a.wasm')], [true, false])
    })
  }

  test('is compressed where it has moved to', async t => {
    const out = place(project({
      ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }] }), 'app.js': 'App({})', 'lib/a.wasm': WASM,
      ...unit('shop/p', `Page({ own: '${'x'.repeat(1_860_000)}', file: WXWebAssembly.instantiate('/lib/a.wasm', {}) })`),
    }), ...SMALLEST)
    const { file } = await launch(t, out, { globals: { WXWebAssembly: { instantiate: name => name.slice(1) } } }).openPage('shop/p')
    assert.deepEqual([packages(out).of(file), zlib.brotliDecompressSync(bytesOf(out, file)).equals(WASM)], ['shop', true])
  })

  for (const [title, code, more] of [
    ['is also read', `wx.getFileSystemManager().readFileSync('/lib/a.wasm'); ${INSTANTIATE}`],
    ['a computed path may mean', 'return WXWebAssembly.instantiate(`/lib/${this.name}.wasm`, {})'],
    ['any path may mean', `WXWebAssembly.instantiate(this.file, {}); ${INSTANTIATE}`],
    ['other code has the path of', `this.file = '/lib/a.wasm'; ${INSTANTIATE}`],
    ['an older base library must run', INSTANTIATE, projectFile({}, { libVersion: '2.13.2' })],
    ['the private project file has an older library for', INSTANTIATE, { ...projectFile({}, { libVersion: '3.0.0' }), 'project.private.config.json': '{ "libVersion": "2.9" }' }],
  ]) {
    test(`that ${title} stays as it is`, () => {
      const out = using(code, more)
      assert.deepEqual([bytesOf(out, 'lib/a.wasm').equals(WASM), exists(out, 'lib/a.wasm.br')], [true, false])
    })
  }
})
