// `lossy`, `dropUnused` and `cdn`, and the refusal that names them.
import assert from 'node:assert/strict'
import path from 'node:path'
import { after, describe, test } from 'node:test'
import scanQr from 'jsqr'
import qrcode from 'qrcode'
import { IN_BROWSER, closeBrowser, openFile } from '../support/browser.mjs'
import { play } from '../support/game.mjs'
import { PAGE, appJson, component, exists, files, heavyApp, launch, mentions, packages, place, project, projectFile, read, refuses, scratch, succeeds, unit, vpt, write } from '../support/index.mjs'
import { stylesOf } from '../support/markup.mjs'
import { SMALLEST, animation, assertSamePicture, bytesOf, chunksOf, dataUrl, embeddedIn, fontFile, gallery, gamma, glyphsOf, jpeg, looksOf, photo, pixelsOf, png, withConfig } from '../support/pictures.mjs'
import { planned } from '../support/plans.mjs'

after(closeBrowser)

const PHOTO = photo(1, 240, 160), PNG = png(PHOTO), LARGE = png(photo(2, 640, 480))
const formatOf = async (out, name) => (await looksOf(bytesOf(out, name))).format

// tests/lossy.rs has the score.
describe('lossy', () => {
  const lossy = (images, more) => place(gallery(images, more), '--lossy', ...SMALLEST)

  test('keeps dimensions, orientation and profile', async () => {
    const images = { 'a.jpg': await jpeg(PHOTO, encoder => encoder.withMetadata({ orientation: 6 }).withIccProfile('p3')) }
    const after = bytesOf(lossy(images), 'a.jpg')
    assert.ok(after.length < images['a.jpg'].length / 2)
    assert.deepEqual(await looksOf(after), await looksOf(images['a.jpg']))
  })

  test('keeps each pixel clear, partly transparent or opaque', async () => {
    const badge = photo(3, 200, 200, (x, y) => Math.max(0, Math.min(255, 128 * (80 - Math.hypot(x - 100, y - 100)))))
    const image = png({ ...badge, data: badge.data.map((sample, at) => (at % 4 === 3 ? sample : sample / 4)) })
    const out = lossy({ 'a.png': image }), kinds = async file => (await pixelsOf(file)).filter((_, at) => at % 4 === 3).map(alpha => (alpha === 255 ? 2 : Math.sign(alpha)))
    assert.ok(chunksOf(bytesOf(out, 'a.png')).some(([name]) => name === 'PLTE'))
    assert.deepEqual(await kinds(bytesOf(out, 'a.png')), await kinds(image))
  })

  test('reaches a picture of millions of pixels', async () => {
    const image = await jpeg(photo(8, 1600, 1400))
    assert.ok(bytesOf(lossy({ 'a.jpg': image }), 'a.jpg').length < image.length / 2)
  })

  test('leaves icons and animations exact', async () => {
    const images = { 'icon.png': png(photo(4, 127, 300)), 'spin.png': animation([5, 6].map(seed => photo(seed, 130, 130))) }, out = lossy(images)
    for (const [name, image] of Object.entries(images)) await assertSamePicture(image, bytesOf(out, name), name)
  })

  test('puts JPEG in a .png only for the web view, and with the same colours', async () => {
    const out = lossy({ 'shown.png': PNG, 'drawn.png': PNG, 'tab.png': PNG, 'dark.png': png(PHOTO, gamma(100_000)) }, {
      ...appJson({ tabBar: { list: [{ pagePath: PAGE, text: 'a', iconPath: 'tab.png' }] } }), [`${PAGE}.js`]: `Page({ paint: context => context.drawImage('/drawn.png') })`,
    })
    assert.deepEqual(await Promise.all(['shown', 'drawn', 'tab', 'dark'].map(name => formatOf(out, `${name}.png`))), ['jpeg', 'png', 'png', 'png'])
    const game = scratch('game')
    write(game, { 'game.json': '{}', 'game.js': '', 'a.png': PNG })
    assert.equal(await formatOf(place(game, '--lossy', ...SMALLEST), 'a.png'), 'png')
  })

  test('a QR code of faint and fine dots still scans', async () => {
    const { size, data } = qrcode.create('table 12', { errorCorrectionLevel: 'L' }).modules, poster = photo(7, 300, 300)
    for (let y = -12; y < 3 * size + 12; y++) for (let x = -12; x < 3 * size + 12; x++) {
      const isDark = x >= 0 && y >= 0 && x < 3 * size && y < 3 * size && data[Math.floor(y / 3) * size + Math.floor(x / 3)]
      poster.data.fill(isDark ? 90 : 200, 3 * ((y + 50) * 300 + x + 50), 3 * ((y + 50) * 300 + x + 51))
    }
    const after = bytesOf(lossy({ 'a.png': png(poster) }), 'a.png')
    assert.ok(after.length < 40_000)
    assert.equal(scanQr(new Uint8ClampedArray(await pixelsOf(after)), 300, 300)?.data, 'table 12')
  })

  test('is used only while exact shrinking is not enough, and only where its globs say', async () => {
    await assertSamePicture(LARGE, bytesOf(place(gallery({ 'a.png': LARGE }, heavyApp(800_000)), '--lossy'), 'a.png'), 'a.png')
    const out = place(gallery({ 'photos/a.png': PNG, 'art/a.png': PNG }), ...SMALLEST, ...withConfig({ lossy: 'photos/**' }))
    assert.deepEqual([await formatOf(out, 'photos/a.png'), await formatOf(out, 'art/a.png')], ['jpeg', 'png'])
    const dir = gallery({ 'photos/a.png': PNG })
    refuses(dir, ['place', dir, ...withConfig({ lossy: ['photo/a.png'] })], '`lossy`', 'photos/a.png')
  })

  test('the report shows each picture before and after', IN_BROWSER, async t => {
    const report = scratch('size.html')
    place(gallery({ '<b>.png': PNG }), '--lossy', '--report', report, ...SMALLEST)
    const page = await openFile(t, report)
    await page.getByRole('button', { name: /before and after/ }).click()
    const widths = await page.locator('dialog img').evaluateAll(images => Promise.all(images.map(image => image.decode().then(() => image.naturalWidth))))
    assert.deepEqual([widths, await page.locator('dialog h3').first().textContent()], [[240, 240], '<b>.png'])
    await page.keyboard.press('Escape')
    assert.equal(await page.locator('dialog').isVisible(), false)
  })
})

describe('dropUnused', () => {
  const dropping = more => planned(project({ 'app.js': 'App({})', ...more }), '--drop-unused')
  const script = code => ({ [`${PAGE}.js`]: `Page({ onLoad(q) { ${code} } })` }), template = text => ({ [`${PAGE}.wxml`]: text })

  for (const [kept, more] of [
    ['card', template('<view hover-class="big card"/>')],
    ['icon-cart', template('<view class="icon-{{type}}"/>')],
    ['row__title', template('<view class="{{block}}__title"/>')],
    ['tag--warm', template('<view class="{{block}}--{{theme}}"/>')],
    ['on3', template(`<view class="{{a ? 'on' : 'off'}}{{n}}"/>`)],
    ['busy', template('<wxs module="m">module.exports = function (a) { return a }</wxs><view class="{{m({ busy })}}"/>')],
    ['step7', script(`this.name = 'step' + q.n`)],
    ['step7', script('this.name = `a step${q.n} b`')],
    ['step7', script(`this.name = 'step'.concat(q.n)`)],
    ['order-paid', script(`const block = 'order'; this.name = [block, q.state].join('-')`)],
    ['is-late', script(`const prefix = 'is-'; this.name = prefix + q.state`)],
    ['active', script('this.names = { active: q.on }')],
    ['note', script(`this.html = '<p class="note">'`)],
    ['红色', { ...script(`require('../../theme.json')`), 'theme.json': '{ "a": "\\u7ea2\\u8272" }' }],
    ['wx-switch-input', {}],
    ['button-hover', {}],
  ]) {
    test(`keeps .${kept} for ${Object.values(more)[0] ?? 'the host'}`, () => {
      const { out } = dropping({ 'app.wxss': `.${kept}{top:0}.zzz{top:0}`, ...more })
      assert.equal(read(out, 'app.wxss'), `.${kept}{top:0}/*vpt*/`)
    })
  }

  test('drops only selectors that need a class which nothing has, and lists them', () => {
    const kept = ['page{top:0}', '.a:not(.x){top:0}', '[class~=x]{top:0}', '.a,.x:unknown{top:0}', '@keyframes x{1.5%{top:0}}']
    const { out, plan } = dropping({ ...template('<view class="a"/>'), 'app.wxss': `${kept.join('')}.a .x{top:0}.y,.a{left:0}@media (min-width:1px){.a.z{top:0}}` })
    assert.equal(read(out, 'app.wxss'), `${kept.join('')}.a{left:0}@media (min-width:1px){}/*vpt*/`)
    assert.deepEqual(plan.shrunk[0].droppedSelectors, ['.a .x', '.y', '.a.z'])
  })

  test('drops a glyph only if nothing but dropped rules drew it', () => {
    const font = fontFile('ttf'), rules = [0, 1, 2, 3, 4, 5, 6, 7].map(n => `.g${n}::before { content: "\\f00${n}" }`).join('')
    const { out, plan } = dropping({
      'app.wxss': `@font-face { font-family: Icons; src: url(${dataUrl('font/ttf', font)}) } ${rules} .letter::after { content: "\\a9" }`,
      [`${PAGE}.wxss`]: 'page::after { content: "\uf001" }', ...template('<text class="g0">\uf002 &#xf003;</text>'),
      ...script(`this.glyphs = ['\\uf004', String.fromCharCode(0xf005)]`),
    })
    assert.deepEqual(plan.droppedGlyphs, ['U+F006', 'U+F007'])
    assert.deepEqual(glyphsOf(embeddedIn(read(out, 'app.wxss'))[0]), new Map([...glyphsOf(font)].filter(([code]) => code !== 0xf006 && code !== 0xf007)))
  })

  const ASSETS = { 'img/level-1.png': 'A', 'old/unseen.png': 'B' }
  for (const [title, more, left] of [
    ['a computed path', template('<image src="/img/level-{{n}}.png"/><image src="{{url}}"/>'), ['img/level-1.png']],
    ['only an extension', template('<image src="{{name}}.png"/>'), Object.keys(ASSETS)],
    ['a bare name', script(`this.pick('unseen')`), ['old/unseen.png']],
    ['a JSON module', { ...script(`require('../../list.json')`), 'list.json': '["/img/level-1.png"]' }, ['img/level-1.png']],
    ['a listing', script('wx.getFileSystemManager().readdirSync(q.dir)'), Object.keys(ASSETS)],
    ['packOptions.include', projectFile({}, { packOptions: { include: [{ type: 'folder', value: 'old' }] } }), ['old/unseen.png']],
  ]) {
    test(`keeps the assets that ${title} could name`, () => {
      assert.deepEqual(files(dropping({ ...ASSETS, ...more }).out).filter(file => file.endsWith('.png')), left)
    })
  }

  test('goes by its globs, tells what went, and gives it back', () => {
    const dir = project({ 'app.js': 'App({})', 'app.wxss': '.x{top:0}', [`${PAGE}.wxss`]: '.y{top:0}', ...ASSETS })
    mentions(succeeds(['place', dir, ...withConfig({ dropUnused: ['old', 'app.wxss'] })]).stdout, /Dropped.*app\.wxss +\.x.*old\/unseen\.png/s)
    assert.deepEqual([exists(dir, 'img/level-1.png'), stylesOf(dir, `${PAGE}.wxss`)], [true, '.y{top:0}'])
    mentions(succeeds(['why', 'old/unseen.png', dir]).stdout, 'dropUnused')
    write(dir, { 'app.wxss': `${read(dir, 'app.wxss')}\npage{top:0}` })
    refuses(dir, ['place', dir], 'app.wxss', 'edited')
    succeeds(['restore', dir, '--force'])
    assert.deepEqual([read(dir, 'app.wxss'), read(dir, 'old/unseen.png')], ['.x{top:0}', 'B'])
  })
})

describe('cdn', () => {
  const BASE = 'https://cdn.example.com/app/'

  function published(dir, more) {
    const out = scratch(), store = scratch('cdn')
    const { stderr } = succeeds(['place', dir, '--out', out, ...withConfig({ cdn: { base: BASE.slice(0, -1), out: store, ...more } })])
    const served = text => text.replace(/https:\/\/cdn\.example\.com\/app\/([\w.-]+)/g, (_, name) => `<${read(store, name)}>`)
    return { out, stderr, served }
  }

  test('rewrites every path that only shows an image', async t => {
    const { out, served } = published(project({
      'app.js': 'App({})', 'img/图 a.png': 'A', 'img/b.webp': 'B', 'img/c.png': 'C', 'ui/d.svg': 'D', 'app.wxss': '.a { background: url(img/b.webp) }',
      ...unit(PAGE, `Page({ data: { cover: '/img/c.png' } })`, { usingComponents: { c: '/ui/c' } }),
      [`${PAGE}.wxml`]: `<image src="../../img/图 a.png?v={{v}}"/><image src="{{on ? '/img/b.webp' : cover}}"/>`,
      ...component('ui/c', 'Component({})'), 'ui/c.wxml': '<image src="d.svg"/>',
    }))
    assert.deepEqual([`${PAGE}.wxml`, 'ui/c.wxml', 'app.wxss'].map(file => served(read(out, file))), [
      `<image src="<A>?v={{v}}"/><image src="{{on ? '<B>' : cover}}"/>`, '<image src="<D>"/>', '.a { background: url(<B>) }',
    ])
    assert.equal(served((await launch(t, out).openPage(PAGE)).data.cover), '<C>')
    assert.deepEqual(files(out).filter(file => /\.(png|webp|svg)$/.test(file)), [])
  })

  test('says why each other image stays', () => {
    const names = ['tab', 'level-1', 'toast', 'spare', 'kept'].map(name => `img/${name}.png`)
    const { out, stderr } = published(project({
      ...Object.fromEntries(names.map(name => [name, name])), ...appJson({ tabBar: { list: [{ pagePath: PAGE, text: 'a', iconPath: 'img/tab.png' }] } }),
      'app.js': `App({ onShow() { wx.showToast({ image: '/img/toast.png' }) } })`, 'art/logo.png': 'L',
      ...projectFile({}, { packOptions: { include: [{ type: 'file', value: 'img/kept.png' }] } }),
      [`${PAGE}.wxml`]: ['tab', 'level-{{n}}', 'toast', 'kept', '../art/logo'].map(name => `<image src="/img/${name}.png"/>`).join(''),
    }), { include: 'img/**' })
    assert.deepEqual(files(out).filter(file => file.endsWith('.png')), ['art/logo.png', ...names].sort())
    mentions(stderr, /tab\.png.*app\.json:1:/, /level-1\.png.*index\.wxml:1:/, /toast\.png.*app\.js:1:/, /spare\.png.*no path/, /kept\.png.*packOptions/)
  })

  test("serves a game's images, but not the textures of an atlas", () => {
    const dir = scratch('game')
    write(dir, { 'game.json': '{}', 'game.js': `GameGlobal.sky = {}; GameGlobal.sky.src = 'sky.png'; ({}).src = 'hero.png'`, 'sky.png': 'SKY', 'hero.png': 'HERO', 'hero.atlas': 'hero.png' })
    const { out, served } = published(dir)
    assert.deepEqual([served(play(out).state.sky.src), exists(out, 'sky.png'), exists(out, 'hero.png')], ['<SKY>', false, true])
  })

  test('--cdn writes beside the project, and that is no input of a later run', () => {
    const dir = gallery({ 'a.png': 'A' }, projectFile({}))
    succeeds(['place', '.', '--out', 'dist', '--cdn', BASE, '--dry-run'], { cwd: dir })
    assert.ok(!exists(dir, 'vpt-cdn'))
    succeeds(['place', '.', '--out', 'dist', '--cdn', BASE], { cwd: dir })
    assert.match(files(path.join(dir, 'vpt-cdn')).join(), /^a-[\da-f]{16}\.png$/)
    succeeds(['place', '.', '--out', 'dist'], { cwd: dir })
    assert.deepEqual(files(path.join(dir, 'dist')).filter(file => file.endsWith('.png')), ['a.png'])
  })

  test('refuses a base that is no plain URL, and a directory that would ship', () => {
    const dir = gallery({ 'a.png': 'A' })
    for (const base of ['cdn.example.com', `${BASE}"+x+"`, `${BASE}{{a}}`, `${BASE}?a=`]) refuses(dir, ['place', dir, '--cdn', base], 'base of a CDN')
    refuses(dir, ['place', dir, ...withConfig({ cdn: { base: BASE, out: path.join(dir, 'cdn') } })], '`cdn.out`')
    refuses(dir, ['place', dir, ...withConfig({ cdn: { base: BASE, includes: [] } })], 'include')
  })
})

describe('a refusal', () => {
  const DEAD = { 'app.wxss': Array.from({ length: 12_000 }, (_, n) => `.dead${n}{order:${n}}`).join('') }

  function assertAdvice(dir, flags, useless) {
    const { status, stdout } = vpt(['place', dir, '--dry-run', '--json']), { packages: [main], diagnostics: [error] } = JSON.parse(stdout)
    const freed = main.bytes - packages(place(dir, ...flags)).bytes.get('')
    assert.equal(status, 1)
    mentions(error.help, flags.join(' '), `: that frees ${freed.toLocaleString('en')} bytes`)
    assert.ok(!JSON.stringify(error).includes(useless))
  }

  test('names the setting that is enough, with what it frees', () => {
    assertAdvice(gallery({ 'a.png': LARGE }, heavyApp(1_950_000)), ['--lossy'], '--drop-unused')
    assertAdvice(project({ ...heavyApp(1_950_000), ...DEAD }), ['--drop-unused'], '--lossy')
  })

  test('names settings that are enough only together', () => {
    assertAdvice(gallery({ 'a.png': LARGE }, { ...heavyApp(1_950_000), ...DEAD }), ['--lossy', '--drop-unused'], '--move-assets')
  })
})
