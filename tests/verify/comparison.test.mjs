// `vpt verify` raises no alarm on an honest placing, finds what is planted in one, and says how far it has reached.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { generateApp } from '../support/apps/generate.mjs'
import { DAMAGE, plant } from '../support/damage.mjs'
import { createRandom } from '../support/graphs/random.mjs'
import { boot } from '../support/host.mjs'
import { collect, consoleText } from '../support/hotcode.mjs'
import { PAGE, appJson, files, homeOf, mentions, place, placeInPlace, project, projectFile, read, scratch, tree, vpt, write } from '../support/index.mjs'
import { SMALLEST, bytesOf, dataUrl, fontFile, gamma, photo, png } from '../support/pictures.mjs'
import { page, shop, ui } from '../support/shop.mjs'
import { verified, verify } from '../support/verify.mjs'

const allSame = ({ status, pages }) => assert.deepEqual([status, pages.filter(({ result }) => result !== 'same')], [0, []])

function edit(out, from, to) {
  const holding = files(out).filter(file => /\.(js|wxml|wxss)$/.test(file) && read(out, file).includes(from))
  assert.ok(holding.length, `no file holds ${from}`)
  for (const file of holding) write(out, { [file]: read(out, file).replaceAll(from, to) })
  return out
}

function copyOf(dir) {
  const copy = scratch()
  fs.cpSync(dir, copy, { recursive: true })
  return copy
}

const SHOP = project(shop()), PLACED = place(SHOP, ...SMALLEST, '--move-assets')

test('an honest placing is the same, a run repeats exactly, and neither directory changes', () => {
  const before = [tree(SHOP), tree(PLACED)], first = verified(SHOP, PLACED)
  allSame(first)
  assert.deepEqual([first.comparedWith, first.reach.opened, first.reach.tours, first.reach.neverExercised], ['input', 5, 2, []])
  assert.ok(first.reach.taps >= 3 && first.reach.movedFiles > 15)
  assert.deepEqual([verified(SHOP, PLACED), [tree(SHOP), tree(PLACED)]], [first, before])
})

for (const [index, [kind, damage]] of Object.entries(DAMAGE).entries()) {
  test(`it is found if: ${kind}`, () => {
    const out = copyOf(PLACED), file = plant(out, damage, createRandom(index))
    assert.ok(file, 'the app has no place for it')
    const { status, pages } = verified(SHOP, out)
    assert.deepEqual([status, pages.some(({ result }) => result === 'different')], [1, true], file)
  })
}

test('seeded apps, with all their hazards, raise no alarm', () => {
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    const app = generateApp(seed), dir = scratch(), replies = scratch('replies.json')
    write(dir, app.files)
    fs.writeFileSync(replies, JSON.stringify(app.replies))
    const { status, pages } = verified(dir, place(dir, ...SMALLEST), '--replies', replies)
    assert.deepEqual([status, pages.flatMap(({ differences }) => differences)], [0, []], `seed ${seed}`)
  }
})

test('a difference names the page, the steps, what differs, and a keepInMain that does undo the move', () => {
  const { status, stdout } = verify([SHOP, edit(copyOf(PLACED), 'OPENED', 'SHUT')])
  assert.equal(status, 1)
  mentions(stdout, 'a/one is different', 'open /a/one, tap view.card "Card"', /input +OPENED/, /output +SHUT/, 'ui/card has moved to the package a', '"keepInMain": ["ui/card"]')
  const kept = project({ ...shop(), 'vpt.config.json': '{ "keepInMain": ["ui/card"] }' })
  assert.equal(homeOf(place(kept, ...SMALLEST), 'OPENED'), '')
})

test('whichever one file of the output is missing, it is a difference and no crash', () => {
  for (const file of files(PLACED).filter(name => /^(pages\/cart|a\/vpt)\/.*\.(js|wxml|wxss|wxs|png)$/.test(name))) {
    const out = copyOf(PLACED)
    fs.rmSync(path.join(out, file))
    assert.ok(Object.values(verified(SHOP, out).results).includes('different'), file)
  }
})

test('a module that runs once for each package shows only on a tour', () => {
  const dir = project({
    ...appJson({ subPackages: ['a', 'b'].map(root => ({ root, pages: ['p'] })) }), 'app.js': 'App({})', ...projectFile({}), 'next.js': 'let n = 0; module.exports = () => ++n',
    ...Object.assign(...['a', 'b'].map(root => page(`${root}/p`, `const next = require('../next.js'); Page({ onLoad() { this.setData({ n: next() }) } })`, 'Visit {{n}}'))),
  })
  const out = copyOf(dir)
  write(out, { 'b/next.js': read(dir, 'next.js'), 'b/p.js': read(dir, 'b/p.js').replace('../next', './next') })
  const { differences } = verified(dir, out).pages.find(({ route }) => route === 'b/p')
  assert.deepEqual(differences.map(({ steps, input, output }) => [steps.slice(-2), input, output]), [[['open /a/p', 'open /b/p'], 'Visit 2', 'Visit 1']])
})

test('what a setting is meant to change is no difference', () => {
  const [icons, texture] = [dataUrl('font/ttf', fontFile('ttf')), dataUrl('image/png', png(photo(2, 160, 160)))]
  const dir = project({
    ...projectFile({}), 'app.js': 'App({})', 'img/photo.png': png(photo(1, 200, 200), gamma(45455)), 'img/unused.png': png(photo(3, 8, 8)), 'lib/plot.js': `exports.draw = () => 'DRAWN'`,
    'app.wxss': `@font-face { font-family: icons; src: url(${icons}) format("truetype") } .icon { font-family: icons; background: url("${texture}") }
      .icon::before { content: "\\f000" } .never::before { content: "\\f001" } .icon { margin: 0px 0.50px 0px; color: WHITE; transition: all 300ms }`,
    ...page(PAGE, `const plot = require('../../lib/plot.js'); Page({ onLoad() { this.setData({ text: plot.draw() }) } })`, '<image src="/img/photo.png"/><text class="icon">{{text}}</text>'),
  })
  for (const flags of [[], ['--lossy', '--drop-unused', '--async', 'lib/plot.js'], ['--cdn', 'https://cdn.example/app/']]) {
    const out = scratch()
    assert.equal(vpt(['place', dir, '--out', out, ...SMALLEST, ...flags], { cwd: path.dirname(out) }).status, 0)
    assert.ok(!files(out).includes('img/photo.png') || !bytesOf(out, 'img/photo.png').equals(bytesOf(dir, 'img/photo.png')), 'nothing has shrunk')
    allSame(verified(dir, out))
  }
})

test('cold code that hotcode has split off is no difference, and cold code that it has removed is one', () => {
  const cold = `async rare() { this.setData({ note: '${'x'.repeat(3000)}'.length }) }`
  const dir = project({ ...projectFile({}), 'app.js': 'App({})', ...page(PAGE, `Page({ onLoad() {}, ${cold} })`, '<view bindtap="rare">{{note}}</view>') })
  const placedWith = hotcode => place((write(dir, { 'vpt.config.json': JSON.stringify({ hotcode }) }), dir)), onHide = []
  const training = boot(placedWith({ command: 'slot' }), { globals: { wx: { onAppHide: listener => onHide.push(listener) } } })
  training.openPage(PAGE)
  onHide.forEach(listener => listener())
  training.close()
  collect(consoleText(training), path.join(dir, 'hotcode.json'))

  const split = placedWith({ command: 'split', profile: 'hotcode.json' })
  assert.match(homeOf(split, 'xxxxxxxx'), /^sub\//)
  allSame(verified(dir, split))
  mentions(verified(dir, placedWith({ command: 'remove', profile: 'hotcode.json' })).pages[0].differences[0].output, 'was removed')
})

test('an image counts by its pixels, whoever has packed it', () => {
  const dir = project({ ...projectFile({}), 'app.js': 'App({})', 'a.png': png(photo(1, 9, 9)), ...page(PAGE, 'Page({})', '<image src="/a.png"/>') }), out = place(dir)
  write(out, { 'a.png': png(photo(1, 9, 9), ['tEXt', Buffer.from('by\0hand')]) })
  allSame(verified(dir, out))
})

test('ES modules, import() and a worker are compared with a build in which nothing has moved, also from the record alone', () => {
  const sources = {
    'app.js': 'App({})', 'lazy.js': `export const text = 'LAZY_TEXT'`, 'job.js': `'use worker'\nexport async function work() { await new Promise(go => setTimeout(go, 9)); return new Set(['WORKER_TEXT']) }`,
    ...page(PAGE, `import { work } from '../../job.js'; Page({ async onLoad() { this.setData({ a: (await import('../../lazy.js')).text, b: [...await work()] }) } })`, '{{a}} {{b}}'),
  }
  const dir = project(sources), honest = verified(dir, place(dir))
  allSame(honest)
  assert.equal(honest.comparedWith, 'unmoved build')
  for (const mark of ['LAZY_TEXT', 'WORKER_TEXT']) assert.equal(verified(dir, edit(place(dir), mark, 'OTHER')).results[PAGE], 'different')

  const inPlace = placeInPlace(project(sources), '--in-place')
  allSame(verified(inPlace))
  assert.equal(verified(edit(inPlace, 'LAZY_TEXT', 'OTHER')).results[PAGE], 'different')
})

test('TypeScript, Less, Sass, conditional compiling and a root below the project are as the tools would have them', () => {
  const dir = scratch(), sources = {
    ...appJson(), 'app.ts': 'App({} as object)', 'tone.less': '@tone: #123456;', [`${PAGE}.less`]: '@import "../../tone.less"; .a { color: @tone }',
    [`${PAGE}.json`]: '\ufeff{ "usingComponents": { "note": "/ui/说明" } }', [`${PAGE}.wxml`]: '<view class="a">{{text}}</view><note/>',
    [`${PAGE}.ts`]: `let text: string = 'OTHER_HOST'\r\n// #if MP\r\ntext = 'WECHAT'\r\n// #endif\r\nexport const shown = text\r\nPage({ data: { text } })`,
    ...ui('说明', 'Component({})', '<view class="b"/>'), 'ui/说明.scss': '$gap: 7px; .b { top: $gap }',
  }
  write(dir, projectFile({ es6: true, condition: true, useCompilerPlugins: ['typescript', 'less', 'sass'] }, { miniprogramRoot: 'mp/' }))
  write(path.join(dir, 'mp'), sources)
  const out = place(dir), honest = verified(dir, out)
  allSame(honest)
  assert.deepEqual([honest.comparedWith, honest.lacking], ['input', []])
  for (const [file, from, to] of [['mp/tone.less', '123456', '654321'], ['mp/ui/说明.scss', '7px', '8px'], [`mp/${PAGE}.js`, 'WECHAT', 'WRONG']]) {
    const edited = copyOf(out)
    write(edited, { [file]: read(out, file).replace(from, to) })
    mentions(verified(dir, edited).pages[0].differences[0].input, from)
  }
})

test('replies come from a HAR or from JSON, by method, path and the likest query, and a visit adds a query', () => {
  const dir = project({ ...projectFile({}), 'app.js': 'App({})', ...page(PAGE, `Page({ onLoad({ id = 0 }) {
    wx.request({ url: 'https://shop.example/item?at=' + Date.now(), data: { id }, success: ({ data }) => this.setData(data), fail: () => this.setData({ name: 'offline' }) }) } })`, 'ITEM {{name}}') })
  const out = edit(place(dir), 'ITEM', 'THING'), shown = (...flags) => verified(dir, out, ...flags).pages[0].differences.map(({ input }) => input)
  const entry = (method, query, name) => ({
    request: { method, url: `https://shop.example/item?${query}` }, response: { status: 200, content: { encoding: 'base64', text: Buffer.from(JSON.stringify({ name })).toString('base64') } },
  })
  const saved = contents => {
    const file = scratch('replies')
    fs.writeFileSync(file, contents)
    return file
  }
  const har = JSON.stringify({ log: { entries: [entry('POST', 'id=7', 'posted'), entry('GET', 'id=0&at=1', '茶'), entry('GET', 'id=7&at=2', 'rice')] } })
  assert.deepEqual(shown(), ['ITEM offline'])
  assert.deepEqual(shown('--replies', saved(`\ufeff${har}`), '--visit', `${PAGE}?id=7`), ['ITEM 茶', 'ITEM rice'])
  assert.deepEqual(shown('--replies', saved(Buffer.from('\ufeff{\r\n"GET /item": { "name": "盐" } }', 'utf16le'))), ['ITEM 盐'])
  for (const [flags, ...words] of [[['--replies', saved('{ oops')], 'cannot read the replies', 'HAR'], [['--visit', '/nowhere'], 'nowhere', 'no page']]) {
    const { status, stderr } = verify([dir, out, ...flags])
    assert.equal(status, 1)
    mentions(stderr, ...words)
    assert.doesNotMatch(stderr, /\n +at /)
  }
})

test('a page that fails or loops on both sides is not checked, and the script that loops is named', () => {
  const dir = project({
    ...projectFile({}), ...appJson({ pages: [PAGE, 'throws', 'spins'], subPackages: [{ root: 'broken', pages: ['p'] }] }), 'app.js': 'App({})',
    ...page('broken/p', 'getApp().missing.title', ''), ...page('throws', `Page({ onLoad({ id }) { id.trim() } })`, 'Shown'),
    ...page('spins', `Page({ async onLoad() { await 0; require('./lib/wait.js')() } })`, ''), 'lib/wait.js': 'module.exports = () => { for (;;); }',
  })
  const { status, pages } = verified(dir, place(dir))
  assert.deepEqual([status, pages.map(({ result }) => result)], [0, ['same', 'not checked', 'not checked', 'not checked']])
  mentions(pages.map(({ reason }) => reason).join('\n'), "throws as it opens: TypeError", 'lib/wait.js loops', "reading 'title'")
})

test('a run in which no page could be checked fails', () => {
  const dir = project({ ...projectFile({}), 'app.js': `throw new Error('no config')` }), { status, stdout } = verify([dir, place(dir)])
  assert.equal(status, 1)
  mentions(stdout, 'the app does not start: Error: no config', 'No page could be checked')
})

test('it says what was nearly empty, what it lacks, and which moved files were never exercised', () => {
  const dir = project({
    ...projectFile({}), ...appJson({ subPackages: [{ root: 'a', pages: ['p'] }] }), 'app.js': 'App({})', ...ui('rare', 'Component({})', ''),
    ...page('a/p', 'Page({ onLoad() { wx.scanCode({}) } })', '<map/><rare wx:if="{{never}}"/>', { usingComponents: { rare: '/ui/rare' } }),
  })
  mentions(verify([dir, place(dir, ...SMALLEST)]).stdout, 'Pages opened: 2 of 2. Nearly empty: 2.', /never exercised: .*ui\/rare\.wxml/, 'stand-ins here: <map>, wx.scanCode')
})

test("the app's code has nothing of Node's, and reads no file outside its directory", () => {
  const probes = [
    'typeof process', 'typeof fetch', `typeof wx.request.constructor('return process')`, `typeof require.constructor('return process')`,
    ...['../secret.json', '/../secret.json', 'SECRET'].map(name => `wx.getFileSystemManager().readFileSync(${name === 'SECRET' ? name : `'${name}'`}, 'utf8')`),
    `require('fs')`, `wx.getFileSystemManager().readFileSync('own.json', 'utf8')`,
  ]
  const dir = project({ ...projectFile({}), 'app.js': 'App({})', 'own.json': '"own"' }), secret = path.join(dir, '../secret.json')
  fs.writeFileSync(secret, '"secret"')
  write(dir, page(PAGE, `const SECRET = ${JSON.stringify(secret)}, tried = run => { try { return run() } catch (error) { return 'refused' } }
    Page({ data: { seen: [${probes.map(probe => `tried(() => ${probe})`)}].join(' ') } })`, 'SEEN {{seen}}'))
  const [{ input }] = verified(dir, edit(copyOf(dir), 'SEEN', 'SAW')).pages[0].differences
  assert.equal(input, 'SEEN undefined undefined object object refused refused refused refused "own"')
})

test('the bare binary says how to get it, and what cannot be compared is refused', () => {
  mentions(vpt(['verify', SHOP, PLACED]).stderr, 'npm install', 'npx vpt verify')
  mentions(verify([SHOP]).stderr, 'has no record', 'vpt verify . dist')
  const game = scratch()
  write(game, { 'game.json': '{}', 'game.js': '' })
  mentions(verify([game, place(game)]).stderr, 'a Mini Game has none')
  mentions(verify([SHOP, PLACED, '--report', path.join(PLACED, 'report.html')]).stderr, 'would lie inside')
  mentions(verify([SHOP, PLACED, '--report', path.join(SHOP, 'app.js')]).stderr, 'is no report')
})
