// --report writes one offline page, which a browser can explore.
/* global document */
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import { IN_BROWSER, closeBrowser, openFile } from '../support/browser.mjs'
import { ROUTES, growing } from '../support/growing.mjs'
import { LIMIT, PAGE, appJson, exists, place, project, refuses, scratch, succeeds, tree, unit, vpt } from '../support/index.mjs'
import { EXPLAINED, chunk, loading, metafile, planned } from '../support/plans.mjs'

after(closeBrowser)

function report(files, ...flags) {
  const file = scratch('report.html')
  return { file, ...planned(project(files), '--report', file, ...flags) }
}

const rows = (page, list) => page.locator(`#${list} .row .name`).evaluateAll(names => names.map(name => name.firstChild.textContent))
const row = (page, list, hasText) => page.locator(`#${list} .row`, { hasText })
const trail = page => page.locator('#trail button').allTextContents()

/** The shares of the map that are grey, blue and orange, and its mean brightness from 0 to 255. */
const colours = page => page.evaluate(() => {
  const canvas = document.querySelector('canvas'), { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
  const found = { grey: 0, blue: 0, orange: 0, brightness: 0 }, pixel = 4 / data.length
  for (let i = 0; i < data.length; i += 4) {
    const red = data[i], green = data[i + 1], blue = data[i + 2]
    if (data[i + 3]) found[Math.max(red, green, blue) - Math.min(red, green, blue) < 26 ? 'grey' : blue > red ? 'blue' : 'orange'] += pixel
    found.brightness += green * pixel
  }
  return found
})

const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.08, `${actual} is not near ${expected}`)

test('the page is the same for the same input, and changes nothing that ships', () => {
  const [first, second] = [report(EXPLAINED), report(EXPLAINED)]
  assert.ok(fs.readFileSync(first.file).equals(fs.readFileSync(second.file)))
  assert.deepEqual(fs.readdirSync(path.dirname(first.file)), ['report.html'])
  assert.deepEqual(tree(first.out), tree(place(project(EXPLAINED))))
})

test('it is refused inside the shipped directory', () => {
  const dir = project(EXPLAINED), out = scratch()
  refuses(dir, ['place', dir, '--report', path.join(dir, 'pages', 'report.html')], 'report.html')
  refuses(dir, ['place', dir, '--report', `${dir}/../${path.basename(dir)}/report.html`], 'report.html')
  refuses(dir, ['place', dir, '--out', out, '--report', path.join(out, 'report.html')], 'report.html')
  assert.ok(!exists(out))
})

test('a dry run writes the page alone', () => {
  const dir = project(EXPLAINED), before = tree(dir), file = scratch('report.html')
  succeeds(['place', dir, '--dry-run', '--report', file])
  assert.deepEqual([exists(file), tree(dir)], [true, before])
})

test('it holds what --json prints, and lists each package and import()', IN_BROWSER, async t => {
  const { file, plan } = report(EXPLAINED), page = await openFile(t, file)
  assert.deepEqual(JSON.parse(await page.textContent('#data')), plan)
  assert.deepEqual((await rows(page, 'contents')).sort(), plan.packages.map(home => home.name).sort())
  assert.deepEqual(await rows(page, 'imports'), ['chart.js', 'editor.js'])
})

test('the lists zoom from package to chunk to npm package, and the trail and Escape lead back', IN_BROWSER, async t => {
  const page = await openFile(t, report(EXPLAINED).file)
  for (const name of ['main', 'vendor.js', 'moment']) await row(page, 'contents', name).press('Enter')
  assert.deepEqual([(await trail(page)).slice(1), await rows(page, 'contents')], [['main', 'vendor.js', 'moment'], ['moment.js', 'locale/zh-cn.js']])
  await page.keyboard.press('Escape')
  assert.equal((await trail(page)).at(-1), 'vendor.js')
  await page.locator('#trail button').first().click()
  assert.equal((await trail(page)).length, 1)
})

test('the map shows a tooltip, and zooms one level a click', IN_BROWSER, async t => {
  const page = await openFile(t, report(EXPLAINED).file), position = { x: 150, y: 150 }
  await page.hover('#map', { position })
  assert.match(await page.innerText('#tooltip'), /@antv\/f2\/es\/index\.js[^]*439 KB/)
  for (let i = 0; i < 3; i++) await page.click('#map', { position })
  assert.deepEqual((await trail(page)).slice(2), ['chart.js', '@antv/f2'])
})

test('a search lights its matches, and keeps the import() calls that need them', IN_BROWSER, async t => {
  const { file, plan } = report(EXPLAINED), page = await openFile(t, file)
  await page.fill('#search', '@ANTV')
  assert.deepEqual([await rows(page, 'contents'), await rows(page, 'imports')], [['@antv/f2'], ['chart.js']])
  const { blue, orange } = await colours(page)
  assertNear(blue + orange, 450_000 / plan.totalBytes)
  await page.fill('#search', '(.*')
  assert.deepEqual([await rows(page, 'contents'), await rows(page, 'imports')], [[], []])
  await page.keyboard.press('Escape')
  assert.equal((await rows(page, 'contents')).length, plan.packages.length)
})

for (const colorScheme of ['light', 'dark']) {
  test(`${colorScheme}: an import() lights what it needs, and the rest of its packages differently`, IN_BROWSER, async t => {
    // Splitting a from b would cost a second package, so b brings a along.
    const { file, plan } = report({
      ...loading('a', 'b', 'c'), ...chunk('a', 300_000, `import './b.js'`), ...chunk('b', 200_000), ...chunk('c', 1_700_000),
    })
    const page = await openFile(t, file, { colorScheme }), call = plan.imports.find(({ target }) => target === 'b.js'), before = await colours(page)
    assert.ok(call.downloadedBytes > 2 * call.neededBytes)
    assert.equal(before.brightness < 128, colorScheme === 'dark')
    await row(page, 'imports', 'b.js').click()
    const { blue, orange } = await colours(page)
    assertNear(blue, call.neededBytes / plan.totalBytes)
    assertNear(orange, (call.downloadedBytes - call.neededBytes) / plan.totalBytes)
    assert.ok(orange > blue && blue > 0.04)
    await row(page, 'imports', 'b.js').click()
    assert.deepEqual(await colours(page), before)
  })
}

test('hostile names are only text', IN_BROWSER, async t => {
  const sources = [
    '</script><script>alert(1)</script>', '<!--<script>', '<img src=x onerror=alert(1)>', '"\'`${alert(1)}&amp;', '$& $1 $$',
    '{{data}}', '/*{{script}}*/x', '/*{{css}}*/x', '__proto__', 'constructor', '图表😀', 'x'.repeat(5000),
    'node_modules/__proto__/a.js', 'node_modules/<b>/a.js', 'line\u2028break\n', 'evil\u202Esj.png',
  ]
  // Windows allows neither < nor " in a file's name.
  const name = process.platform === 'win32' ? "&lt;b&gt;'{{data}}" : '<img src=x onerror=alert(1)>"{{data}}'
  const { file, plan } = report({
    'app.js': `App({ load: () => import(${JSON.stringify(`./${name}.js`)}) })`, [`${name}.js`]: `export default '${'x'.repeat(16_000)}'`,
    ...metafile({ [`${name}.js`]: Object.fromEntries(sources.map(source => [source, 1000])) }),
  })
  const page = await openFile(t, file)
  assert.deepEqual(JSON.parse(await page.textContent('#data')), plan)
  assert.deepEqual(await rows(page, 'imports'), [`${name}.js`])
  await page.click('#imports .row')
  await page.fill('#search', name)
  await page.click('#contents .row')
  await page.fill('#search', '')
  const shown = await rows(page, 'contents')
  for (const text of [...sources.slice(1, 12).filter(source => !source.includes('/')), '<b>', 'line\\u2028break\\u000a', 'evil\\u202esj.png']) assert.ok(shown.includes(text), text)
  const tips = new Set(), { x, y, width, height } = await page.locator('#map').boundingBox()
  for (let i = 0; i < 36; i++) {
    await page.mouse.move(x + (width * ((i % 6) + 0.5)) / 6, y + (height * (Math.floor(i / 6) + 0.5)) / 6)
    tips.add(await page.textContent('#tooltip b'))
    assert.equal(await page.locator('img, #tooltip b *, #tooltip p *').count(), 0)
  }
  assert.ok(tips.has(sources[0]) && tips.has(sources[2]), [...tips].join('\n'))
  assert.equal(await page.locator('script').count(), 3)
})

test('an app with no import() and no sources still draws', IN_BROWSER, async t => {
  const page = await openFile(t, report({ 'app.js': 'App({})', 'empty.wxss': '' }).file)
  assert.deepEqual([await rows(page, 'contents'), await rows(page, 'imports')], [['main'], []])
  assert.ok((await colours(page)).blue > 0.5)
  assert.doesNotMatch(await page.innerText('body'), /NaN|undefined|Infinity/)
})

test('10,000 chunks make a small DOM, and each can be found', IN_BROWSER, async t => {
  const features = Array.from({ length: 200 }, (_, i) => `f${i}`), files = loading(...features)
  for (const feature of features) {
    const parts = Array.from({ length: 49 }, (_, i) => `${feature}p${i}`)
    Object.assign(files, chunk(feature, 100, parts.map(part => `import './${part}.js'`).join(';')), ...parts.map((part, i) => chunk(part, i * 10)))
  }
  const page = await openFile(t, report(files).file)
  await page.fill('#search', '.js')
  assert.ok(await page.locator('*').count() < 2000)
  await page.click('#imports button.note')
  assert.equal((await rows(page, 'imports')).length, 200)
  await page.fill('#search', 'f137p42.js')
  assert.deepEqual([await rows(page, 'contents'), await rows(page, 'imports')], [['f137p42.js'], ['f137.js']])
})

test('it opens with what would shrink main, and a change leads to the reason', IN_BROWSER, async t => {
  const page = await openFile(t, report({ ...EXPLAINED, 'img/forgotten.png': 'x'.repeat(7000) }).file)
  assert.match(await page.innerText('#details'), /shrink main[^]*Load store\.js with import\(\)[^]*has moved[^]*img\/forgotten\.png\sis named by nothing/i)
  await page.locator('#details button.line', { hasText: 'store.js' }).click()
  assert.equal((await trail(page)).at(-1), 'store.js')
  assert.match(await page.innerText('#details'), /app\.js → store\.js[^]*would free it[^]*app\.js:1/i)
})

test('a package over the limit says by how much, and nothing else is red', IN_BROWSER, async t => {
  const file = scratch('report.html'), dir = project({ 'app.js': `App({ a: '/a.png' })`, 'a.png': 'x'.repeat(LIMIT + 4000) })
  const over = JSON.parse(vpt(['place', dir, '--report', file, '--json']).stdout).packages[0].bytes - LIMIT
  const page = await openFile(t, file)
  assert.ok((await page.innerText('#totals .over')).includes(`${over.toLocaleString('en')} bytes over`))
  assert.equal(await (await openFile(t, report(EXPLAINED).file)).locator('.over').count(), 0)
})

test('with no source maps, a search that finds nothing says why', IN_BROWSER, async t => {
  const page = await openFile(t, report({ ...loading('a'), ...chunk('a', 9000) }).file)
  await page.fill('#search', 'lodash')
  assert.match(await page.innerText('#contents'), /source map/)
})

test('a search passes over the hash of a package, zooms out, and leaves a match its children', IN_BROWSER, async t => {
  const { file, plan } = report(EXPLAINED), page = await openFile(t, file)
  await page.fill('#search', plan.packages[1].name.slice(-6))
  assert.deepEqual(await rows(page, 'contents'), [])
  await page.fill('#search', '')
  await row(page, 'contents', plan.packages[1].name).click()
  await page.fill('#search', 'vendor')
  assert.equal((await trail(page)).length, 1)
  await row(page, 'contents', 'vendor.js').click()
  assert.ok((await rows(page, 'contents')).includes('moment'))
})

test('the keyboard keeps its place, and Back zooms out', IN_BROWSER, async t => {
  const page = await openFile(t, report(EXPLAINED).file)
  const focused = () => page.evaluate(() => document.activeElement.querySelector('.name')?.firstChild.textContent)
  await row(page, 'contents', 'main').press('Enter')
  assert.equal(await focused(), 'vendor.js')
  await page.keyboard.press('Enter')
  await page.keyboard.press('Escape')
  assert.equal(await focused(), 'vendor.js')
  await page.goBack()
  assert.equal((await trail(page)).at(-1), 'vendor.js')
})

test('at 820 px each step of the trail can be read', IN_BROWSER, async t => {
  const page = await openFile(t, report(EXPLAINED).file, { viewport: { width: 820, height: 700 } })
  for (const name of ['main', 'vendor.js', 'moment']) await row(page, 'contents', name).click()
  assert.deepEqual(await page.locator('#trail button').evaluateAll(steps => steps.map(step => step.scrollWidth <= step.clientWidth)), [true, true, true, true])
})

test('on a phone, a chosen import() names its packages on screen', IN_BROWSER, async t => {
  const { file, plan } = report(EXPLAINED), page = await openFile(t, file, { viewport: { width: 375, height: 667 } })
  await row(page, 'imports', 'chart.js').click()
  const { y, height } = await page.locator('#details .line', { hasText: plan.imports[0].packages[0] }).boundingBox()
  assert.ok(y >= 0 && y + height <= 667, `it lies at ${y}`)
})

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true }
const sectionOf = (page, hasText) => page.locator('#details section', { has: page.locator('h2', { hasText }) })

async function assertOnScreen(page, locator) {
  const { y, height } = await locator.boundingBox()
  assert.ok(y >= -1 && y + height <= page.viewportSize().height + 1, `it lies at ${y}`)
}

test("it lists each moved page with its download, and tells vpt's packages from the user's", IN_BROWSER, async t => {
  const file = scratch('report.html'), own = { ...appJson({ pages: [PAGE, ...ROUTES], subPackages: [{ root: 'shop', pages: ['p'] }] }), ...unit('shop/p', 'Page({})') }
  const { plan } = planned(growing(1000, own), '--report', file, '--main-budget', '0'), page = await openFile(t, file)
  const moved = sectionOf(page, 'Moved pages')
  await moved.getByText('and 6 more').click()
  assert.deepEqual([await moved.locator('.line').count(), plan.movedPages.length], [10, 10])
  assert.match(await moved.innerText(), /142 KB\s+pages\/p9\/index\s*in pages\/p9/)
  assert.match(await row(page, 'contents', 'pages/p9').innerText(), /made by vpt/)
  assert.match(await row(page, 'contents', 'shop').innerText(), /your subpackage/)
})

test('it shows warnings and left-out files, and a search says that a file is left out', IN_BROWSER, async t => {
  const { file, plan } = report({ 'app.js': 'App({})', 'app.wxss': '* { color: red }', 'lib/forgotten.js': 'exports.a = 1' }), page = await openFile(t, file)
  assert.ok((await sectionOf(page, 'Warnings').innerText()).includes(plan.diagnostics[0].message.replaceAll('`', '')))
  assert.match(await sectionOf(page, 'Left out').innerText(), /lib\/forgotten\.js/)
  assert.doesNotMatch(await page.innerText('#details'), /`/)
  await page.fill('#search', 'forgotten')
  assert.equal(await page.innerText('#contents'), 'lib/forgotten.js is left out, since the app cannot load it.')
})

test("a match on a stub's name also finds the library that it loads", IN_BROWSER, async t => {
  const page = await openFile(t, report({ ...loading('echarts'), ...chunk('echarts', 10, `import './index-3f9a.js'`), ...chunk('index-3f9a', 400_000) }).file)
  await page.fill('#search', 'echarts')
  assert.deepEqual(await rows(page, 'contents'), ['index-3f9a.js', 'echarts.js'])
})

test('a chosen import() lists the files that it needs, and stays chosen inside a package', IN_BROWSER, async t => {
  const { file, plan } = report(EXPLAINED), page = await openFile(t, file)
  await row(page, 'imports', 'chart.js').click()
  assert.match(await page.innerText('#details'), /axes\.js/)
  await row(page, 'contents', plan.imports[0].packages[0]).click()
  assert.deepEqual([(await trail(page)).length, await row(page, 'imports', 'chart.js').getAttribute('aria-pressed')], [2, 'true'])
})

test('a reload keeps the zoom, Escape at the top keeps the focus, and the advice is a few presses of Tab away', IN_BROWSER, async t => {
  const page = await openFile(t, report(EXPLAINED).file)
  for (let i = 0; i < 2; i++) await page.keyboard.press('Tab')
  assert.match(await page.locator(':focus').innerText(), /async|import\(\)/)
  for (const name of ['main', 'vendor.js']) await row(page, 'contents', name).click()
  await page.reload()
  assert.deepEqual((await trail(page)).slice(1), ['main', 'vendor.js'])
  await row(page, 'contents', 'moment').press('Enter')
  for (let i = 0; i < 5; i++) await page.keyboard.press('Escape')
  assert.match(await page.locator(':focus').innerText(), /main/)
})

test("on a phone a tapped file's reason is on screen, and held sideways the map has a height", IN_BROWSER, async t => {
  const { file } = report(EXPLAINED), page = await openFile(t, file, PHONE)
  for (const name of ['main', 'vendor.js']) await row(page, 'contents', name).tap()
  await assertOnScreen(page, sectionOf(page, 'Why it is in'))
  const sideways = await openFile(t, file, { viewport: { width: 667, height: 375 } })
  assert.ok((await sideways.locator('#map').boundingBox()).height > 200)
})

test('with --lang zh no English sentence shows', IN_BROWSER, async t => {
  const page = await openFile(t, report(EXPLAINED, '--lang', 'zh').file)
  for (const name of ['main', 'vendor.js']) {
    assert.doesNotMatch(await page.innerText('body'), /(\b[a-z]+ ){2}[a-z]+\b|undefined/)
    await row(page, 'contents', name).click()
  }
  assert.equal(await page.getAttribute('html', 'lang'), 'zh')
})
